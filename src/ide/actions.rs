//! Quick fixes: those that findings bring, and a comment that ignores one.

use crate::module::SourceFile;
use crate::rules::edits::{indentation_at, newlines_as_in};
use crate::rules::{Diagnostic, Fix, ignores};
use crate::syntax::{Span, TextEdit, TokenKind};

use super::lexemes::tokens_in;

pub struct Action<'a> {
    pub fix: Fix,
    pub diagnostic: &'a Diagnostic,
    pub is_preferred: bool,
}

/// The actions for some of a file's findings: all their fixes, then the ways to ignore them.
pub fn actions<'a>(file: &SourceFile, diagnostics: &'a [Diagnostic]) -> Vec<Action<'a>> {
    let fixes = diagnostics.iter().flat_map(|diagnostic| {
        let numbered = diagnostic.fixes.iter().enumerate();
        numbered.map(move |(index, fix)| Action { fix: fix.clone(), diagnostic, is_preferred: index == 0 })
    });
    let ignoring = diagnostics
        .iter()
        .filter_map(|diagnostic| Some(Action { fix: ignore(file, diagnostic)?, diagnostic, is_preferred: false }));
    let mut all: Vec<Action> = Vec::new();
    for action in fixes.take(MAX_ACTIONS).chain(ignoring.take(MAX_ACTIONS)) {
        if all.iter().all(|known| known.fix != action.fix) {
            all.push(action);
        }
    }
    all
}

/// Of each sort. A selection can cover any number of findings, and no menu is of use beyond this.
const MAX_ACTIONS: usize = 50;

fn ignore(file: &SourceFile, diagnostic: &Diagnostic) -> Option<Fix> {
    let (code, offset, text) = (diagnostic.rule.code, diagnostic.span.start, &file.tree.text);
    if file.is_json() || code == "syntax" {
        return None;
    }
    let covers = |start: u32, end: u32| start <= offset && offset <= end;
    let edit = match ignores(&file.tree).iter().rfind(|ignore| covers(ignore.covers.start, ignore.covers.end)) {
        Some(last) => TextEdit::insert(file.id(), last.span.end, format!(", {code}")),
        None => {
            let before = text[..offset as usize].trim_start_matches('\u{feff}');
            let line_start = offset - before.rsplit('\n').next().unwrap_or_default().len() as u32;
            let comment = format!("{}# tf-analyzer: ignore {code}\n", indentation_at(text, offset));
            takes_comment(file, line_start).then(|| TextEdit::insert(file.id(), line_start, newlines_as_in(text, &comment)))?
        }
    };
    Some(Fix::new(format!("Ignore `{code}` on this line"), [edit]))
}

/// Whether a line starts outside every string, heredoc and comment.
fn takes_comment(file: &SourceFile, line_start: u32) -> bool {
    let mut open_templates = 0_usize;
    let line = Span::at(file.id(), line_start);
    for token in tokens_in(file, line).take_while(|token| token.start < line_start) {
        match token.kind {
            _ if token.end > line_start => return false,
            TokenKind::OpenQuote | TokenKind::OpenHeredoc => open_templates += 1,
            TokenKind::CloseQuote | TokenKind::MissingQuote | TokenKind::CloseHeredoc => {
                open_templates = open_templates.saturating_sub(1);
            }
            _ => {}
        }
    }
    open_templates == 0
}
