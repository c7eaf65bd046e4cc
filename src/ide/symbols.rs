//! The outline of a file, and the search for declarations by name. Neither shows a value.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::module::{Declaration, Module, SourceFile, Symbol};
use crate::schema::TypeKind;
use crate::syntax::{Block, Body, Expr, ExprKind, Item, Span, quote};

/// Clients decode the outline by recursion.
const MAX_DEPTH: usize = 24;
const MAX_MATCHES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SymbolKind {
    Variable,
    Local,
    Output,
    Resource,
    DataSource,
    Module,
    Provider,
    Block,
    Argument,
    Key,
}

pub struct OutlineEntry {
    pub name: String,
    pub kind: SymbolKind,
    pub span: Span,
    /// Within `span`.
    pub name_span: Span,
    pub children: Vec<OutlineEntry>,
}

impl SymbolKind {
    pub fn of(symbol: &Symbol) -> Self {
        match symbol {
            Symbol::Variable(_) => Self::Variable,
            Symbol::Local(_) => Self::Local,
            Symbol::Output(_) => Self::Output,
            Symbol::Resource { kind: TypeKind::Data, .. } => Self::DataSource,
            Symbol::Resource { .. } => Self::Resource,
            Symbol::Call(_) => Self::Module,
            Symbol::Provider { .. } => Self::Provider,
            Symbol::Check(_) => Self::Block,
        }
    }
}

pub fn outline(file: &SourceFile) -> Vec<OutlineEntry> {
    entries(file.body(), SymbolKind::Argument, 0)
}

fn entries(body: &Body, attribute_kind: SymbolKind, depth: usize) -> Vec<OutlineEntry> {
    let entry = |item: &Item| match item {
        Item::Block(block) => block_entry(block, depth),
        Item::Attribute(attribute) => OutlineEntry {
            name: attribute.name.name.to_string(),
            kind: attribute_kind,
            span: attribute.span,
            name_span: attribute.name.span,
            children: keys(&attribute.value, depth + 1),
        },
    };
    body.items.iter().filter(|_| depth < MAX_DEPTH).map(entry).filter(is_named).collect()
}

fn block_entry(block: &Block, depth: usize) -> OutlineEntry {
    let words = [block.kind.name.to_string()].into_iter().chain(block.labels.iter().map(|label| quote(&label.name)));
    let symbol = Symbol::declared_by(block).filter(|_| depth == 0);
    let attribute_kind = if block.kind.name == "locals" { SymbolKind::Local } else { SymbolKind::Argument };
    let name_span = block.labels.last().map_or(block.kind.span, |label| label.name_span);
    OutlineEntry {
        name: words.collect::<Vec<_>>().join(" "),
        kind: symbol.as_ref().map_or(SymbolKind::Block, SymbolKind::of),
        span: block.span,
        // The blocks of a JSON array share a header that lies outside them.
        name_span: if block.span.contains(name_span) { name_span } else { block.span },
        children: entries(&block.body, attribute_kind, depth + 1),
    }
}

fn keys(value: &Expr, depth: usize) -> Vec<OutlineEntry> {
    let ExprKind::Object(items) = &value.kind else { return Vec::new() };
    let entries = items.iter().filter(|_| depth < MAX_DEPTH).filter_map(|item| {
        let (span, children) = (item.key.span.to(item.value.span), keys(&item.value, depth + 1));
        Some(OutlineEntry {
            name: item.key.as_str()?.to_string(),
            kind: SymbolKind::Key,
            span,
            name_span: item.key.span,
            children,
        })
    });
    entries.filter(is_named).collect()
}

fn is_named(entry: &OutlineEntry) -> bool {
    !entry.name.trim().is_empty()
}

/// The best matches for a query among the modules seen so far, each in the caller's own form.
pub struct SymbolSearch<T> {
    query: String,
    best: BTreeMap<(Closeness, usize, String, PathBuf), T>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    Equal,
    Prefix,
    Substring,
    Scattered,
}

impl<T> SymbolSearch<T> {
    pub fn new(query: &str) -> Self {
        // So that a header, as in `aws_vpc "main"`, finds its address.
        Self { query: query.trim().replace('"', "").replace(' ', ".").to_lowercase(), best: BTreeMap::new() }
    }

    pub fn add(&mut self, module: &Module, convert: impl Fn(&Declaration) -> Option<T>) {
        for declaration in &module.declarations {
            let address = declaration.symbol.to_string();
            let Some(closeness) = self.closeness(declaration, &address.to_lowercase()) else { continue };
            let rank = (closeness, address.len(), address, module.directory.clone());
            if self.best.len() < MAX_MATCHES || self.best.last_key_value().is_some_and(|(worst, _)| rank < *worst) {
                self.best.extend(convert(declaration).map(|converted| (rank, converted)));
                if self.best.len() > MAX_MATCHES {
                    self.best.pop_last();
                }
            }
        }
    }

    /// The best first.
    pub fn finish(self) -> Vec<T> {
        self.best.into_values().collect()
    }

    fn closeness(&self, declaration: &Declaration, address: &str) -> Option<Closeness> {
        let (query, name) = (self.query.as_str(), declaration.symbol.name().to_lowercase());
        let keyword = declaration.block().map_or("locals", |block| &block.kind.name);
        let mut letters = keyword.chars().chain(['.']).chain(address.chars());
        match [name.as_str(), address] {
            names if names.contains(&query) => Some(Closeness::Equal),
            names if names.iter().any(|name| name.starts_with(query)) => Some(Closeness::Prefix),
            _ if address.contains(query) => Some(Closeness::Substring),
            _ => query.chars().all(|wanted| letters.any(|letter| letter == wanted)).then_some(Closeness::Scattered),
        }
    }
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

    fn search(text: &str, query: &str) -> Vec<String> {
        let mut search = SymbolSearch::new(query);
        search.add(&Fixture::new(text).module().module, |declaration| Some(declaration.symbol.to_string()));
        search.finish()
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
        .assert_eq(&draw(&outline(&Fixture::new(text).files[0]), ""));
    }

    #[test]
    fn ranks_matches_and_keeps_the_best() {
        let text =
            "variable \"vpc_id\" {}\nresource \"aws_vpc\" \"main\" {}\noutput \"vpc\" {}\nvariable \"public\" {}";
        assert_eq!(search(text, "VPC"), ["output.vpc", "var.vpc_id", "aws_vpc.main", "var.public"]);
        assert_eq!(search(text, "resource \"aws_vpc\" \"main\""), ["aws_vpc.main"]);
        let many: String = (0..1000).rev().map(|index| format!("variable \"a{index}\" {{}}\n")).collect();
        let found = search(&many, "");
        assert_eq!((found.len(), &*found[0]), (MAX_MATCHES, "var.a0"));
    }
}
