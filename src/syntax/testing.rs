//! Sample texts, seeded edits and tables of answers, for this layer's tests.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

pub use super::picture::*;
use super::*;

pub fn parse(text: &str) -> Tree {
    Tree::parse(FileId(7), text)
}

/// The files of `tests/cases/syntax`, valid and not.
pub fn samples() -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/syntax");
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path().join("main.tf")).collect();
    paths.sort();
    paths.iter().filter(|path| path.is_file()).map(|path| fs::read_to_string(path).unwrap()).collect()
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

#[derive(Clone, Debug)]
pub struct Edit {
    place: Index,
    deleted: usize,
    inserted: &'static str,
}

impl Edit {
    pub fn apply(&self, text: &mut String) {
        let start = text.floor_char_boundary(self.place.index(text.len() + 1));
        text.replace_range(start..text.floor_char_boundary(start + self.deleted), self.inserted);
    }
}

pub fn edits(most: usize) -> impl Strategy<Value = Vec<Edit>> {
    let insertions = "|| |  |\t|\n|\n|\r\n|\r|{|}|[|]|(|)|\"|${|%{|~}|/*|*/|#|\\|.|,|=|:|?|-|é|x|1|for |<<EOT\n|\nEOT\n\
        |\n}\n|\nb {\n|\n  a = 1\n|\nb \"l\" { a = 1 }\n|\"${x}\"|/* c */|\u{feff}";
    let edit = (any::<Index>(), select(&[0, 0, 0, 1, 1, 3, 20][..]), select(Vec::from_iter(insertions.split('|'))));
    prop::collection::vec(edit.prop_map(|(place, deleted, inserted)| Edit { place, deleted, inserted }), 1..=most)
}

/// Each error as its line, the text under it, and its message.
pub fn errors(tree: &Tree) -> String {
    let error = |error: &SyntaxError| {
        let line = tree.text[..error.span.start as usize].matches('\n').count() + 1;
        let help = error.help.as_ref().map_or(String::new(), |help| format!(" ({help})"));
        format!("{line} ‹{}› {}{help}\n", tree.slice(error.span).escape_default(), error.message).replace("\\\"", "\"")
    };
    tree.errors.iter().map(error).collect()
}

/// A line for each input: the input, and what `answer` makes of it.
pub fn table(inputs: &[&str], answer: impl Fn(&str) -> String) -> String {
    let row =
        |input: &&str| format!("{}  →  {}\n", input.replace('\n', "↵").replace('\r', "␍"), answer(input).trim_end());
    inputs.iter().map(row).collect()
}
