//! Checks a value against the facts of its argument.

use super::{Allowed, Bounds, Facts, Limits, Pattern, nearest};
use crate::syntax::Name;
use crate::value::{Kind, Value};

/// How many allowed values a message lists.
const LISTED_VALUES: usize = 12;

/// How a value breaks a fact. It never quotes the value, which may be sensitive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    /// The words that follow the argument's name, such as "must be at least 1".
    pub expectation: String,
    pub suggestion: Option<Name>,
}

impl Facts {
    /// Checks a string or number against what the provider demands. Anything else passes.
    pub fn check(&self, value: &Value) -> Option<Violation> {
        let text = text_of(value)?;
        if let Some(allowed) = self.allowed.as_ref().filter(|allowed| !allowed.open && !allowed.contains(&text)) {
            let suggestion = if value.marks.sensitive { None } else { allowed.suggest(&text) };
            return Some(Violation { expectation: format!("must be {}", allowed.describe()), suggestion });
        }
        let (length, unit) = match self.counts_characters || text.is_ascii() {
            true => (text.chars().count(), "character"),
            false => (text.len(), "byte"),
        };
        let expected = broken_range(self.range.as_ref(), &text)
            .or_else(|| broken_length(self.length.as_ref(), length, unit))
            .or_else(|| broken_pattern(self.pattern.as_ref(), &text))
            .or_else(|| Some(self.forbidden.iter().find(|pattern| pattern.matches(&text))?.meaning.clone()))?;
        Some(Violation { expectation: format!("must be {expected}"), suggestion: None })
    }

    /// The first key of a map that breaks the facts of its keys. A provider does not see the key of a null.
    pub fn check_keys(&self, map: &Value) -> Option<(Value, Violation)> {
        let facts = self.keys.as_ref()?;
        map.fields()?.iter().filter(|(_, value)| !value.may_be_null()).find_map(|(key, _)| {
            let key = Value::string(key.clone()).with_marks(map.marks);
            facts.check(&key).map(|violation| (key, violation))
        })
    }

    /// Checks the size of a list or set that has been converted to its argument's type.
    pub fn check_items(&self, collection: &Value) -> Option<Violation> {
        let count = collection.elements().filter(|_| collection.is_wholly_known())?.len();
        let items = self.items.as_ref().filter(|items| !items.contains(count as f64))?;
        let plural = if items.max.or(items.min) == Some(1.0) { "" } else { "s" };
        Some(Violation { expectation: format!("must have {} element{plural}", items.describe()), suggestion: None })
    }
}

impl Limits {
    /// Checks a string or number. Providers send nothing for an empty string or a zero, so these pass.
    pub fn check(&self, value: &Value) -> Option<Violation> {
        let text = text_of(value).filter(|text| !text.is_empty() && text != "0")?;
        let expected = broken_range(self.range.as_ref(), &text)
            .or_else(|| broken_length(self.length.as_ref(), text.chars().count(), "character"))
            .or_else(|| broken_pattern(self.pattern.as_ref(), &text))?;
        Some(Violation { expectation: format!("must be {expected}"), suggestion: None })
    }
}

fn text_of(value: &Value) -> Option<Name> {
    match &value.kind {
        Kind::String(text) => Some(text.clone()),
        Kind::Number(number) => Some(number.to_string().into()),
        _ => None,
    }
}

fn broken_range(range: Option<&Bounds>, text: &str) -> Option<String> {
    let (range, number) = (range?, text.parse::<f64>().ok()?);
    (!number.is_nan() && !range.contains(number)).then(|| range.describe())
}

pub(super) fn broken_length(length: Option<&Bounds>, actual: usize, unit: &str) -> Option<String> {
    let length = length.filter(|length| !length.contains(actual as f64))?;
    let plural = if length.max.or(length.min) == Some(1.0) { "" } else { "s" };
    Some(format!("{} {unit}{plural} long", length.describe()))
}

fn broken_pattern(pattern: Option<&Pattern>, text: &str) -> Option<String> {
    pattern.filter(|pattern| !pattern.admits(text)).map(|pattern| pattern.meaning.clone())
}

impl Allowed {
    /// Whether the text is one of the values, listed or unlisted.
    pub fn contains(&self, text: &str) -> bool {
        let matches = |value: &Name| value == text || (self.ignore_case && value.eq_ignore_ascii_case(text));
        self.values.iter().chain(&self.unlisted).any(matches)
    }

