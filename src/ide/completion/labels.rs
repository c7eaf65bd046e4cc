//! A block's labels: types, providers, backends, provisioners and the kinds of `dynamic` block.

use std::sync::Arc;

use super::snippet::{self, Stops};
use super::word::Quotes;
use super::{Completion, CompletionKind, Completions, MAX_ITEMS, Rank, Word, body};
use crate::ide::place::{Place, part_schema};
use crate::module::{ProviderName, Symbol, mocked_kind};
use crate::rules::edits::indented;
use crate::schema::{BlockSchema, Constraints, Provider, TypeKind, bundles};
use crate::syntax::{Block, CURSOR, Name, TextEdit};

/// How many types of a list are decoded, for their required arguments.
const MAX_DECODED: usize = 20;

pub fn complete(place: &Place, block: &Block, index: usize, word: &Word) -> Option<Completions> {
    if index > 0 {
        return None;
    }
    let kind = block.kind.name.as_str();
    let header = Header::new(place, block, word);
    let mut found = Completions::new(word, []);
    // An item that writes the body replaces the closing quote too, since the body goes after it.
    found.span.end += u32::from(header.lacks_body && word.quotes == Quotes::Both);
    if kind == "dynamic" {
        dynamic_kinds(&header, &mut found);
        return Some(found);
    }
    let nested = place.shape.language?.blocks.get(kind)?;
    match (kind, Symbol::type_kind(kind).or_else(|| mocked_kind(block))) {
        (_, Some(kind)) => types(&header, kind, &mut found),
        ("provider" | "mock_provider" | "provider_meta", _) => provider_names(&header, &mut found),
        _ => {
            for (label, body) in &nested.bodies_by_label {
                let item = Completion::new(label.clone(), CompletionKind::Type).documented(body.description.as_deref());
                found.items.push(header.write(item, |stops| stops.required(body)));
            }
        }
    }
    found.items.retain(|item| place.may_use(place.since_of_label(kind, &item.label)));
    Some(found)
}

fn dynamic_kinds(header: &Header, found: &mut Completions) {
    for (kind, nested) in body::generated_blocks(header.place) {
        let item =
            Completion::described(&kind, CompletionKind::Block, &part_schema::of_block(&nested)).detailed("block");
        found.items.push(header.write(item, |stops| {
            let (collection, lines) = (stops.stop("[]"), stops.required(&nested.block));
            format!("for_each = {collection}\n\ncontent {}", stops.braces(&lines))
        }));
    }
}

fn provider_names(header: &Header, found: &mut Completions) {
    let takes_configuration =
        header.block.kind.name == "provider" && header.takes_lines() && !header.place.file.kind.is_of_stack();
    for (name, provider, rank) in providers(header.place) {
        let item = Completion::new(name, CompletionKind::Module).detailed(provider.address.to_string());
        let is_wanted = takes_configuration && header.word.matches(&[&item.label]);
        let schema = if is_wanted { provider.configuration() } else { None };
        found.items.push(header.write(item.ranked(rank), |stops| required(stops, schema.map(|schema| schema.block))));
    }
}

/// Lists the module's providers by local name, and then the bundled ones that it does not use yet.
pub fn providers(place: &Place) -> Vec<(Name, Arc<Provider>, Rank)> {
    let own = &place.linked.providers;
    let mut all = Vec::new();
    for (name, provider) in own {
        // A name that is only implied and has no schema is most likely the half-typed word itself.
        if provider.schema.is_some() || place.linked.module.requirements.contains_key(name) {
            all.push((name.clone(), provider.clone(), Rank::Fitting));
        }
    }
    for bundle in bundles::all() {
        let address = &bundle.address;
        let is_used = own.iter().any(|(name, provider)| provider.address == *address || *name == address.name);
        if !is_used {
            let provider = Provider::resolve(address.clone(), &Constraints::default(), None, None);
            all.push((address.name.clone(), Arc::new(provider), Rank::Plain));
        }
    }
    all
}

fn types(header: &Header, kind: TypeKind, found: &mut Completions) {
    let (word, providers) = (header.word, providers(header.place));
    for (_, provider, _) in providers.iter().filter(|(_, provider, _)| provider.schema.is_none()) {
        types_in_manual(header, provider, kind, found);
    }
    let matching = |matches: &dyn Fn(&Name) -> bool| -> Vec<(&Name, &Provider)> {
        let names = providers.iter().flat_map(|(_, provider, _)| {
            provider.schema.iter().flat_map(|schema| schema.names(kind)).map(|name| (name, &**provider))
        });
        names.filter(|(name, _)| matches(name)).take(MAX_ITEMS + 1).collect()
    };
    // A looser match is tried only if the stricter one finds nothing.
    let mut names = matching(&|name| name.starts_with(word.typed));
    if names.is_empty() && found.items.is_empty() {
        names = matching(&|name| name.contains(word.typed));
    }
    if names.is_empty() && found.items.is_empty() {
        names = matching(&|name| word.matches(&[name]));
    }
    let decoded = if names.len() <= MAX_ITEMS { MAX_DECODED } else { 0 };
    found.add_limited(names.into_iter().enumerate().map(|(position, (name, provider))| {
        let schema = if position < decoded { provider.block(kind, name) } else { None };
        type_item(header, kind, name, provider, schema.map(|schema| schema.block))
    }));
    found.is_incomplete = true;
}

