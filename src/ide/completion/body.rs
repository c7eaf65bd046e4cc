//! The arguments and blocks that a body can still take.

use rustc_hash::FxHashMap;

use super::snippet::Stops;
use super::{Completion, CompletionKind, Completions, Rank, Word, sources};
use crate::ide::assists;
use crate::ide::place::{Place, part_schema};
use crate::module::RepeatedBy;
use crate::schema::{AttributeSchema, NestedBlock, language};
use crate::syntax::Name;

pub fn complete(place: &Place, word: &Word) -> Completions {
    let body = BodyCompleter::new(place, word);
    if place.is_among_requirements() {
        return Completions::new(word, sources::requirements(place, word, |name| body.count(name) == 0));
    }
    let mut items = Vec::new();
    let provided = place.shape.provided.as_deref().map(|schema| (schema, Rank::Fitting));
    for (schema, rank) in provided.into_iter().chain(place.shape.language.map(|schema| (schema, Rank::Plain))) {
        let arguments = schema.attributes.iter().filter_map(|(name, schema)| body.argument(name, schema, rank));
        items.extend(arguments.chain(schema.blocks.iter().filter_map(|(kind, nested)| body.block(kind, nested, rank))));
    }
    items.retain(|item| place.may_use(place.since_of(&item.label)));
    items.retain(|item| item.label != "version" || !sources::has_unversioned_source(place));
    if word.ends_line() {
        items.extend(dynamic(place));
        items.extend(assists::snippets(place));
    }
    Completions::new(word, items)
}

/// The blocks that a `dynamic` block can make here.
pub fn generated_blocks(place: &Place) -> Vec<(Name, NestedBlock)> {
    let Some(provided) = place.shape.provided.as_ref().filter(|_| place.shape.takes_dynamic()) else {
        return Vec::new();
    };
    let writable = provided.attributes.iter().filter(|(_, schema)| !schema.is_read_only()).map(|(name, _)| name);
    provided.blocks.keys().chain(writable).filter_map(|kind| Some((kind.clone(), place.shape.block(kind)?))).collect()
}

fn dynamic(place: &Place) -> Option<Completion> {
    if generated_blocks(place).is_empty() {
        return None;
    }
    let snippet = "dynamic \"${1}\" {\n\tfor_each = ${2}\n\n\tcontent {\n\t\t${3}\n\t}\n}";
    let item = Completion::new("dynamic", CompletionKind::Block).detailed("block").writing(snippet.to_owned());
    Some(item.documented(language::dynamic().description.as_deref()))
}

struct BodyCompleter<'b, 'a> {
    place: &'b Place<'a>,
    word: &'b Word<'b>,
    /// How many times each name is written.
    counts: FxHashMap<&'a str, u32>,
}

impl<'b, 'a> BodyCompleter<'b, 'a> {
    fn new(place: &'b Place<'a>, word: &'b Word<'b>) -> Self {
        let items = match place.blocks.last() {
            Some(block) => &block.body.items[..],
            // Only in a value file or a test file does what is written at the top level limit what may follow.
            None if place.shape.provided.is_some() || place.is_in_test() => &place.file.body().items,
            None => &[],
        };
        let mut counts = FxHashMap::default();
        for item in items.iter().filter(|item| item.span().start != word.span.start) {
            *counts.entry(item.effective_name().as_str()).or_default() += 1;
        }
        Self { place, word, counts }
    }

    fn count(&self, name: &str) -> u32 {
        self.counts.get(name).copied().unwrap_or(0)
    }

    fn argument(&self, name: &Name, schema: &AttributeSchema, rank: Rank) -> Option<Completion> {
        let is_assigned = self.word.rest.starts_with('=');
        let is_own_id = matches!(self.place.blocks[..], [block] if part_schema::is_own_id(block, name, schema));
        let is_repeated = self.place.blocks.len() == 1
            && RepeatedBy::of_keyword(name).is_some()
            && RepeatedBy::ALL.iter().any(|by| self.count(by.keyword()) > 0);
        if schema.is_read_only() || is_own_id || is_repeated {
            return None;
        }
        if let Some(nested) = self.place.shape.block(name).filter(|_| !is_assigned) {
            let is_set = self.place.blocks.last().is_some_and(|block| block.body.attribute(name).is_some());
            let nested = NestedBlock { min_items: schema.required.into(), ..nested };
            return self.block(name, &nested, rank).filter(|_| !is_set);
        }
        if self.count(name) > 0 || self.word.rest.starts_with('{') {
            return None;
        }
        let mut item = Completion::described(name, CompletionKind::Argument, schema);
        if !is_assigned {
            item.snippet += &Stops::assignment(schema);
        }
        Some(item.ranked(rank).required_if(schema.required))
    }

    fn block(&self, kind: &Name, nested: &NestedBlock, rank: Rank) -> Option<Completion> {
        let count = self.count(kind);
        let is_full = part_schema::most_blocks(nested).is_some_and(|most| count >= most);
        if kind == "_" || is_full || self.word.rest.starts_with('=') {
            return None;
        }
        let mut item =
            Completion::described(kind, CompletionKind::Block, &part_schema::of_block(nested)).detailed("block");
        if !self.word.rest.starts_with(['{', '"']) {
            item.snippet = Stops::default().block(kind, nested);
        }
        Some(item.ranked(rank).required_if(count < nested.min_items))
    }
}
