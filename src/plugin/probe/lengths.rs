//! Finds the bounds on a string's length.

use regex::regex;

use super::alphabet::mentions_another_form;
use super::sizes::{non_trivial, printed_numbers};
use super::specimen::Specimen;
use crate::schema::{Bounds, Facts};

/// This length is just past the largest of the common limits.
const LONG_STRING: usize = 4200;
const LONGEST_SAMPLE: f64 = 70_000.0;

pub async fn learn(specimen: &mut Specimen<'_>, facts: &mut Facts) {
    let empty = specimen.errors("").await;
    let long = errors_at(specimen, LONG_STRING).await;
    let mut bounds = Bounds::default();
    if !empty.is_empty() {
        bounds.min = Some(shortest(specimen).await.unwrap_or(1) as f64);
    }
    for limit in printed_limits(&empty, &long) {
        // An error such as "less than 64" prints the first length that fails.
        let is_exact = long.iter().chain(&empty).any(|error| is_standard(error));
        let limit = if is_exact || errors_at(specimen, limit).await.is_empty() { limit } else { limit - 1 };
        if limit > 0 && is_longest(specimen, limit).await {
            bounds.max = Some(limit as f64);
            facts.counts_characters = counts_characters(specimen, limit).await;
            break;
        }
    }
    facts.length = non_trivial(bounds);
}

async fn errors_at(specimen: &mut Specimen<'_>, length: usize) -> Vec<String> {
    specimen.errors("a".repeat(length).as_str()).await
}

/// The likeliest upper limits. One beyond the long sample shows only in the error for the empty string.
fn printed_limits(empty: &[String], long: &[String]) -> Vec<usize> {
    let printed = |errors: &[String]| errors.iter().flat_map(|error| printed_lengths(error)).collect::<Vec<_>>();
    let mut limits = printed(long);
    if limits.is_empty() {
        limits.extend(printed(empty).into_iter().filter(|&limit| limit > LONG_STRING));
    }
    limits.retain(|&limit| limit != LONG_STRING);
    limits.sort_unstable_by(|a, b| b.cmp(a));
    limits.dedup();
    limits.truncate(3);
    limits
}

async fn shortest(specimen: &mut Specimen<'_>) -> Option<usize> {
    let errors = errors_at(specimen, 1).await;
    let limit = errors.iter().flat_map(|error| printed_lengths(error)).filter(|&limit| limit > 1).min()?;
    let is_shortest = is_edge(specimen, limit, limit - 1).await && !specimen.accepts_any(["*", "@", "1"]).await;
    is_shortest.then_some(limit)
}

async fn is_longest(specimen: &mut Specimen<'_>, limit: usize) -> bool {
    if !is_edge(specimen, limit, limit + 1).await {
        return false;
    }
    if errors_at(specimen, limit + 1).await.iter().any(|error| is_standard(error)) {
        return true;
    }
    // Our bound is on the whole value, rather than on each label or segment.
    let longer = [".abc", "/abc", "-abc"].map(|tail| "a".repeat(limit) + tail);
    !specimen.accepts_any(longer.iter().map(String::as_str)).await
}

/// Whether every value of length `outside` is refused for its length, and one of length `inside` is not.
async fn is_edge(specimen: &mut Specimen<'_>, inside: usize, outside: usize) -> bool {
    let within = errors_at(specimen, inside).await;
    if within.iter().any(|error| is_standard(error)) {
        return false;
    }
    let beyond = errors_at(specimen, outside).await;
    let (standard, others): (Vec<_>, Vec<_>) = beyond.iter().partition(|error| is_standard(error));
    match (&standard[..], &others[..]) {
        // A rule beside the length, such as a pattern, must not be one of several forms, which may be of any length.
        ([_], _) => within.iter().chain(others).all(|error| specimen.has_stood_alone(error)),
        ([], [custom]) => within.is_empty() && !mentions_another_form(custom),
        _ => false,
    }
}

/// Whether the limit leaves room for as many two-byte characters.
async fn counts_characters(specimen: &mut Specimen<'_>, limit: usize) -> bool {
    let is_standard_limit = errors_at(specimen, limit + 1).await.iter().any(|error| is_standard(error));
    let errors = specimen.errors("é".repeat(limit).as_str()).await;
    if is_standard_limit { !errors.iter().any(|error| is_standard(error)) } else { errors.is_empty() }
}

/// Whether the error is that of a library's validator, which judges the length alone.
pub fn is_standard(error: &str) -> bool {
    regex!("expected length of|string length must be|UTF-8 character count must be").is_match(error)
}

pub fn printed_lengths(error: &str) -> impl Iterator<Item = usize> {
    let cue = regex!(r"(?i)length|char|long|bytes");
    let is_about_length = cue.is_match(error);
    // In "3-24 characters" the dash is not a minus sign.
    let lengths = printed_numbers(error).map(f64::abs).filter(move |_| is_about_length);
    lengths.filter(|&length| (1.0..=LONGEST_SAMPLE).contains(&length)).map(|length| length as usize)
}
