//! Says where a finding is without its line or its message, which change with any edit or release.
//!
//! Users commit these in baselines, so a finding has to get the same landmark from every release.

use std::path::Path;
use std::sync::Arc;

use regex::regex;

use crate::eval::Secrets;
use crate::module::{FileKind, SourceFile, folder_of};
use crate::syntax::{Body, Item, Span, span_around};

/// Of a longer text, only this many letters and digits count.
const MAX_LETTERS: usize = 60;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Landmark {
    /// The real path of the file. For configuration it is that of the folder, so that a block may move between files.
    pub path: Arc<Path>,
    /// The blocks and the argument around the finding, such as `resource.aws_s3_bucket.logs.acl`.
    pub address: String,
    /// The words of the underlined text. There are none if it is not to be told.
    pub words: String,
}

impl Landmark {
    /// A landmark that may be written down: nothing in it depends on a secret.
    pub fn public(file: &SourceFile, span: Span, secrets: &Secrets) -> Self {
        Self::hiding(file, span, |span| secrets.touch(span))
    }

    /// A landmark that is only compared, which spares the search for secrets.
    pub(super) fn private(file: &SourceFile, span: Span) -> Self {
        Self::hiding(file, span, |_| false)
    }

    fn hiding(file: &SourceFile, span: Span, is_hidden: impl Fn(Span) -> bool) -> Self {
        let mut steps = Vec::new();
        // An empty span at the start stands for the whole file.
        let mut next = file.body().item_around(span).filter(|_| span.end > 0);
        while let Some(item) = next {
            if is_hidden(item.as_block().map_or(item.name().span, |block| block.header())) {
                break;
            }
            steps.push(step_to(item));
            next = item.as_block().and_then(|block| block.body.item_around(span));
        }
        // A value file is often kept out of Git for the sake of its values.
        let is_told = next.is_none() && file.kind != FileKind::Values && !is_hidden(span);
        let words = if is_told { first_words(file, span) } else { String::new() };
        Self { path: path_for(file).into(), address: steps.join("."), words }
    }

    /// What is compared of the words. Formatting changes none of it.
    pub fn letters(&self) -> String {
        letters_of(&self.words)
    }

    /// The texts of a file that have this address and still hold these words.
    pub(super) fn places_in(&self, file: &SourceFile) -> Vec<Span> {
        let mut places = Vec::new();
        match self.address.as_str() {
            "" => places.push(Span::new(file.id(), 0, file.tree.text.len() as u32)),
            address => find_items(file.body(), address, &mut places),
        }
        let wanted = self.letters();
        // The words may be in a comment, or have one in their midst.
        places.retain(|&place| {
            letters_of(file.tree.slice(place)).contains(&wanted)
                || letters_of(&String::from_iter(words_in(file, place))).contains(&wanted)
        });
        places
    }
}

pub(super) fn path_for(file: &SourceFile) -> &Path {
    if file.kind.is_configuration() { folder_of(&file.real.path) } else { &file.real.path }
}

pub(super) fn letters_of(text: &str) -> String {
    text.chars().filter(|character| character.is_alphanumeric()).collect()
}

/// The rest of an address after its first whole steps.
pub(super) fn after_steps<'a>(address: &'a str, steps: &str) -> Option<&'a str> {
    match address.strip_prefix(steps)? {
        rest if rest.is_empty() || steps.is_empty() => Some(rest),
        rest => rest.strip_prefix('.'),
    }
}

fn step_to(item: &Item) -> String {
    let labels = item.as_block().into_iter().flat_map(|block| &block.labels);
    labels.fold(item.name().name.to_string(), |step, label| step + "." + &label.name)
}

fn find_items(body: &Body, address: &str, found: &mut Vec<Span>) {
    for item in body.items.iter() {
        match (after_steps(address, &step_to(item)), item) {
            (Some(""), _) => found.push(item.span()),
            (Some(rest), Item::Block(block)) => find_items(&block.body, rest, found),
            _ => {}
        }
    }
}

fn first_words(file: &SourceFile, span: Span) -> String {
    let (mut words, mut letter_count) = (String::new(), 0);
    for character in words_in(file, span).flat_map(|word| word.chars().chain([' '])) {
        if letter_count == MAX_LETTERS {
            break;
        }
        letter_count += usize::from(character.is_alphanumeric());
        words.push(character);
    }
    words.trim_end().to_owned()
}

/// Leaves out the comments that lie within the span.
fn words_in(file: &SourceFile, span: Span) -> impl Iterator<Item = &str> {
    let is_code = move |word: &regex::Match| {
        let word = Span::new(span.file, span.start + word.start() as u32, span.start + word.end() as u32);
        span_around(file.tree.comments(), word).is_none_or(|comment| !span.contains(comment))
    };
    let text = file.tree.text.get(span.range()).unwrap_or_default();
    regex!(r"\w+(?:[.:/-]\w+)*").find_iter(text).filter(is_code).map(|word| word.as_str())
}