    /// The listed value that a wrong one was probably meant to be.
    pub fn suggest(&self, text: &str) -> Option<Name> {
        let corrected = self.corrections.get(text.to_lowercase().as_str()).cloned();
        corrected.or_else(|| nearest(text, &self.values).map(Name::from))
    }

    /// The words that complete "must be ...".
    pub fn describe(&self) -> String {
        let listed: Vec<String> = self.values.iter().take(LISTED_VALUES).map(|value| format!("`{value}`")).collect();
        match self.values.len() {
            0 => "empty".to_owned(),
            1 => listed.concat(),
            2..=LISTED_VALUES => format!("one of {}", listed.join(", ")),
            count => format!("one of {} and {} more", listed.join(", "), count - LISTED_VALUES),
        }
    }
}

impl Bounds {
    fn contains(&self, number: f64) -> bool {
        let is_within = self.min.is_none_or(|min| number >= min) && self.max.is_none_or(|max| number <= max);
        is_within || self.also.contains(&number)
    }

    /// The words that complete "must be ...".
    pub fn describe(&self) -> String {
        let bounds = match (self.min, self.max) {
            (Some(min), Some(max)) if min == max => format!("exactly {min}"),
            (Some(min), Some(max)) => format!("between {min} and {max}"),
            (Some(min), None) => format!("at least {min}"),
            (None, Some(max)) => format!("at most {max}"),
            (None, None) => "any number".to_owned(),
        };
        self.also.iter().map(f64::to_string).chain([bounds]).collect::<Vec<_>>().join(" or ")
    }
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use super::*;

    fn check(facts: Facts, texts: &[&str], expected: Expect) {
        let line = |text: &&str| match facts.check(&Value::string(*text)) {
            None => format!("{text}: valid\n"),
            Some(Violation { expectation, suggestion: None }) => format!("{text}: {expectation}\n"),
            Some(Violation { expectation, suggestion: Some(value) }) => format!("{text}: {expectation} -> {value}\n"),
        };
        expected.assert_eq(&texts.iter().map(line).collect::<String>());
    }

    fn allowing(definition: &str) -> Facts {
        Facts { allowed: Some(toml::from_str(definition).unwrap()), ..Facts::default() }
    }

    #[test]
    fn checks_a_list_of_values() {
        check(
            allowing("values = ['int', 'json']\nunlisted = ['any']\ncorrections.number = 'int'"),
            &["int", "any", "JSON", "Number", "an"],
            expect![[r#"
                int: valid
                any: valid
                JSON: must be one of `int`, `json` -> json
                Number: must be one of `int`, `json` -> int
                an: must be one of `int`, `json`
            "#]],
        );
        check(
            allowing("values = ['Hot']\nignore_case = true"),
            &["HOT", "cold"],
            expect![[r#"
            HOT: valid
            cold: must be `Hot`
        "#]],
        );
        check(
            allowing("values = ['in']\nopen = true"),
            &["gt"],
            expect![[r#"
            gt: valid
        "#]],
        );
    }

    #[test]
    fn cuts_a_long_list() {
        let allowed =
            Allowed { values: (1..=40).map(|number| number.to_string().into()).collect(), ..Allowed::default() };
        assert!(allowed.describe().ends_with("`11`, `12` and 28 more"));
    }

    #[test]
    fn checks_range_length_and_pattern() {
        let facts = Facts {
            range: Some(Bounds { min: Some(1.0), max: None, also: vec![-1.0] }),
            length: Some(Bounds { max: Some(3.0), ..Bounds::default() }),
            pattern: Some(Pattern { regex: "^[0-9-]+$".into(), meaning: "a whole number".into() }),
            ..Facts::default()
        };
        check(
            facts,
            &["1", "-1", "0", "1000", "éé", "1.5"],
            expect![[r#"
            1: valid
            -1: valid
            0: must be -1 or at least 1
            1000: must be at most 3 characters long
            éé: must be at most 3 bytes long
            1.5: must be a whole number
        "#]],
        );
    }

    #[test]
    fn suggests_nothing_for_a_secret() {
        let mut secret = Value::string("jsno");
        secret.marks.sensitive = true;
        assert_eq!(allowing("values = ['json']").check(&secret).unwrap().suggestion, None);
    }
}
