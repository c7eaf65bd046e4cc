//! The order of a set's elements, which shows whenever a set becomes a list.

use std::fmt::Write;

use super::{Kind, Number, Value};
use crate::syntax::Name;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Bool(bool),
    Number(Number),
    String(Name),
    Structure(String),
    Pending,
    Null,
}

pub(super) fn arrange(mut elements: Vec<Value>) -> Vec<Value> {
    elements.sort_by_cached_key(rank);
    elements.dedup_by(|later, earlier| later.has_same_content(earlier));
    elements
}

fn rank(value: &Value) -> Rank {
    match &value.kind {
        Kind::Bool(value) => Rank::Bool(*value),
        Kind::Number(number) => Rank::Number(number.clone()),
        Kind::String(text) => Rank::String(text.clone()),
        Kind::Unknown(_) | Kind::Opaque(_) => Rank::Pending,
        Kind::Null(_) => Rank::Null,
        _ => Rank::Structure(fingerprint(value)),
    }
}

/// Text that is the same for values of the same content. Terraform orders structures by this spelling.
pub(super) fn fingerprint(value: &Value) -> String {
    let mut text = String::new();
    spell(value, &mut text);
    text
}

fn spell(value: &Value, text: &mut String) {
    let (open, close) = match &value.kind {
        Kind::Unknown(_) | Kind::Opaque(_) => return text.push('?'),
        Kind::Null(_) => return text.push('~'),
        Kind::Bool(value) => return text.push(if *value { 'T' } else { 'F' }),
        Kind::Number(number) => return text.push_str(&number.to_string()),
        Kind::String(string) => return text.push_str(&format!("{:?}", string.as_str())),
        Kind::Map(..) => ('{', '}'),
        Kind::List(..) | Kind::Set(..) => ('[', ']'),
        Kind::Tuple(_) | Kind::Object(_) => ('<', '>'),
    };
    text.push(open);
    let mut keys = value.fields().filter(|_| open == '{').into_iter().flat_map(|fields| fields.keys());
    for child in value.children() {
        if let Some(key) = keys.next() {
            _ = write!(text, "{:?}:", key.as_str());
        }
        spell(child, text);
        text.push(';');
    }
    text.push(close);
}
