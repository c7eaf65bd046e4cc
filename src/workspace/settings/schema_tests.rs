//! Holds `docs/settings.schema.json` against the reader, at every place that the schema describes.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use super::Settings;

const UNKNOWN: &str = "unheard-of";

/// What the reader says to a file that has only `value`, at the end of `keys`. The key `[]` makes a list.
fn problems_with(keys: &[&str], value: &Value) -> Vec<String> {
    let wrap = |inner, key: &&str| if *key == "[]" { json!([inner]) } else { json!({ *key: inner }) };
    let (file, mut problems) = (keys.iter().rfold(value.clone(), wrap), Vec::new());
    Settings::read(file.as_object().unwrap(), Path::new("/project"), &mut problems);
    problems
}

fn all_of(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(all) => all,
        only => std::slice::from_ref(only),
    }
}

/// The reader takes each of the schema's types and examples, and no other type.
fn assert_same_values(keys: &[&str], schema: &Value) {
    let examples = [all_of(&schema["enum"]), all_of(&schema["examples"])].concat();
    for example in &examples {
        assert_eq!(problems_with(keys, example), [""; 0], "{keys:?}");
    }
    let string = examples.iter().find(|example| example.is_string()).cloned().unwrap_or(json!(UNKNOWN));
    let samples = json!({ "string": string, "number": 1, "boolean": true, "array": [], "object": {} });
    for (type_name, sample) in samples.as_object().unwrap() {
        let is_allowed = all_of(&schema["type"]).contains(&json!(type_name));
        assert_eq!(problems_with(keys, sample).is_empty(), is_allowed, "{keys:?} = {sample}");
    }
    if schema["enum"].is_array() {
        let refusal = problems_with(keys, &json!(UNKNOWN)).concat();
        assert_eq!(offered_in(&refusal), examples.iter().filter_map(Value::as_str).collect(), "{keys:?}");
    }
}

/// The names that a refusal offers instead, after its semicolon.
fn offered_in(refusal: &str) -> BTreeSet<&str> {
    refusal.split_once(';').unwrap().1.split('`').skip(1).step_by(2).collect()
}

fn assert_same(keys: &[&str], schema: &Value) {
    if !keys.is_empty() {
        assert_same_values(keys, schema);
    }
    // In an open table, `syntax` serves as the name of a rule, an environment or a source.
    let mut inner = Vec::from([("[]", &schema["items"]), ("syntax", &schema["additionalProperties"])]);
    if let Some(properties) = schema["properties"].as_object() {
        let refusal = problems_with(&[keys, &[UNKNOWN]].concat(), &json!(1)).concat();
        assert_eq!(offered_in(&refusal), properties.keys().map(String::as_str).collect(), "{keys:?}");
        assert!(properties.values().all(|property| property["description"].is_string()), "{keys:?}");
        assert_eq!(schema["additionalProperties"], false, "{keys:?}");
        inner.extend(properties.iter().map(|(key, property)| (key.as_str(), property)));
    }
    for (key, schema) in inner.into_iter().filter(|(_, schema)| schema.is_object()) {
        assert_same(&[keys, &[key]].concat(), schema);
    }
}

#[test]
fn the_json_schema_allows_what_the_reader_takes() {
    assert_same(&[], &serde_json::from_str(include_str!("../../../docs/settings.schema.json")).unwrap());
}
