//! Cuts indented text into a tree of lines.

use anyhow::{Result, anyhow, ensure};

use super::INDENT;

/// This is far deeper than any real schema, and far short of the stack's end.
const DEEPEST_NESTING: usize = 128;

pub struct Line<'t> {
    number: usize,
    pub keyword: &'t str,
    /// All that follows the keyword.
    pub rest: &'t str,
    pub children: Vec<Line<'t>>,
}

impl Line<'_> {
    pub fn error(&self, problem: impl std::fmt::Display) -> anyhow::Error {
        anyhow!("line {}: {problem}", self.number)
    }
}

/// The lines that are not indented. Blank lines and `#` comments are skipped.
pub fn cut(text: &str) -> Result<Vec<Line<'_>>> {
    let mut outermost = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let content = line.trim_start_matches(' ');
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        let misplaced = || anyhow!("line {number}: a line is indented by two spaces more than the one it belongs to");
        let indent = line.len() - content.len();
        let depth = indent / INDENT.len();
        ensure!(indent % INDENT.len() == 0, misplaced());
        ensure!(depth <= DEEPEST_NESTING, "line {number}: it is nested more than {DEEPEST_NESTING} deep");
        let mut siblings: &mut Vec<Line> = &mut outermost;
        for _ in 0..depth {
            siblings = &mut siblings.last_mut().ok_or_else(misplaced)?.children;
        }
        let (keyword, rest) = content.split_once(' ').unwrap_or((content, ""));
        siblings.push(Line { number, keyword, rest, children: Vec::new() });
    }
    Ok(outermost)
}

/// The words of a line that are not read yet.
pub struct Words<'l, 't> {
    pub line: &'l Line<'t>,
    unread: Vec<&'t str>,
}

impl<'l, 't> Words<'l, 't> {
    pub fn of(line: &'l Line<'t>) -> Self {
        Self { line, unread: line.rest.split_whitespace().collect() }
    }

    /// Takes the next word. `noun` says what it should be.
    pub fn next(&mut self, noun: &str) -> Result<&'t str> {
        ensure!(!self.unread.is_empty(), self.line.error(format!("`{}` lacks its {noun}", self.line.keyword)));
        Ok(self.unread.remove(0))
    }

    pub fn remaining(&mut self) -> Vec<&'t str> {
        std::mem::take(&mut self.unread)
    }

    /// Takes a flag, wherever it is.
    pub fn has(&mut self, flag: &str) -> bool {
        let position = self.unread.iter().position(|word| *word == flag);
        position.map(|position| self.unread.remove(position)).is_some()
    }

    /// Takes a word that starts with `prefix`, wherever it is, and returns its end.
    pub fn after(&mut self, prefix: &str) -> Option<&'t str> {
        let position = self.unread.iter().position(|word| word.starts_with(prefix))?;
        self.unread.remove(position).strip_prefix(prefix)
    }

    pub fn finish(self) -> Result<()> {
        match self.unread.first() {
            Some(word) => Err(self.line.error(format!("`{word}` means nothing here"))),
            None => Ok(()),
        }
    }
}
