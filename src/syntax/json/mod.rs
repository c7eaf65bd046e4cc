//! Terraform's JSON syntax, in the same tree as the native one.
//!
//! JSON does not say which properties are blocks, so all are attributes until a reader who knows asks for blocks.

mod cursor;
mod parser;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::{Attribute, Block, Body, CURSOR, Expr, ExprKind, Ident, Item, Label, ObjectItem, Span, parse_expression};
pub use cursor::JsonWord;
pub(super) use cursor::parse_at_cursor;
pub(super) use parser::{Strings, parse};

/// The blocks that a JSON attribute stands for, given how many labels its kind takes. Their bodies hold only attributes.
/// Whatever has the wrong shape for a block is left out.
pub fn json_blocks(attribute: &Attribute, label_count: usize) -> Vec<Block> {
    let mut blocks = Vec::new();
    collect_blocks(&attribute.name, &mut Vec::new(), label_count, &attribute.value, &mut blocks);
    blocks
}

fn collect_blocks(kind: &Ident, labels: &mut Vec<Label>, label_count: usize, value: &Expr, blocks: &mut Vec<Block>) {
    for (properties, span) in objects(value) {
        if labels.len() == label_count {
            // The blocks of an array share their header, so only a lone block's span can include it.
            let header = labels.last().map_or(kind.span, |label| label.span);
            let inside = Span::new(span.file, span.start + 1, span.end - u32::from(!ends_unread(properties)));
            let span = if span == value.span { header.to(span) } else { span };
            blocks.push(Block { kind: kind.clone(), labels: labels.clone(), body: body(properties, inside), span });
            continue;
        }
        for property in properties {
            let Some(Ident { name, span: name_span }) = property_name(property) else { continue };
            labels.push(Label { name, span: property.key.span, name_span });
            if labels.last().is_some_and(|label| label.name.contains(CURSOR)) {
                // A label that is being typed has no body yet.
                let span = property.key.span;
                blocks.push(Block {
                    kind: kind.clone(),
                    labels: labels.clone(),
                    body: body(&[], Span::at(span.file, span.end)),
                    span,
                });
            } else {
                collect_blocks(kind, labels, label_count, &property.value, blocks);
            }
            labels.pop();
        }
    }
}

/// What keeps a property from being read as blocks.
pub enum JsonMisfit {
    /// A string, a number or a bool where an object belongs.
    Scalar(Span),
    /// An object with no property to give the label at this position.
    NoLabel(Span, usize),
}

/// The parts of a JSON attribute that [`json_blocks`] leaves out, and Terraform refuses.
pub fn json_misfits(attribute: &Attribute, label_count: usize) -> Vec<JsonMisfit> {
    let (mut pending, mut misfits) = (vec![(&attribute.value, 0)], Vec::new());
    while let Some((value, depth)) = pending.pop() {
        match &value.kind {
            ExprKind::Object(properties) if depth < label_count && properties.is_empty() => {
                misfits.push(JsonMisfit::NoLabel(value.span, depth));
            }
            ExprKind::Object(properties) if depth < label_count => {
                pending.extend(properties.iter().map(|property| (&property.value, depth + 1)));
            }
            // An empty element is harmless beside others.
            ExprKind::Tuple(elements) => {
                let is_empty = |element: &&Expr| element.kind == ExprKind::Object(Vec::new());
                pending.extend(elements.iter().filter(|it| !is_empty(it)).map(|element| (element, depth)));
            }
            ExprKind::Object(_) | ExprKind::Null | ExprKind::Unparsed(_) => {}
            _ => misfits.push(JsonMisfit::Scalar(value.span)),
        }
    }
    misfits
}

/// Whether a syntax error has cut an object or an array short.
pub fn is_cut_short(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Object(properties) => ends_unread(properties),
        ExprKind::Tuple(elements) => elements.last().is_some_and(|last| last.span.range().is_empty()),
        _ => false,
    }
}

fn ends_unread(properties: &[ObjectItem]) -> bool {
    properties.last().is_some_and(|last| last.key.span.range().is_empty())
}

/// Reads a JSON string as a native expression, as Terraform does for `type`, `depends_on` and `provider`.
pub fn json_expression(string: &Expr) -> Option<Expr> {
    let text = string.as_str()?;
    let mut expr = parse_expression(string.span.file, text).ok()?;
    // The escapes as written are gone. Assume the usual ones, and check that against the string's length.
    let mut offsets = vec![string.span.start + 1];
    for byte in text.bytes() {
        offsets.push(offsets[offsets.len() - 1] + 1 + u32::from(matches!(byte, b'"' | b'\\' | b'\n' | b'\r' | b'\t')));
    }
    let is_exact = offsets[text.len()] + 1 == string.span.end;
    expr.relocate(&|span| if is_exact { through(&offsets, span) } else { string.span });
    Some(expr)
}

/// Maps a span of decoded text to the source, given the source offset of each decoded byte and of the end.
fn through(offsets: &[u32], span: Span) -> Span {
    Span::new(span.file, offsets[span.start as usize], offsets[span.end as usize])
}

/// An object, or the objects in an array.
fn objects(value: &Expr) -> impl Iterator<Item = (&[ObjectItem], Span)> {
    let candidates = match &value.kind {
        ExprKind::Tuple(elements) => elements,
        _ => std::slice::from_ref(value),
    };
    candidates.iter().filter_map(|candidate| match &candidate.kind {
        ExprKind::Object(properties) => Some((properties.as_slice(), candidate.span)),
        _ => None,
    })
}

fn body(properties: &[ObjectItem], span: Span) -> Body {
    let (mut items, mut damaged) = (Vec::new(), false);
    for property in properties {
        match property_name(property) {
            Some(name) if name.name == "//" => {}
            Some(name) => {
                let (value, span) = (property.value.clone(), property.key.span.to(property.value.span));
                items.push(Item::Attribute(Arc::new(Attribute { name, value, span })));
            }
            None => damaged = true,
        }
    }
    Body { items: items.into(), span, damaged }
}

/// A property's name, whose span leaves out the quotes.
fn property_name(property: &ObjectItem) -> Option<Ident> {
    let (name, span) = (property.key.as_str()?.clone(), property.key.span);
    // A name that is being typed may lack a quote.
    let quote = u32::from(span.range().len() >= name.len() + 2);
    Some(Ident { name, span: Span::new(span.file, span.start + quote, span.end - quote) })
}
