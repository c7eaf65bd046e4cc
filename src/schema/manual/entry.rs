//! Reads a bullet of a manual as what it says of an argument, an attribute or a block.

use regex::regex;

use super::paragraphs::{Paragraph, snake_case};
use crate::syntax::Name;

/// The most bytes that are kept of one text, since a hover should not fill the screen.
const MAX_TEXT: usize = 1500;

#[derive(Clone, Debug, Default)]
pub(super) struct Entry {
    pub name: Name,
    /// What stands in parentheses before the text, such as "Optional" or "Block List, Max: 1".
    pub label: String,
    pub standing: Standing,
    pub text: String,
    /// The bullets below it, a line each. They may be values or members.
    pub bullets: String,
    pub links: Vec<String>,
    /// The section that those bullets make.
    pub own_section: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Standing {
    Required,
    #[default]
    Optional,
    ReadOnly,
}

/// The entries that a bullet makes, each with its block if its name is a path such as `rule.0.port`.
pub(super) fn entries_in(bullet: &Paragraph, usual: Standing) -> Vec<(Option<Name>, Entry)> {
    let names = regex!(r"^(?:`[a-z][\w.#/*\[\]]*:? ?`(?:,| and| or|/| /)? ?)+|^[a-z][a-z0-9_]* ?(?:- )?\(");
    let Some(names) = names.find(&bullet.text).map(|found| found.as_str().trim_end_matches('(')) else {
        return Vec::new();
    };
    let rest = without_dash(&bullet.text[names.len()..]);
    let (label, after) = rest.strip_prefix('(').and_then(|inner| inner.split_once(')')).unwrap_or(("", rest));
    // The schema says this already. Any other label is worth reading.
    let is_plain = regex!(
        r"(?i)^(?:(?:required|optional|output|computed|sensitive|string|number|bool(?:ean)?|dynamic|object|(?:min|max): \d+|(?:block|attributes)(?: \w+)?|(?:list|set|map) of [\w ]+)(?:, ?)?)*$"
    );
    let text = if is_plain.is_match(label) { without_dash(after) } else { rest };
    let stated = label.split(',').find_map(|part| standing_named(&snake_case(part)));
    let entry = Entry {
        label: label.to_owned(),
        standing: stated.unwrap_or(usual),
        text: shortened(text),
        links: bullet.links.clone(),
        ..Entry::default()
    };
    let paths = names.split(['`', '/', ' ', ',', ':']).filter(|path| !["", "and", "or", "-"].contains(path));
    let named = paths.filter_map(|path| {
        let mut steps = steps_of(path).rev();
        let name = steps.next()?.into();
        Some((steps.next().map(Name::from), Entry { name, ..entry.clone() }))
    });
    named.take(8).collect()
}

fn without_dash(text: &str) -> &str {
    text.trim_start_matches([' ', '-', '–', '—', ':', '.'])
}

pub(super) fn steps_of(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(['.', '[', ']']).filter(|step| step.starts_with(|first: char| first.is_ascii_lowercase()))
}

pub(super) fn standing_named(words: &str) -> Option<Standing> {
    match words {
        "required" => Some(Standing::Required),
        "optional" => Some(Standing::Optional),
        "read_only" | "output" => Some(Standing::ReadOnly),
        _ => None,
    }
}

pub(super) fn append(whole: &mut String, separator: &str, text: &str) {
    if whole.len() + text.len() <= MAX_TEXT {
        whole.extend([separator, text]);
    }
}

pub(super) fn shortened(text: &str) -> String {
    if text.len() <= MAX_TEXT { text.to_owned() } else { format!("{}…", &text[..text.floor_char_boundary(MAX_TEXT)]) }
}
