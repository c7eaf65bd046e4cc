//! Finds characters that a free-form value, such as a name, must not contain.

use regex::{Regex, regex};

use super::specimen::{Specimen, quoted_words};
use crate::schema::Pattern;

/// ARNs, URLs, paths and templates may be allowed beside plain names, in shapes that we cannot guess.
const STRUCTURED: &str = "[:{]|^/|/.*/";

struct Character {
    sample: char,
    class: &'static str,
    name: &'static str,
    /// Words by which an error would say that the character is allowed somewhere. Only characters that can give a value
    /// structure have them.
    mentions: Option<&'static [&'static str]>,
}

const CHARACTERS: [Character; 7] = [
    Character { sample: ' ', class: " ", name: "spaces", mentions: None },
    Character { sample: '!', class: "!", name: "`!`", mentions: None },
    Character { sample: '/', class: "/", name: "`/`", mentions: Some(&["/", "slash", "path", "prefix"]) },
    Character {
        sample: '_',
        class: "_",
        name: "`_`",
        mentions: Some(&["underscore", "underline", "'_", "`_", "(_", "_]"]),
    },
    Character { sample: '.', class: ".", name: "`.`", mentions: Some(&["period", "dot", "'.", "`.", "(.", "domain"]) },
    Character { sample: '-', class: r"\-", name: "`-`", mentions: Some(&["hyphen", "dash", "'-", "`-", "(-", "-]"]) },
    Character { sample: 'Q', class: "A-Z", name: "upper-case letters", mentions: Some(&["upper", "capital"]) },
];

impl Character {
    /// Whether the error's wording fits a rule against the character everywhere in a value.
    fn may_be_forbidden(&self, error: &str, spells_out_alphabet: bool) -> bool {
        let Some(mentions) = self.mentions else { return true };
        let is_mentioned = mentions.iter().any(|mention| error.contains(mention));
        spells_out_alphabet && !is_mentioned && (self.sample != 'Q' || error.contains("lower"))
    }
}

pub async fn learn(specimen: &mut Specimen<'_>) -> Option<Pattern> {
    let alphabet_cue = regex!(r"alphanumeric|letters|lower ?case");
    let base = if specimen.accepts("abcdefgh").await { "abcdefgh" } else { "abc" };
    let places = [base.len() / 2, 0, base.len() - 1];
    let replace = |places: &[usize], new: char| -> String {
        base.char_indices().map(|(index, old)| if places.contains(&index) { new } else { old }).collect()
    };
    // Unless other letters pass in the same places, the base is a keyword and not a sample of a free form.
    if !specimen.accepts(base).await || !specimen.accepts(replace(&places, 'z').as_str()).await {
        return None;
    }
    // Several errors mean several alternatives, and one of them may allow the character.
    let errors = specimen.errors(replace(&places[..1], '!').as_str()).await;
    let [error] = &errors[..] else { return None };
    let error = error.to_lowercase();
    let spells_out_alphabet = alphabet_cue.is_match(&error) && !mentions_another_form(&error);

    let mut forbidden = Vec::new();
    for character in &CHARACTERS {
        if !character.may_be_forbidden(&error, spells_out_alphabet) {
            continue;
        }
        // The character is also inserted, since a decoder may skip it and fail only for the letter that it replaced.
        let inserted = format!("{}{}{}", &base[..places[0]], character.sample, &base[places[0]..]);
        let samples = [places.map(|place| replace(&[place], character.sample)).as_slice(), &[inserted]].concat();
        if !specimen.accepts_any(samples.iter().map(String::as_str)).await {
            forbidden.push(character);
        }
    }
    let classes: String = forbidden.iter().map(|character| character.class).collect();
    let regex = format!("^[^{classes}]*$|{STRUCTURED}");
    let compiled = Regex::new(&regex).ok().filter(|_| !forbidden.is_empty())?;
    let keywords = quoted_words(&errors);
    let keywords = keywords.iter().map(String::as_str).filter(|word| word.len() > 1 && !compiled.is_match(word));
    if specimen.accepts_any(keywords).await || !specimen.accepted_strings().all(|text| compiled.is_match(text)) {
        return None;
    }
    let names: Vec<_> = forbidden.iter().map(|character| character.name).collect();
    let meaning = match names.split_last()? {
        (only, []) => format!("free of {only}"),
        (last, others) => format!("free of {} and {last}", others.join(", ")),
    };
    Some(Pattern { regex, meaning })
}

pub fn mentions_another_form(error: &str) -> bool {
    let form =
        regex!(r"(?i)\b(?:arn|url|uri|uuid|guid|e-?mail|either|or be|or an?|format|form|each|segments?|labels?)\b");
    form.is_match(error)
}
