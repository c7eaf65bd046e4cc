//! Finds that a string must have a well-known format, or match a regular expression that the error quotes.

use std::sync::LazyLock;

use regex::{Regex, RegexSet, regex};

use super::specimen::{FOREIGN, Specimen, quoted_words};
use super::{lengths, regex_example};
use crate::schema::Pattern;
use crate::value::go_regex;

/// A well-known format. Its regular expression is looser than any validator of the format, so it never refuses what
/// they accept.
struct KnownFormat {
    cue: &'static str,
    regex: &'static str,
    meaning: &'static str,
    examples: &'static [&'static str],
}

const FORMATS: [KnownFormat; 15] = [
    KnownFormat {
        cue: r"look like AWS Account ID|valid AWS account ID",
        regex: r"^[0-9]{12}$",
        meaning: "an AWS account ID of 12 digits",
        examples: &["123456789012"],
    },
    KnownFormat {
        cue: r"look like AWS Region|valid AWS Region Code",
        regex: r"^[a-z]+(?:-[a-z]+)+-[0-9]+$|global",
        meaning: "an AWS region such as `eu-west-1`",
        examples: &["eu-west-1"],
    },
    KnownFormat {
        cue: r"time: invalid duration|Invalid Attribute Value Time Duration",
        regex: r"^[+-]?(?:0|(?:[0-9.]+(?:[nuµμm]?s|m|h))+)$",
        meaning: "a duration such as `1h30m`",
        examples: &["5m"],
    },
    KnownFormat {
        cue: r"(?i)number of segments didn't match|(?:cannot parse|parsing) Azure ID|Can ?not parse .* as a resource id",
        regex: r"^/|(?i:subscriptions|providers)/|://",
        meaning: "an Azure resource ID",
        examples: &["/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/a/providers/A.B/c/d"],
    },
    KnownFormat {
        cue: r"(?i)invalid ARN|valid ARN|parsed as an ARN",
        regex: r"^arn:",
        meaning: "an ARN",
        examples: &["arn:aws:iam::123456789012:role/a"],
    },
    KnownFormat {
        cue: r"(?i)valid (?:IPv[46] )?CIDR|invalid CIDR|to be a valid IPv4 Value",
        regex: r"^(?:[0-9]+\.){3}[0-9]+/[0-9]+$|:.*/",
        meaning: "an address range in CIDR notation",
        examples: &["10.0.0.0/16", "2001:db8::/56"],
    },
    KnownFormat {
        cue: r"(?i)valid IP(?:v[46])?(?: address|,)",
        regex: r"^(?:[0-9]+\.){3}[0-9]+$|:",
        meaning: "an IP address",
        examples: &["10.0.0.1", "2001:db8::1"],
    },
    KnownFormat {
        cue: r"(?i)valid [UG]UID",
        regex: r"[0-9A-Fa-f]{8}(?:-?[0-9A-Fa-f]{4}){3}-?[0-9A-Fa-f]{12}",
        meaning: "a UUID",
        examples: &["12345678-1234-4234-8234-123456789012"],
    },
    KnownFormat {
        cue: r"(?i)valid JSON|invalid character .{3} looking for beginning of value",
        regex: r#"^\s*(?:[\[{"0-9-]|true|false|null|$)"#,
        meaning: "JSON",
        examples: &[r#"{"a":1}"#],
    },
    KnownFormat {
        cue: r"to have a host|to have a url with schema",
        regex: r"//",
        meaning: "a URL",
        examples: &["https://example.com/a"],
    },
    KnownFormat {
        cue: r"(?i)(?:valid|in|parsed as) RFC ?3339",
        regex: r"^[0-9]{4}-[0-9]{2}-[0-9]{2}",
        meaning: "an RFC 3339 timestamp",
        examples: &["2030-01-02T03:04:05Z"],
    },
    KnownFormat {
        cue: r"(?i)valid ISO ?8601 duration|expected 'P' period mark",
        regex: r"^[+-]?[Pp]|^0$",
        meaning: "an ISO 8601 duration",
        examples: &["PT5M", "P1D"],
    },
    KnownFormat {
        cue: r"as int: strconv\.ParseInt",
        regex: r"^[+-]?[0-9]",
        meaning: "a whole number",
        examples: &["1", "100"],
    },
    KnownFormat {
        cue: r"as float: strconv\.ParseFloat",
        regex: r"^[+-]?(?:[0-9.]|(?i:inf|nan))",
        meaning: "a number",
        examples: &["1", "100"],
    },
    KnownFormat {
        cue: r"(?i)must be base64.encoded|to be a base64 string",
        regex: r"^[A-Za-z0-9+/=_\r\n-]*$",
        meaning: "encoded in base64",
        examples: &["YWJj"],
    },
];

/// Values that validators let through beside their format.
const OUTSIDERS: [&str; 12] = [
    "",
    "*",
    "default",
    "123456789012",
    "10.0.0.1",
    "10.0.0.0/16",
    "example.com",
    "30d",
    "alias/a",
    "arn:aws:iam::123456789012:role/a",
    "https://example.com/a",
    "12345678-1234-4234-8234-123456789012",
];

struct Alternative {
    regex: String,
    meaning: String,
    examples: Vec<String>,
    /// Values that would pass if the rule were a little wider than its error says.
    near_misses: Vec<String>,
}

/// Learns a pattern from the errors. They may stand for rules that must all hold, or for alternatives, and their union
/// is safe either way.
pub async fn learn(specimen: &mut Specimen<'_>, errors: &[String]) -> Option<Pattern> {
    let mut alternatives: Vec<Alternative> = Vec::new();
    let mut outsiders: Vec<_> = OUTSIDERS.iter().map(|text| text.to_string()).chain(quoted_words(errors)).collect();
    for error in errors {
        if lengths::is_standard(error) {
            outsiders.extend(lengths::printed_lengths(error).map(|length| "a".repeat(length)));
            continue;
        }
        let alternative = read(error)?;
        if !alternatives.iter().any(|earlier| earlier.regex == alternative.regex) {
            alternatives.push(alternative);
        }
    }
    for alternative in &alternatives {
        let example = confirming_example(specimen, alternative).await?;
        outsiders.extend([example.to_uppercase(), format!(" {example}"), format!("{example},{example}")]);
        outsiders.extend(alternative.near_misses.iter().cloned());
    }

    let mut regexes: Vec<_> = alternatives.iter().map(|alternative| format!("(?:{})", alternative.regex)).collect();
    if specimen.accepts("").await {
        regexes.push("^$".into());
    }
    let regex = regexes.join("|");
    let compiled = Regex::new(&regex).ok().filter(|regex| !alternatives.is_empty() && !regex.is_match(FOREIGN))?;
    let outsiders = outsiders.iter().map(String::as_str).filter(|text| !compiled.is_match(text));
    if specimen.accepts_any(outsiders).await || !specimen.accepted_strings().all(|text| compiled.is_match(text)) {
        return None;
    }
    let meanings: Vec<_> = alternatives.into_iter().map(|alternative| alternative.meaning).collect();
    Some(Pattern { regex, meaning: meanings.join(" or ") })
}

/// An example of the format that no longer draws the error. A stricter rule, such as a kind of ID, may still refuse it.
async fn confirming_example<'a>(specimen: &mut Specimen<'_>, alternative: &'a Alternative) -> Option<&'a String> {
    for example in &alternative.examples {
        let errors = specimen.errors(example.as_str()).await;
        if errors.iter().filter_map(|error| read(error)).all(|other| other.regex != alternative.regex) {
            return Some(example);
        }
    }
    None
}

fn read(error: &str) -> Option<Alternative> {
    static CUES: LazyLock<Option<RegexSet>> = LazyLock::new(|| RegexSet::new(FORMATS.map(|format| format.cue)).ok());
    let shown_id = regex!(r"> (/\S+)");
    let offers_more = regex!(r"(?i)\bor\b|\beither\b");
    if let Some(quoted) = quoted_regex(error) {
        let regex = go_regex::translate(&quoted).ok()?;
        let examples = vec![regex_example::example(&regex)?];
        return (!quoted.contains('`')).then(|| Alternative {
            regex,
            meaning: format!("a match for `{quoted}`"),
            examples,
            near_misses: Vec::new(),
        });
    }
    if offers_more.is_match(error.lines().next()?.split("such as").next()?) {
        return None;
    }
    let Some(position) = CUES.as_ref()?.matches(error).iter().next() else { return required_start(error) };
    let format = &FORMATS[position];
    let shown = shown_id.captures(error).map(|found| found[1].to_owned());
    let examples = shown.into_iter().chain(format.examples.iter().map(|example| example.to_string())).collect();
    Some(Alternative { regex: format.regex.into(), meaning: format.meaning.into(), examples, near_misses: Vec::new() })
}

/// Reads "must begin with X". A word in lower case counts only in quotes, since it may be the "a" of "a letter".
fn required_start(error: &str) -> Option<Alternative> {
    let cue = regex!(r#"(?:(?:must|to|should) (?:begin|start) with|to have prefix) (["'`]?)([\w/:.@$-]+)"#);
    let found = cue.captures(error)?;
    let is_quoted = !found[1].is_empty();
    let start = if is_quoted { &found[2] } else { found[2].trim_end_matches('.') };
    if !start.is_ascii() || start.is_empty() || (!is_quoted && start.bytes().all(|byte| byte.is_ascii_lowercase())) {
        return None;
    }
    let tails = ["abc", "0123456789abcdef0", "01234567", "abc/abc"];
    let wrong_starts = [&start[..start.len() - 1], &start[1..], &start.to_lowercase(), &format!("/{start}")];
    let near_misses = wrong_starts.iter().flat_map(|wrong| tails[..2].iter().map(move |tail| format!("{wrong}{tail}")));
    Some(Alternative {
        regex: format!("^{}", regex::escape(start)),
        meaning: format!("a value that starts with `{start}`"),
        examples: tails.map(|tail| format!("{start}{tail}")).into(),
        near_misses: near_misses.collect(),
    })
}

/// The expression that a validator prints as it runs it. One that is retold in prose may differ, so it is not read.
fn quoted_regex(error: &str) -> Option<String> {
    let go_quoted = regex!(
        r#"(?:to match regular expression |doesn't match regexp |comply with restrictions \()("(?:[^"\\]|\\.)*")"#
    );
    let plain = regex!(r"value must match regular expression '(.*)', got");
    match go_quoted.captures(error) {
        Some(found) => serde_json::from_str(&found[1]).ok(),
        None => Some(plain.captures(error)?[1].to_owned()),
    }
}
