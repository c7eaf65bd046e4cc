//! A parsed file: its text, its tree and its errors.

use std::sync::{Arc, OnceLock};

use ropey::Rope;

use super::json::{self, JsonWord, Strings};
use super::lexer::content_start;
use super::lines::{line_end, line_start, next_line};
use super::structure::{self, Parsed, Reuse};
use super::token::Source;
use super::{Body, FileId, Span};

const MAX_FILE_MEBIBYTES: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
}

impl SyntaxError {
    pub(super) fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None }
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

#[derive(Clone, Debug)]
pub struct Tree {
    pub file: FileId,
    /// The text, with its byte order mark if it has one. Spans are offsets into it.
    pub text: Arc<str>,
    pub body: Body,
    /// The errors, in source order.
    pub errors: Vec<SyntaxError>,
    comments: Vec<Span>,
    notation: Notation,
    rope: OnceLock<Rope>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Notation {
    Native,
    Json(Strings),
}

impl Tree {
    pub fn parse(file: FileId, text: &str) -> Tree {
        Self::read(file, text.into(), Notation::Native, None)
    }

    /// Parses a `.tf.json` file, whose strings are templates. Every root property is an attribute: see
    /// [`json_blocks`](super::json_blocks).
    pub fn parse_json(file: FileId, text: &str) -> Tree {
        Self::read(file, text.into(), Notation::Json(Strings::Templates), None)
    }

    /// Parses a `.tfvars.json` file, whose strings are plain text.
    pub fn parse_json_literal(file: FileId, text: &str) -> Tree {
        Self::read(file, text.into(), Notation::Json(Strings::Literal), None)
    }

    /// The tree of an edited text. It shares the items that neither changed nor moved with this one.
    pub fn reparse(&self, rope: &Rope) -> Tree {
        let tree = Self::read(self.file, String::from(rope).into(), self.notation, Some(self));
        Tree { rope: rope.clone().into(), ..tree }
    }

    /// Holds a text that is not HCL, so that spans can point into it.
    pub fn plain(file: FileId, text: &str) -> Tree {
        let parsed = Parsed { body: Body::default(), errors: Vec::new(), comments: Vec::new() };
        Self::new(file, text.into(), Notation::Native, parsed)
    }

    /// Stands for a file whose text could not be read, for the reason in `message`.
    pub fn unreadable(file: FileId, message: impl Into<String>) -> Tree {
        Self::new(file, "".into(), Notation::Native, refusal(file, message.into()))
    }

    fn read(file: FileId, text: Arc<str>, notation: Notation, old: Option<&Tree>) -> Tree {
        let source = Source { file, text: &text };
        let parsed = match notation {
            _ if text.len() > MAX_FILE_MEBIBYTES << 20 => {
                refusal(file, format!("this file is larger than {MAX_FILE_MEBIBYTES} MiB, so it is not analyzed"))
            }
            Notation::Json(strings) => json::parse(source, strings),
            Notation::Native => {
                structure::parse(source, content_start(&text), old.map(|old| Reuse::new(old, &text)), None)
            }
        };
        Self::new(file, text, notation, parsed)
    }

    fn new(file: FileId, text: Arc<str>, notation: Notation, Parsed { body, errors, comments }: Parsed) -> Tree {
        Tree { file, text, body, errors, comments, notation, rope: OnceLock::new() }
    }

    /// For JSON, the root properties with [`CURSOR`](super::CURSOR) inserted at `offset`, and what it is in.
    /// Spans are offsets into the text with that insertion.
    pub fn json_at_cursor(&self, offset: u32) -> Option<(Body, JsonWord)> {
        let Notation::Json(strings) = self.notation else { return None };
        json::parse_at_cursor(self.file, &self.text, strings, offset)
    }

    pub fn is_json(&self) -> bool {
        self.notation != Notation::Native
    }

