//! Finds bounds: on a number, and on the count of a collection's elements.

use regex::{Regex, regex};

use super::batch::Mailbox;
use super::specimen::Specimen;
use crate::schema::Bounds;
use crate::value::{Type, Value};

/// This is kept small, since the framework takes many seconds over a nested set of a hundred.
const MANY_ITEMS: usize = 21;
/// This step is small enough to tell an exclusive bound on a fraction from an inclusive one.
const NUDGE: f64 = 1.0 / 1024.0;

pub async fn range(specimen: &mut Specimen<'_>, low: &[String], high: &[String]) -> Option<Bounds> {
    if low.is_empty() && high.is_empty() {
        return None;
    }
    let mut landmarks: Vec<_> = low.iter().chain(high).flat_map(|error| printed_numbers(error)).collect();
    landmarks.extend([-1.0, 0.0, 1.0]);
    landmarks.sort_by(f64::total_cmp);
    landmarks.dedup();
    let mut accepted = Vec::new();
    for &landmark in &landmarks {
        if specimen.accepts(landmark).await {
            accepted.push(landmark);
        }
    }
    let (&least, &most) = (accepted.first()?, accepted.last()?);
    let mut bounds = Bounds::default();
    // The further samples expose a step, such as "divisible by 60", that reads like a bound.
    let below = [least - 1.0, least - NUDGE, (least / 2.0).floor(), -most, least * 2.0, least * 10.0];
    if !low.is_empty() && !specimen.accepts_any(below.into_iter().filter(|&sample| sample < least)).await {
        bounds.min = Some(least);
    } else if !low.is_empty() && least > 0.0 && !specimen.accepts_any([-NUDGE, -most]).await {
        bounds.min = Some(0.0);
    }
    let above = [most + 1.0, most + NUDGE, most * 2.0, most * 10.0];
    let is_printed = high.iter().any(|error| printed_numbers(error).any(|number| number == most));
    if is_printed && !specimen.accepts_any(above.into_iter().filter(|&sample| sample > most)).await {
        bounds.max = Some(most);
    }
    non_trivial(bounds)
}

/// The numbers in an error, except the echo of our own extreme samples and limits that only restate the width of an
/// integer.
pub fn printed_numbers(error: &str) -> impl Iterator<Item = f64> {
    let numeral = regex!(r"-?\b[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?(?:e[+-]?[0-9]+)?");
    let numbers = numeral.find_iter(error).flat_map(|found| {
        let before = error[..found.start()].chars().next_back();
        let is_dash = before.is_some_and(|before| before.is_ascii_alphanumeric());
        let text = if is_dash { found.as_str().trim_start_matches('-') } else { found.as_str() };
        // A comma may group digits or separate numbers.
        let parts = text.split(',').map(str::parse::<f64>);
        parts.chain([text.replace(',', "").parse()]).flatten()
    });
    numbers.filter(|number| !(987_000_000.0..989_000_000.0).contains(&number.abs()) && number.abs() < 1e15)
}

pub async fn item_count(mailbox: &Mailbox, element: &Type) -> Option<Bounds> {
    let too_few = regex!(r"requires ([0-9]+) item minimum|must contain at least ([0-9]+) elements");
    let too_many = regex!(r"supports ([0-9]+) item maximum|(?:must contain|and) at most ([0-9]+) elements");
    let limit = async |count: usize, text: &Regex| {
        let item = |index: usize| match element {
            Type::Number => Value::number(index as i64),
            _ => Value::string(format!("a{index}")),
        };
        let verdict = mailbox.ask(Value::tuple((1..=count).map(item).collect()), false).await;
        let found = verdict.iter().find_map(|complaint| text.captures(&complaint.detail))?;
        found.iter().skip(1).flatten().next()?.as_str().parse::<usize>().ok()
    };
    let mut bounds = Bounds::default();
    if let Some(min) = limit(0, too_few).await.filter(|min| (1..MANY_ITEMS).contains(min))
        && limit(min - 1, too_few).await.is_some()
        && limit(min, too_few).await.is_none()
    {
        bounds.min = Some(min as f64);
    }
    if let Some(max) = limit(MANY_ITEMS, too_many).await.filter(|&max| max < MANY_ITEMS)
        && limit(max + 1, too_many).await.is_some()
        && limit(max, too_many).await.is_none()
    {
        bounds.max = Some(max as f64);
    }
    non_trivial(bounds)
}

pub fn non_trivial(bounds: Bounds) -> Option<Bounds> {
    (bounds.min.is_some() || bounds.max.is_some()).then_some(bounds)
}
