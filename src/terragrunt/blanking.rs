//! Turns a template of code into code that parses, and keeps every offset.

use std::ops::Range;

use crate::syntax::{TokenKind, template_tokens};

/// The code of the template in `part` of a text, at the offsets that it has there. Each interpolation becomes the
/// meaningless name `_`, and each directive blank, so that the declarations of all branches count.
pub(super) fn blanked(text: &str, part: Range<usize>) -> String {
    let mut code = Vec::from_iter(text.bytes().map(|byte| if byte == b'\n' { byte } else { b' ' }));
    let (mut depth, mut opened_at, mut is_quoted) = (0_usize, None, false);
    for token in template_tokens(&text[part.clone()]) {
        let range = part.start + token.start as usize..part.start + token.end as usize;
        match token.kind {
            TokenKind::OpenInterpolation | TokenKind::OpenDirective => {
                if depth == 0 {
                    opened_at = (token.kind == TokenKind::OpenInterpolation).then_some(range.start);
                }
                depth += 1;
            }
            TokenKind::CloseSequence => {
                depth = depth.saturating_sub(1);
                if let Some(start) = opened_at.filter(|start| depth == 0 && range.end - start > 3) {
                    let stand_in: &[u8] = if is_quoted { b"${_" } else { b"_" };
                    code[start..range.end].fill(b' ');
                    code[start..start + stand_in.len()].copy_from_slice(stand_in);
                    code[range.end - 1] = if is_quoted { b'}' } else { b' ' };
                }
            }
            _ if depth == 0 => {
                let literal = text[range.clone()].replace("$${", "${ ").replace("%%{", "%{ ");
                is_quoted = ends_in_string(&literal, is_quoted);
                code[range].copy_from_slice(literal.as_bytes());
            }
            _ => {}
        }
    }
    String::from_utf8_lossy(&code).into_owned()
}

fn ends_in_string(literal: &str, starts_in_string: bool) -> bool {
    let (last_line, has_break) = literal.rsplit_once('\n').map_or((literal, false), |(_, last)| (last, true));
    (starts_in_string && !has_break) ^ (last_line.replace("\\\"", "").matches('"').count() % 2 == 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blanks_keep_every_offset() {
        let text = "x\n%{ if é }\na = \"${b}-$${var.c}\"\nd = [${e({ f = \"${g}\" })}]\n%{ endif }\ny";
        let code = blanked(text, 2..text.len() - 1);
        assert_eq!(code.len(), text.len());
        assert_eq!(code.split_whitespace().collect::<Vec<_>>().join(" "), "a = \"${_}-${ var.c}\" d = [_ ]");
    }
}