    /// The text as a rope, for lines and columns. It is built on first use.
    pub fn rope(&self) -> &Rope {
        self.rope.get_or_init(|| Rope::from_str(&self.text))
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// The line that holds `offset`, with its line break.
    pub fn line_at(&self, offset: u32) -> &str {
        &self.text[line_start(&self.text, offset as usize)..next_line(&self.text, offset as usize)]
    }

    /// The end of the line that holds `offset`, before its line break.
    pub fn line_end(&self, offset: u32) -> u32 {
        line_end(&self.text, offset as usize) as u32
    }

    /// Whether an error starts within `span`, or at its end if that is the file's.
    pub fn has_error_in(&self, span: Span) -> bool {
        let next = self.first_error_from(span.start);
        next.is_some_and(|error| error.span.start < span.end || span.end as usize == self.text.len())
    }

    /// Whether an error starts within an item or at its end. Recovery looks at the lines around an error, so the same
    /// text may then be read otherwise in another version of the file.
    pub fn has_error_at(&self, item: Span) -> bool {
        self.first_error_from(item.start).is_some_and(|error| error.span.start <= item.end)
    }

    fn first_error_from(&self, offset: u32) -> Option<&SyntaxError> {
        self.errors.get(self.errors.partition_point(|error| error.span.start < offset))
    }

    /// The comments in source order, each with its `#`, `//` or `/* */` and without the line break after it.
    pub fn comments(&self) -> &[Span] {
        &self.comments
    }
}

/// What a comment says to this tool, after `tf-analyzer:`.
pub fn directive(comment: &str) -> Option<&str> {
    let content = comment.trim_start_matches(['#', '/', '*']).trim_end_matches("*/").trim();
    content.strip_prefix("tf-analyzer:").map(str::trim_start)
}

fn refusal(file: FileId, message: String) -> Parsed {
    let span = Span::at(file, 0);
    let body = Body { span, damaged: true, ..Body::default() };
    Parsed { body, errors: vec![SyntaxError::new(span, message)], comments: Vec::new() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::syntax::properties::checked_reparse;
    use crate::syntax::testing::{edits, errors, parse, samples, seeded};

    #[test]
    fn lines_break_only_where_editors_break_them() {
        assert_eq!(parse("a\nb\r\nc\rd\u{b}\u{c}\u{85}\u{2028}\u{2029}").rope().len_lines(), 4);
    }

    #[test]
    fn lists_comments_but_not_text_that_looks_like_them() {
        let tree = parse("# a\r\nb = [ // c\n\"# d ${/* e */ 1}\"]\nbroken = ( # f\n");
        assert_eq!(
            Vec::from_iter(tree.comments().iter().map(|span| tree.slice(*span))),
            ["# a", "// c", "/* e */", "# f"]
        );
    }

    #[test]
    fn a_file_that_is_not_read_has_one_error_and_a_damaged_body() {
        let huge = parse(&" ".repeat((MAX_FILE_MEBIBYTES << 20) + 1));
        assert_eq!(errors(&huge), "1 ‹› this file is larger than 32 MiB, so it is not analyzed\n");
        let unreadable = Tree::unreadable(FileId(1), "not UTF-8");
        assert_eq!(errors(&unreadable), "1 ‹› not UTF-8\n");
        assert!(huge.body.damaged && unreadable.body.damaged);
    }

    #[test]
    fn reparsing_shares_what_neither_changed_nor_moved() {
        let old = parse("a {}\nb {\n  c = 1\n  d = 2\n  e = 3\n}\n");
        let new = old.reparse(&Rope::from_str(&old.text.replace("= 1", "= 4").replace("= 3", "= 5")));
        let [old_blocks, new_blocks] = [&old, &new].map(|tree| Vec::from_iter(tree.body.blocks()));
        assert!(Arc::ptr_eq(old_blocks[0], new_blocks[0]));
        let pairs = old_blocks[1].body.attributes().zip(new_blocks[1].body.attributes());
        assert_eq!(Vec::from_iter(pairs.map(|(old, new)| Arc::ptr_eq(old, new))), [false, true, false]);
    }

    const NESTED: &str =
        "a \"b\" {\n  c = {\n    d = 1 # e\n  }\n  f {\n    g { h = 2 }\n    i = [\n      j,\n    ]\n  }\n}\n";

    #[test]
    fn a_header_that_breaks_after_a_long_comment_keeps_its_error() {
        let text = "a /* {\n}\n*/ 2\n";
        let tree = checked_reparse(&parse(text), &format!("{text}b = 1\n"));
        assert_eq!(tree.slice(tree.errors[0].span), "a");
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn any_edits_give_the_tree_of_a_fresh_parse(sample in select(samples()), edits in edits(8), batch in 1..3_usize) {
            let mut text = [NESTED, &sample, NESTED].concat();
            let mut tree = parse(&text);
            for edits in edits.chunks(batch) {
                edits.iter().for_each(|edit| edit.apply(&mut text));
                tree = checked_reparse(&tree, &text);
            }
        }
    }
}
