//! Finds what a free-form value must not be: how it must not start or end, and the words that are reserved.

use regex::{Regex, regex};

use super::alphabet::mentions_another_form;
use super::specimen::{FOREIGN, Specimen, quoted_words};
use crate::schema::{Facts, Pattern};
use crate::value::{Value, go_regex};

const PLAIN_NAMES: [&str; 2] = ["abcdefgh", "zbcdzfgz"];
const PUNCTUATED: &str = r#"a/:*"\|<>?$,@#.%&'=+_-b"#;
/// A validator tells of what it reserves only to a value that has it, so these are guesses.
const OFTEN_RESERVED: [&str; 6] = ["admin", "default", "sg-abcde", "internal-a", "aws-abcd", "googabcd"];
const MOST_RESERVED_WORDS: usize = 60;

/// A rule that names often have. Its regular expression leaves out ARNs, URLs, paths and templates.
struct NameRule {
    regex: &'static str,
    meaning: &'static str,
    /// This must pass, or else the character is forbidden anywhere, which is another fact.
    control: &'static str,
    /// These must all be refused, the first one in the words of the cue.
    samples: &'static [&'static str],
    cue: fn() -> &'static Regex,
}

fn about_start() -> &'static Regex {
    regex!(r"(?i)\b(?:begin|start|first|leading)")
}

fn about_end() -> &'static Regex {
    regex!(r"(?i)\b(?:end|last|trailing)")
}

const NAME_RULES: [NameRule; 7] = [
    NameRule {
        regex: r"^[0-9][^:{/]*$",
        meaning: "a value that does not start with a digit",
        control: "abcd1fgh",
        samples: &["1bcdefgh", "9b", "0-cdefgh", "123456789012", "10.0.0.1", "12345678-1234-4234-8234-123456789012"],
        cue: about_start,
    },
    NameRule {
        regex: r"^-[^:{/]*$",
        meaning: "a value that does not start with `-`",
        control: "abcd-fgh",
        samples: &["-bcdefgh", "-1", "-"],
        cue: about_start,
    },
    NameRule {
        regex: r"^_[^:{/]*$",
        meaning: "a value that does not start with `_`",
        control: "abcd_fgh",
        samples: &["_bcdefgh", "_1", "_bc.efgh"],
        cue: about_start,
    },
    NameRule {
        regex: r"^[^:{/]*-$",
        meaning: "a value that does not end with `-`",
        control: "abcd-fgh",
        samples: &["abcdefg-", "a1-", "-"],
        cue: about_end,
    },
    NameRule {
        regex: r"^[^:{/]*\.$",
        meaning: "a value that does not end with `.`",
        control: "abcd.fgh",
        samples: &["abcdefg.", "abc.com.", "."],
        cue: about_end,
    },
    NameRule {
        regex: r"^[^:{/]*--[^:{/]*$",
        meaning: "free of `--`",
        control: "ab-de-gh",
        samples: &["abc--fgh", "xn--efgh", "a---efgh", "a1--2fgh"],
        cue: || regex!(r"(?i)consecutive|two hyphens|double|--"),
    },
    NameRule {
        regex: r"^[^:{/]*[A-Z][^:{/]*$",
        meaning: "free of upper-case letters",
        control: "abcdefgh",
        samples: &["abcdQfgh", "Abcdefgh", "ABCDEFGH"],
        cue: || {
            regex!(r"(?i)upper ?case \w+ (?:cannot|are not)|not contain (?:any )?upper|be (?:in |all )?lower ?case")
        },
    },
];

/// `known` are the facts so far. What they refuse already needs no other.
pub async fn learn(specimen: &mut Specimen<'_>, name: &str, known: &Facts) -> Vec<Pattern> {
    let is_new = |sample: &str| known.check(&Value::string(sample)).is_none();
    if !is_new(PLAIN_NAMES[0]) {
        return Vec::new();
    }
    let refuses_foreign = !specimen.accepts(FOREIGN).await;
    let refuses_punctuation = is_new(PUNCTUATED) && !specimen.accepts(PUNCTUATED).await;
    let is_name = regex!(r"name|login|user$|identifier").is_match(name);
    if !(refuses_foreign || refuses_punctuation || is_name) || !is_free_form(specimen).await {
        return Vec::new();
    }
    let mut found = Vec::new();
    for rule in NAME_RULES.iter().filter(|rule| refuses_foreign && is_new(rule.control) && is_new(rule.samples[0])) {
        found.extend(confirmed_rule(specimen, rule).await);
    }
    for guess in OFTEN_RESERVED.into_iter().filter(|guess| is_name && is_new(guess)) {
        if !found.iter().any(|pattern| pattern.matches(guess)) {
            found.extend(reserved(specimen, guess).await);
        }
    }
    for pattern in specimen.lone_errors().filter_map(negated) {
        if !found.contains(&pattern) {
            found.push(pattern);
        }
    }
    found.retain(|pattern| !specimen.accepted_strings().any(|text| pattern.matches(text)));
    found
}

