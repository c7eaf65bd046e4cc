//! The study of one attribute's values.

use std::sync::Arc;

use super::batch::Mailbox;
use super::specimen::{FOREIGN, Slot, Specimen};
use super::{alphabet, choices, exclusions, formats, lengths, sizes};
use crate::schema::Facts;
use crate::value::{Type, Value};

const FAR_OUT: f64 = 987_654_321.0;
/// Keys that no validator should treat in a way of their own.
const PLAIN_KEYS: [&str; 2] = ["abc", "zyxw"];

/// Leaves the facts in the mailbox step by step, since any sample may be the last to get a verdict.
pub async fn study(mailbox: &Mailbox, name: &str, ty: &Type) {
    match ty {
        Type::String | Type::Number => study_slot(mailbox, Slot::Whole, name, ty).await,
        Type::List(element) | Type::Set(element) if is_studied(element) => {
            let items = sizes::item_count(mailbox, element).await;
            let takes_one = items.as_ref().is_none_or(|items| items.min <= Some(1.0));
            mailbox.keep(Facts { items, ..Facts::default() });
            if takes_one {
                study_slot(mailbox, Slot::Element, name, element).await;
            }
        }
        Type::Map(element) if is_studied(element) => study_map(mailbox, element).await,
        _ => {}
    }
}

fn is_studied(ty: &Type) -> bool {
    matches!(ty, Type::String | Type::Number)
}

async fn study_slot(mailbox: &Mailbox, slot: Slot, name: &str, ty: &Type) {
    let before = mailbox.kept();
    let mut specimen = Specimen::new(mailbox, slot);
    let mut facts = learn(&mut specimen, ty, before.clone()).await;
    if facts != before && !specimen.bears_out(&facts).await {
        return;
    }
    mailbox.keep(facts.clone());
    if *ty == Type::String && facts.allowed.is_none() {
        facts.forbidden = exclusions::learn(&mut specimen, name, &facts).await;
        if !specimen.admits_all_accepted(&facts) {
            mailbox.keep(before);
        } else if !facts.forbidden.is_empty() && specimen.bears_out(&facts).await {
            mailbox.keep(facts);
        }
    }
}

/// An error does not say whether a key or its value is at fault, so a fact counts only beside a sample that passes.
async fn study_map(mailbox: &Mailbox, element: &Type) {
    let plain_value = if *element == Type::String { Value::string("abc") } else { Value::number(1) };
    let mut keys = Specimen::new(mailbox, Slot::Key(plain_value));
    let key_facts = learn(&mut keys, &Type::String, Facts::default()).await;
    if key_facts != Facts::default() && keys.has_accepted() && keys.bears_out(&key_facts).await {
        let are_listed = key_facts.allowed.is_some();
        mailbox.keep(Facts { keys: Some(Arc::new(key_facts)), ..Facts::default() });
        // Each of the listed keys may take values of its own.
        if are_listed {
            return;
        }
    }

    let before = mailbox.kept();
    let mut values = Specimen::new(mailbox, Slot::Entry(PLAIN_KEYS[0]));
    let facts = learn(&mut values, element, before.clone()).await;
    if facts != before && values.has_accepted() && values.bears_out(&facts).await {
        let elsewhere = values.moved_to(Slot::Entry(PLAIN_KEYS[1]));
        if elsewhere.repeats_verdicts(false).await {
            mailbox.keep(facts);
        }
    }
}

/// Adds the value facts of a string or number.
async fn learn(specimen: &mut Specimen<'_>, ty: &Type, mut facts: Facts) -> Facts {
    match ty {
        Type::String => learn_string(specimen, &mut facts).await,
        _ => learn_number(specimen, &mut facts).await,
    }
    facts
}

async fn learn_string(specimen: &mut Specimen<'_>, facts: &mut Facts) {
    let errors = specimen.errors(FOREIGN).await;
    facts.allowed = choices::of_strings(specimen, &errors).await;
    if facts.allowed.is_some() {
        return;
    }
    lengths::learn(specimen, facts).await;
    if !errors.is_empty() {
        facts.pattern = match formats::learn(specimen, &errors).await {
            Some(pattern) => Some(pattern),
            None => alphabet::learn(specimen).await,
        };
    }
}

async fn learn_number(specimen: &mut Specimen<'_>, facts: &mut Facts) {
    let (low, high) = (specimen.errors(-FAR_OUT).await, specimen.errors(FAR_OUT).await);
    facts.allowed = choices::of_numbers(specimen, &low).await;
    if facts.allowed.is_none() {
        facts.range = sizes::range(specimen, &low, &high).await;
    }
}
