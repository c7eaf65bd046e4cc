//! The ever larger pieces of syntax around a cursor.

use super::lexemes::tokens_in;
use crate::module::SourceFile;
use crate::syntax::{Body, Expr, ExprKind, Item, Span, TokenKind};

/// Clients decode the ranges by recursion.
const MAX_RANGES: usize = 60;

/// Innermost first, each inside the next, ending with the whole file.
pub fn selection_ranges(file: &SourceFile, cursor: Span) -> Vec<Span> {
    let whole = Span::new(file.id(), 0, file.tree.text.len() as u32);
    let mut candidates = Vec::new();
    in_body(&file.tree.body, cursor, &mut candidates);
    let words = tokens_in(file, cursor).filter(|token| {
        matches!(token.kind, TokenKind::Identifier | TokenKind::Number | TokenKind::Text | TokenKind::Comment)
    });
    candidates.extend(words.map(|word| Span::new(file.id(), word.start, word.end)).find(|word| word.contains(cursor)));
    candidates.retain(|span| span.contains(cursor));
    candidates.sort_by_key(|span| span.range().len());
    let mut ranges: Vec<Span> = Vec::new();
    for span in candidates {
        if ranges.len() < MAX_RANGES && ranges.last().is_none_or(|&inner| span != inner && span.contains(inner)) {
            ranges.push(span);
        }
    }
    ranges.extend((ranges.last() != Some(&whole)).then_some(whole));
    ranges
}

fn in_body(body: &Body, cursor: Span, found: &mut Vec<Span>) {
    let Some(item) = body.items.iter().find(|item| item.span().contains(cursor)) else { return };
    found.push(item.span());
    match item {
        Item::Attribute(attribute) => in_expression(&attribute.value, cursor, found),
        Item::Block(block) => {
            found.extend(block.labels.iter().map(|label| label.span).chain([block.header()]));
            found.extend(
                block.body.items.first().zip(block.body.items.last()).map(|(first, last)| first.span().to(last.span())),
            );
            in_body(&block.body, cursor, found);
        }
    }
}

fn in_expression(value: &Expr, cursor: Span, found: &mut Vec<Span>) {
    value.walk(&mut |expr, _| {
        found.push(expr.span);
        match &expr.kind {
            ExprKind::Traversal { base, steps } => found.extend(steps.iter().map(|step| base.span.to(step.span))),
            ExprKind::Object(items) => found.extend(items.iter().map(|item| item.key.span.to(item.value.span))),
            _ => {}
        }
        expr.span.contains(cursor)
    });
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::module::fixture::Fixture;

    #[test]
    fn grows_from_the_word_to_the_file() {
        let fixture = Fixture::new("locals { a = { b = f(\"x${var.zo$0ne.id}\"), c = 1 } }\n");
        let ranges = selection_ranges(&fixture.files[0], fixture.cursor());
        expect![[r#"
            zone
            var.zone
            var.zone.id
            "x${var.zone.id}"
            f("x${var.zone.id}")
            b = f("x${var.zone.id}")
            { b = f("x${var.zone.id}"), c = 1 }
            a = { b = f("x${var.zone.id}"), c = 1 }
            locals { a = { b = f("x${var.zone.id}"), c = 1 } }
            locals { a = { b = f("x${var.zone.id}"), c = 1 } }
        "#]]
        .assert_eq(&ranges.iter().map(|&span| fixture.text(span)).collect::<Vec<_>>().join("\n"));
    }
}
