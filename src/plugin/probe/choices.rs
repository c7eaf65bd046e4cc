//! Finds the list of values that an attribute allows.

use regex::regex;

use super::specimen::Specimen;
use crate::schema::Allowed;

/// The most words that one value of an unquoted list is assumed to have.
const MOST_WORDS: usize = 4;

pub async fn of_strings(specimen: &mut Specimen<'_>, errors: &[String]) -> Option<Allowed> {
    let lists: Vec<_> = errors.iter().filter_map(|error| listed(error)).collect();
    let mut values: Vec<String> = Vec::new();
    for list in &lists {
        let accepted =
            if list.starts_with('"') { quoted(specimen, list).await } else { unquoted(specimen, list).await };
        for value in accepted {
            if !value.is_empty() && !values.contains(&value) {
                values.push(value);
            }
        }
    }
    let member = values.iter().find(|value| value.contains(char::is_alphabetic)).or(values.first())?;

    let recased = [member.to_uppercase(), member.to_lowercase()];
    let ignore_case =
        specimen.accepts_any(recased.iter().filter(|text| !values.contains(text)).map(String::as_str)).await;
    // A list may be one choice beside a pattern, or hold for each segment of a longer value.
    let outsiders = [format!("{member}x"), format!("{member},{member}"), format!(" {member}"), "*".into(), "7".into()];
    let open = lists.len() < errors.len()
        || lists.iter().any(|list| list.contains("...") || list.contains('…'))
        || specimen.accepts_any(outsiders.iter().filter(|text| !values.contains(text)).map(String::as_str)).await;
    let unlisted = specimen.accepts("").await.then(Default::default).into_iter().collect();
    Some(Allowed {
        values: values.into_iter().map(Into::into).collect(),
        unlisted,
        ignore_case,
        open,
        ..Allowed::default()
    })
}

pub async fn of_numbers(specimen: &mut Specimen<'_>, errors: &[String]) -> Option<Allowed> {
    let [error] = errors else { return None };
    let words = listed(error)?.split([' ', ',', '"']).filter(|word| !word.is_empty());
    let numbers: Vec<f64> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
    for &number in &numbers {
        if !specimen.accepts(number).await {
            return None;
        }
    }
    let outsiders = [0.0, -1.0, numbers.first()? + 1.0, numbers.last()? + 1.0, numbers.last()? * 2.0];
    if specimen.accepts_any(outsiders.into_iter().filter(|outsider| !numbers.contains(outsider))).await {
        return None;
    }
    Some(Allowed { values: numbers.iter().map(|number| number.to_string().into()).collect(), ..Allowed::default() })
}

fn listed(error: &str) -> Option<&str> {
    let list = regex!(r"(?:(?:to|must) be one of:?|Valid Values:|Valid values are:) \[(.*)\]");
    Some(list.captures(error)?.get(1)?.as_str().trim())
}

async fn quoted(specimen: &mut Specimen<'_>, list: &str) -> Vec<String> {
    let mut accepted = Vec::new();
    for value in serde_json::Deserializer::from_str(list).into_iter::<String>() {
        // If part of the list cannot be read, its values would count as forbidden, so all of it is dropped.
        let Ok(value) = value else { return Vec::new() };
        // Some versions of the framework quote twice.
        let value = serde_json::from_str(&value).unwrap_or(value);
        if specimen.accepts(value.as_str()).await {
            accepted.push(value);
        }
    }
    accepted
}

/// Spaces both separate values and occur in them, so runs of words are tried too.
async fn unquoted(specimen: &mut Specimen<'_>, list: &str) -> Vec<String> {
    let words: Vec<_> = list.split_whitespace().collect();
    let mut is_explained = Vec::new();
    let mut accepted = Vec::new();
    for word in &words {
        let is_value = specimen.accepts(*word).await;
        is_explained.push(is_value);
        if is_value {
            accepted.push(word.to_string());
        }
    }
    let is_value = is_explained.clone();
    // A word that is listed twice is probably also part of a longer value.
    let needs_neighbours =
        |index: usize| !is_value[index] || words.iter().filter(|word| **word == words[index]).count() > 1;
    for length in 2..=MOST_WORDS.min(words.len()) {
        for start in (0..=words.len() - length).filter(|&start| (start..start + length).any(needs_neighbours)) {
            let run = words[start..start + length].join(" ");
            if specimen.accepts(run.as_str()).await {
                is_explained[start..start + length].fill(true);
                accepted.push(run);
            }
        }
    }
    if is_explained.contains(&false) { Vec::new() } else { accepted }
}