async fn is_free_form(specimen: &mut Specimen<'_>) -> bool {
    specimen.accepts(PLAIN_NAMES[0]).await && specimen.accepts(PLAIN_NAMES[1]).await
}

/// The sample's error, if it has only one and that offers no other form.
async fn lone_error(specimen: &mut Specimen<'_>, sample: &str) -> Option<String> {
    let [error] = <[String; 1]>::try_from(specimen.errors(sample).await).ok()?;
    (!mentions_another_form(&error)).then_some(error)
}

async fn confirmed_rule(specimen: &mut Specimen<'_>, rule: &NameRule) -> Option<Pattern> {
    let error = lone_error(specimen, rule.samples[0]).await.filter(|error| (rule.cue)().is_match(error))?;
    let pattern = Pattern { regex: rule.regex.into(), meaning: rule.meaning.into() };
    let keywords = quoted_words(&[error]);
    let keywords = keywords.iter().map(String::as_str).filter(|word| pattern.matches(word));
    let samples: Vec<_> = rule.samples.iter().copied().chain(keywords).collect();
    (specimen.accepts(rule.control).await && !specimen.accepts_any(samples).await).then_some(pattern)
}

/// The start or the words that the error for a guess reserves.
async fn reserved(specimen: &mut Specimen<'_>, guess: &str) -> Option<Pattern> {
    let negation = regex!(r"(?i)\b(?:can ?not|(?:must|may|to) not|reserved|not allowed)\b");
    let start = regex!(r#"(?i)not (?:begin|start) with (?:the )?(?:prefix )?["'`]?([a-z-]+)"#);
    let error = lone_error(specimen, guess).await.filter(|error| negation.is_match(error))?;
    // The guess must be at fault for what it says, and not for its length or its characters.
    if !specimen.accepts(format!("z{}", &guess[1..]).as_str()).await {
        return None;
    }
    let mut starts = start.captures_iter(&error).map(|found| found[1].to_lowercase());
    match starts.find(|start| start.len() > 1 && guess.starts_with(start)) {
        Some(start) => reserved_start(specimen, &start).await,
        None => reserved_words(specimen, guess, &error).await,
    }
}

async fn reserved_start(specimen: &mut Specimen<'_>, start: &str) -> Option<Pattern> {
    let samples = ["zbcde", "12345678", "z-b", "z"].map(|tail| format!("{start}{tail}"));
    let is_reserved = !specimen.accepts_any(samples.iter().map(String::as_str)).await;
    let meaning = format!("a value that does not start with `{start}`");
    is_reserved.then(|| Pattern { regex: format!("^{start}[^:{{/]+$"), meaning })
}

/// Each word is sent, so none is forbidden on the error's word alone.
async fn reserved_words(specimen: &mut Specimen<'_>, guess: &str, error: &str) -> Option<Pattern> {
    let listed = regex!(r"[A-Za-z0-9_$.-]+");
    let list = regex!(r#"\[.*\]|(?:"[^"]+",? *(?:or |and )?){2,}"#).find(error).map_or("", |list| list.as_str());
    let mut words: Vec<_> = listed.find_iter(list).map(|word| word.as_str()).take(MOST_RESERVED_WORDS).collect();
    if !words.contains(&guess) {
        // A guess that the error does not name may be refused for a part of it, and no user would write it.
        words = Vec::from_iter(OFTEN_RESERVED[..2].contains(&guess).then_some(guess));
    }
    words.sort_unstable();
    words.dedup();
    let mut refused = Vec::new();
    for word in words {
        if !specimen.accepts(word).await {
            refused.push(regex::escape(word));
        }
    }
    let regex = format!("^(?:{})$", refused.join("|"));
    (!refused.is_empty()).then(|| Pattern { regex, meaning: "a value that is not reserved".into() })
}

/// Reads the errors of SDKv2's negated validators, which print what they test for.
fn negated(error: &str) -> Option<Pattern> {
    let text = regex!(r#"to not (match regular expression|contain any of) ("(?:[^"\\]|\\.)*")"#);
    let found = text.captures(error)?;
    let quoted = serde_json::from_str::<String>(&found[2]).ok().filter(|it| !it.is_empty() && !it.contains('`'))?;
    if found[1].starts_with("match") {
        let regex = go_regex::translate(&quoted).ok()?;
        return Some(Pattern { regex, meaning: format!("free of any match for `{quoted}`") });
    }
    let meaning = match quoted.as_str() {
        " " => "free of spaces".to_owned(),
        _ => format!("free of the characters `{}`", quoted.replace(char::is_control, "")),
    };
    Some(Pattern { regex: format!("[{}]", regex::escape(&quoted)), meaning })
}
