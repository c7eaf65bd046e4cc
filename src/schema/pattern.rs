//! Matches a text against a pattern, also when only parts of the text are known.

use std::sync::{Arc, LazyLock};

use dashmap::DashMap;
use regex::Regex;
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look};

use super::violation::broken_length;
use super::{Bounds, Pattern};
use crate::value::GAP;

/// Every character that a match can hold, and the most bytes that it can have.
struct Envelope {
    alphabet: ClassUnicode,
    longest: Option<usize>,
}

impl Pattern {
    /// A pattern that does not compile admits everything.
    pub(super) fn admits(&self, text: &str) -> bool {
        self.compiled().is_none_or(|regex| regex.is_match(text))
    }

    /// A pattern that does not compile matches nothing.
    pub fn matches(&self, text: &str) -> bool {
        self.compiled().is_some_and(|regex| regex.is_match(text))
    }

    fn compiled(&self) -> Option<Arc<Regex>> {
        static COMPILED: Memo<Regex> = LazyLock::new(DashMap::new);
        remembered(&COMPILED, &self.regex, |regex| Regex::new(&with_ascii_classes(regex)).ok())
    }

    fn envelope(&self) -> Option<Arc<Envelope>> {
        static ENVELOPES: Memo<Envelope> = LazyLock::new(DashMap::new);
        remembered(&ENVELOPES, &self.regex, Envelope::of)
    }
}

type Memo<T> = LazyLock<DashMap<String, Option<Arc<T>>>>;

fn remembered<T>(memo: &Memo<T>, regex: &str, make: impl FnOnce(&str) -> Option<T>) -> Option<Arc<T>> {
    let known = memo.get(regex).map(|entry| entry.clone());
    known.unwrap_or_else(|| memo.entry(regex.to_owned()).or_insert(make(regex).map(Arc::new)).clone())
}

/// In Go and in the services, `\w` and `\d` are ASCII. That is also far cheaper to compile.
fn with_ascii_classes(regex: &str) -> String {
    let parts = regex.split(r"\\").map(|part| part.replace(r"\w", "[0-9A-Za-z_]").replace(r"\d", "[0-9]"));
    parts.collect::<Vec<_>>().join(r"\\")
}

impl Envelope {
    /// `None` unless the pattern is about the whole text.
    fn of(regex: &str) -> Option<Self> {
        let tree = regex_syntax::parse(&with_ascii_classes(regex)).ok()?;
        let properties = tree.properties();
        if !properties.look_set_prefix().contains(Look::Start) || !properties.look_set_suffix().contains(Look::End) {
            return None;
        }
        let mut alphabet = ClassUnicode::empty();
        add_characters(&tree, &mut alphabet)?;
        Some(Self { alphabet, longest: properties.maximum_len() })
    }

    fn has(&self, character: char) -> bool {
        self.alphabet.iter().any(|range| (range.start()..=range.end()).contains(&character))
    }
}

fn add_characters(tree: &Hir, alphabet: &mut ClassUnicode) -> Option<()> {
    match tree.kind() {
        HirKind::Literal(literal) => {
            str::from_utf8(&literal.0).ok()?.chars().for_each(|it| alphabet.push(ClassUnicodeRange::new(it, it)))
        }
        HirKind::Class(Class::Unicode(class)) => alphabet.union(class),
        HirKind::Class(Class::Bytes(class)) => alphabet.union(&class.to_unicode_class()?),
        kind => kind.subs().iter().try_for_each(|inner| add_characters(inner, alphabet))?,
    }
    Some(())
}

/// Why no text with this outline can fit, in words that follow the argument's name.
pub fn broken_by_parts(outline: &str, length: Option<&Bounds>, pattern: Option<&Pattern>) -> Option<String> {
    let known = || outline.chars().filter(|&character| character != GAP);
    let count = known().count();
    let too_long = format!("and its known parts have {count} characters already");
    if length.and_then(|length| length.max).is_some_and(|most| count as f64 > most) {
        return Some(format!("must be {}, {too_long}", broken_length(length, count, "character")?));
    }
    let (envelope, meaning) = (pattern?.envelope()?, &pattern?.meaning);
    match known().find(|&character| !envelope.has(character)) {
        Some(foreign) => Some(format!("must be {meaning}, so it cannot have {:?}", foreign.to_string())),
        None => (count > envelope.longest?).then(|| format!("must be {meaning}, {too_long}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn broken(outline: &str, regex: &str) -> Option<String> {
        let pattern = Pattern { regex: regex.into(), meaning: "plain".into() };
        broken_by_parts(&outline.replace('…', &GAP.to_string()), None, Some(&pattern))
    }

    #[test]
    fn known_parts_can_break_a_pattern_whatever_the_rest_is() {
        assert_eq!(broken("st-…", "^[a-z0-9]{3,8}$").unwrap(), "must be plain, so it cannot have \"-\"");
        assert!(broken("archive…logs", "^[a-z0-9]{3,8}$").unwrap().ends_with("11 characters already"));
        assert_eq!(broken("st…", "^[a-z0-9]{3,8}$"), None);
        assert_eq!(broken("a_…-1", r"^\w+(-\d)?$"), None);
    }

    #[test]
    fn a_pattern_about_a_part_of_the_text_says_nothing_of_the_rest() {
        for regex in ["^arn:", "[a-z]+", "^a$|b", "("] {
            assert_eq!(broken("!…", regex), None, "{regex}");
        }
    }
}
