//! A file's blocks, arguments and keys, as a tree.

use super::SymbolKind;
use crate::eval::Secrets;
use crate::module::{FileKind, Snapshot, SourceFile, Symbol};
use crate::syntax::{Block, Body, Expr, ExprKind, Item, Span, quote};

/// Clients decode the outline by recursion, so its depth is limited.
const MAX_DEPTH: usize = 24;
/// The longest name, in characters. A flat outline repeats a name for each of its children.
const NAME_LENGTH: usize = 200;

pub struct OutlineEntry {
    pub name: String,
    pub kind: SymbolKind,
    pub span: Span,
    /// This always lies within `span`.
    pub name_span: Span,
    pub children: Vec<OutlineEntry>,
}

pub fn outline(snapshot: &Snapshot, file: &SourceFile) -> Vec<OutlineEntry> {
    let mut all = entries(file.kind, file.body(), SymbolKind::Argument, 0);
    drop_secrets(&mut all, &Secrets::for_editor(snapshot), file);
    all
}

/// The keys of a secret are part of it, and the pieces of a broken one can pass for arguments and blocks.
fn drop_secrets(entries: &mut Vec<OutlineEntry>, secrets: &Secrets, file: &SourceFile) {
    entries.retain(|entry| secrets.overlapping(file, entry.name_span).is_empty());
    entries.iter_mut().for_each(|entry| drop_secrets(&mut entry.children, secrets, file));
}

fn entries(file: FileKind, body: &Body, attribute_kind: SymbolKind, depth: usize) -> Vec<OutlineEntry> {
    let entry = |item: &Item| match item {
        Item::Block(block) => block_entry(file, block, depth),
        Item::Attribute(attribute) => OutlineEntry {
            name: shortened(&attribute.name.name),
            kind: attribute_kind,
            span: attribute.span,
            name_span: attribute.name.span,
            children: keys(&attribute.value, depth + 1),
        },
    };
    body.items.iter().filter(|_| depth < MAX_DEPTH).map(entry).filter(is_named).collect()
}

fn block_entry(file: FileKind, block: &Block, depth: usize) -> OutlineEntry {
    let words = [block.kind.name.to_string()].into_iter().chain(block.labels.iter().map(|label| quote(&label.name)));
    let symbol = Symbol::declared_in(file, block).filter(|_| depth == 0);
    let attribute_kind = if block.kind.name == "locals" { SymbolKind::Local } else { SymbolKind::Argument };
    let name_span = block.labels.last().map_or(block.kind.span, |label| label.name_span);
    OutlineEntry {
        name: shortened(&words.collect::<Vec<_>>().join(" ")),
        kind: symbol.as_ref().map_or(SymbolKind::Block, SymbolKind::of),
        span: block.span,
        // The blocks of a JSON array share a header that lies outside them.
        name_span: if block.span.contains(name_span) { name_span } else { block.span },
        children: entries(file, &block.body, attribute_kind, depth + 1),
    }
}

fn keys(value: &Expr, depth: usize) -> Vec<OutlineEntry> {
    let ExprKind::Object(items) = &value.kind else { return Vec::new() };
    if depth >= MAX_DEPTH {
        return Vec::new();
    }
    let mut entries = Vec::new();
    for item in items {
        let Some(name) = item.key.as_str() else { continue };
        entries.push(OutlineEntry {
            name: shortened(name),
            kind: SymbolKind::Key,
            span: item.key.span.to(item.value.span),
            name_span: item.key.span,
            children: keys(&item.value, depth + 1),
        });
    }
    entries.retain(is_named);
    entries
}

fn shortened(name: &str) -> String {
    name.char_indices().nth(NAME_LENGTH).map_or_else(|| name.to_owned(), |(end, _)| format!("{}…", &name[..end]))
}

fn is_named(entry: &OutlineEntry) -> bool {
    !entry.name.trim().is_empty()
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::module::fixture::Fixture;

    fn draw(entries: &[OutlineEntry], indentation: &str) -> String {
        let line = |entry: &OutlineEntry| {
            format!(
                "{indentation}{} {:?}\n{}",
                entry.name,
                entry.kind,
                draw(&entry.children, &format!("{indentation}  "))
            )
        };
        entries.iter().map(line).collect()
    }

    fn outline_of(text: &str) -> Vec<OutlineEntry> {
        let fixture = Fixture::new(text);
        outline(&fixture.snapshot, &fixture.files[0])
    }

    #[test]
    fn cuts_a_long_name() {
        let entries = outline_of(&format!("{} = 1", "é".repeat(1000)));
        assert_eq!(entries[0].name, "é".repeat(NAME_LENGTH) + "…");
    }

    #[test]
    fn outlines_blocks_arguments_and_keys() {
        let text = "locals { tags = { team = 1, \"\" = 2 } }\ndata \"a\" \"b\" {\n  filter { name = \n";
        expect![[r#"
            locals Block
              tags Local
                team Key
            data "a" "b" DataSource
              filter Block
                name Argument
        "#]]
        .assert_eq(&draw(&outline_of(text), ""));
    }
}
