//! Reads the comments that silence findings.

use regex::regex;

use crate::module::{FileKind, SourceFile};
use crate::syntax::{Span, TokenKind, Tree, directive, tokens};

/// One code in a comment `# tf-analyzer: ignore CODE, CODE -- reason`.
pub struct Ignore<'a> {
    pub code: &'a str,
    pub span: Span,
    pub comment: Span,
    /// The comment's own line and, if it stands alone, the next with any heredoc that opens on it.
    pub covers: Span,
}

/// In source order.
pub fn ignores(tree: &Tree) -> Vec<Ignore<'_>> {
    ignores_among(tree, tree.comments())
}

/// A table or a template is not parsed for comments, so each `#` before our name counts as one.
pub(super) fn ignores_in(file: &SourceFile) -> Vec<Ignore<'_>> {
    if file.kind != FileKind::Data {
        return ignores(&file.tree);
    }
    let comments = regex!(r"#[ \t]*tf-analyzer:[^\r\n]*").find_iter(&file.tree.text);
    ignores_among(
        &file.tree,
        &Vec::from_iter(comments.map(|it| Span::new(file.id(), it.start() as u32, it.end() as u32))),
    )
}

fn ignores_among<'a>(tree: &'a Tree, comments: &[Span]) -> Vec<Ignore<'a>> {
    let text = &*tree.text;
    let line_end =
        |from: usize| text.get(from..).and_then(|rest| rest.find('\n')).map_or(text.len(), |length| from + length);
    let mut found = Vec::new();
    for &comment in comments {
        let Some(codes) = directive(tree.slice(comment)).and_then(|directive| directive.strip_prefix("ignore ")) else {
            continue;
        };
        let start = text[..comment.start as usize].rfind('\n').map_or(0, |newline| newline + 1);
        let own_end = line_end(comment.start as usize + tree.slice(comment).trim_end().len());
        let stands_alone = text[start..comment.start as usize].trim_start_matches('\u{feff}').trim().is_empty();
        let end = if stands_alone { line_end(heredoc_end(text, own_end + 1).unwrap_or(own_end + 1)) } else { own_end };
        let covers = Span::new(tree.file, start as u32, end as u32);
        for code in codes.split("--").next().unwrap_or_default().split([',', ' ', '\t']).filter(|code| !code.is_empty())
        {
            let offset = (code.as_ptr().addr() - text.as_ptr().addr()) as u32;
            found.push(Ignore {
                code,
                span: Span::new(tree.file, offset, offset + code.len() as u32),
                comment,
                covers,
            });
        }
    }
    found
}

/// Where the last line of a heredoc starts, if one opens on the line at `line_start`. No comment can stand inside it.
fn heredoc_end(text: &str, line_start: usize) -> Option<usize> {
    let rest = text.get(line_start..)?;
    let line = rest.lines().next().filter(|line| line.contains("<<"))?;
    let mut open = 0;
    for token in tokens(rest) {
        match token.kind {
            _ if open == 0 && token.start as usize >= line.len() => break,
            TokenKind::OpenHeredoc => open += 1,
            TokenKind::CloseHeredoc if open == 1 => return Some(line_start + token.start as usize),
            TokenKind::CloseHeredoc => open -= 1,
            _ => {}
        }
    }
    None
}
