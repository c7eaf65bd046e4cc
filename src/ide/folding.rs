//! The parts of a file that fold: brackets, heredocs and comments that span lines.

use super::lexemes::{starts_line, stretches, tokens_of};
use crate::module::SourceFile;
use crate::syntax::{Span, Token, TokenKind};

/// A range of lines, counted from 0. The first line stays visible, and a closing bracket's line is left out.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fold {
    pub first_line: u32,
    pub last_line: u32,
    pub is_comment: bool,
}

/// The folds in source order. At most one starts on each line.
pub fn folds(file: &SourceFile) -> Vec<Fold> {
    let mut folds = bracket_folds(file);
    folds.extend(comment_folds(file));
    folds.retain(|fold| fold.first_line < fold.last_line);
    folds.sort_by_key(|fold| (fold.first_line, u32::MAX - fold.last_line));
    folds.dedup_by_key(|fold| fold.first_line);
    folds
}

fn bracket_folds(file: &SourceFile) -> Vec<Fold> {
    let text = &file.tree.text;
    let mut folds = Vec::new();
    for stretch in stretches(file, Span::new(file.id(), 0, text.len() as u32)) {
        let mut open: Vec<Token> = Vec::new();
        for token in tokens_of(file, stretch) {
            let closes = |opener: &mut Token| {
                opener.kind.closer() == Some(token.kind)
                    || (opener.kind, token.kind) == (TokenKind::OpenQuote, TokenKind::MissingQuote)
            };
            if token.kind.closer().is_some() {
                open.push(token);
            } else if let Some(opener) = open.pop_if(closes).filter(|opener| opener.kind != TokenKind::OpenQuote) {
                let (first_line, last_line) =
                    (line_of(file, opener.start), line_of(file, token.start).saturating_sub(1));
                folds.push(Fold { first_line, last_line, is_comment: false });
            }
        }
    }
    folds
}

/// One fold for each run of comments that have their lines to themselves.
fn comment_folds(file: &SourceFile) -> Vec<Fold> {
    let text = &file.tree.text;
    let follows = |above: &Span, below: &Span| {
        let gap = &text[above.end as usize..below.start as usize];
        gap.trim().is_empty() && gap.matches('\n').count() == 1
    };
    let stands_alone = |comment: &Span| starts_line(file, comment.start);
    let comments: Vec<Span> = file.tree.comments().iter().copied().filter(stands_alone).collect();
    let mut folds = Vec::new();
    for run in comments.chunk_by(follows) {
        let (first_line, last_line) = (line_of(file, run[0].start), line_of(file, run[run.len() - 1].end));
        folds.push(Fold { first_line, last_line, is_comment: true });
    }
    folds
}

fn line_of(file: &SourceFile, offset: u32) -> u32 {
    file.tree.rope().byte_to_line(offset as usize) as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::module::fixture::Fixture;

    #[test]
    fn folds_brackets_heredocs_and_comments_after_a_broken_block() {
        let text =
            "# a\n# b\nlocals {\n  a = [\n}\nlocals { # c\n  # d\n  b = f([\n    1,\n  ])\n  c = <<EOT\n{\nEOT\n}\n";
        let found = folds(&Fixture::new(text).files[0]);
        let lines: Vec<_> = found.iter().map(|fold| (fold.first_line, fold.last_line, fold.is_comment)).collect();
        assert_eq!(lines, [(0, 1, true), (5, 12, false), (7, 8, false), (10, 11, false)]);
    }
}
