//! Facts as lines of text: each is a field's name and its value in JSON.

use anyhow::Result;
use serde_json::{Map, Value as Json};

use crate::schema::Facts;

/// A line for each field that differs from its default.
pub fn lines(facts: &Facts) -> Vec<String> {
    let fields = |facts: &Facts| match serde_json::to_value(facts) {
        Ok(Json::Object(fields)) => fields,
        _ => Map::new(),
    };
    let defaults = fields(&Facts::default());
    let stated = fields(facts).into_iter().filter(|(name, value)| defaults.get(name) != Some(value));
    stated.map(|(name, value)| format!("{name} {}", shortened(value))).collect()
}

pub fn read(fields: Map<String, Json>) -> Result<Facts> {
    Ok(serde_json::from_value(Json::Object(fields))?)
}

/// Leaves out the fields that say nothing, and the fraction of a whole number.
fn shortened(json: Json) -> Json {
    match json {
        Json::Object(fields) => {
            let stated = fields.into_iter().filter(|(_, value)| !says_nothing(value));
            stated.map(|(name, value)| (name, shortened(value))).collect()
        }
        Json::Array(elements) => elements.into_iter().map(shortened).collect(),
        Json::Number(number) => whole(&number).map_or(Json::Number(number), Json::from),
        other => other,
    }
}

fn says_nothing(json: &Json) -> bool {
    match json {
        Json::Null | Json::Bool(false) => true,
        Json::Array(elements) => elements.is_empty(),
        Json::Object(fields) => fields.is_empty(),
        _ => false,
    }
}

/// The integer that reads back as the very same bits.
fn whole(number: &serde_json::Number) -> Option<i64> {
    let number = number.as_f64()?;
    let whole = number as i64;
    ((whole as f64).to_bits() == number.to_bits()).then_some(whole)
}