fn type_item(
    header: &Header,
    kind: TypeKind,
    name: &Name,
    provider: &Provider,
    schema: Option<Arc<BlockSchema>>,
) -> Completion {
    let mut item = Completion::new(name.clone(), CompletionKind::Type).detailed(provider.address.to_string());
    if let Some(schema) = &schema {
        let rank = if schema.deprecation.is_some() { Rank::Deprecated } else { Rank::Plain };
        item = item.documented(schema.description.as_deref()).ranked(rank);
    }
    // A mock names a type, but takes none of its arguments.
    let body = schema.filter(|_| mocked_kind(header.block).is_none());
    header.write(item, |stops| match (required(stops, body), kind) {
        (lines, TypeKind::List) => {
            let chosen = format!("provider = {}", ProviderName::implied_by(name).local_name);
            if lines.is_empty() { chosen } else { format!("{chosen}\n\nconfig {}", stops.braces(&lines)) }
        }
        (lines, TypeKind::Action) if !lines.is_empty() => format!("config {}", stops.braces(&lines)),
        (lines, _) => lines,
    })
}

/// Adds the types that the provider's manual lists. They stand in for a schema that is missing.
fn types_in_manual(header: &Header, provider: &Provider, kind: TypeKind, found: &mut Completions) {
    let Place { snapshot, linked, .. } = header.place;
    let Some(pages) = snapshot.published.as_ref().and_then(|it| it.manual_pages(linked, provider)) else { return };
    let matching = pages.types(kind, &provider.address.name).filter(|(name, _)| header.word.matches(&[name]));
    found.add_limited(matching.map(|(name, page)| {
        let item = Completion::new(name, CompletionKind::Type).detailed(provider.address.to_string());
        header.write(item.documented(Some(&page.summary)), |_| String::new())
    }));
}

fn required(stops: &mut Stops, schema: Option<Arc<BlockSchema>>) -> String {
    schema.map(|schema| stops.required(&schema)).unwrap_or_default()
}

/// The header whose first label is being typed.
struct Header<'h, 'a> {
    place: &'h Place<'a>,
    block: &'h Block,
    word: &'h Word<'h>,
    /// Nothing follows the label.
    lacks_body: bool,
    /// The offset after the `{`, if the body has only blank lines.
    blank_body: Option<u32>,
}

impl<'h, 'a> Header<'h, 'a> {
    fn new(place: &'h Place<'a>, block: &'h Block, word: &'h Word<'h>) -> Self {
        // The block was parsed with the marker in its label, which shifts the body.
        let [start, end] =
            [block.body.span.start, block.body.span.end].map(|at| at.saturating_sub(CURSOR.len() as u32));
        let inside = place.file.tree.text.get(start as usize..end as usize).unwrap_or_default();
        let is_blank = !block.body.damaged && inside.contains('\n') && inside.trim().is_empty();
        let lacks_body = word.ends_line() && block.body.items.is_empty();
        Self { place, block, word, lacks_body, blank_body: is_blank.then_some(start) }
    }

    fn takes_lines(&self) -> bool {
        self.lacks_body || self.blank_body.is_some()
    }

    /// Makes the item write its label, and the body's `lines` if the block has none yet.
    fn write(&self, mut item: Completion, lines: impl FnOnce(&mut Stops) -> String) -> Completion {
        let mut stops = Stops::in_module(&self.place.linked.module);
        item.snippet = self.word.string(&item.label);
        if self.lacks_body {
            let quote = if self.word.quotes == Quotes::Both { "\"" } else { "" };
            let has_name = self.place.shape.block(&self.block.kind.name).is_some_and(|it| it.labels.len() > 1);
            let name = has_name.then(|| format!(" \"{}\"", stops.stop("name")));
            let lines = lines(&mut stops);
            item.snippet += &format!("{quote}{} {}", name.unwrap_or_default(), stops.braces(&lines));
        } else if let Some(offset) = self.blank_body {
            let lines = Some(lines(&mut stops)).filter(|lines| !lines.is_empty());
            let line = self.place.file.tree.line_at(self.word.span.start);
            let text = lines.map(|lines| snippet::to_plain_text(&format!("\n{}", indented(&lines, "\t")), line));
            item.also = text.map(|text| TextEdit::insert(self.word.span.file, offset, text));
        }
        item
    }
}
