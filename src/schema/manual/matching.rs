//! Lays a page over a type's schema: finds each block's section, and each member's entry.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::{Arc, PoisonError};

use rustc_hash::FxHashMap;

use super::entry::Entry;
use super::page::{ManualPage, Section, TOP};
use crate::schema::{BlockSchema, Facts, NestedBlock};
use crate::syntax::Name;
use crate::value::Type;

/// A section that nothing else links to a block must list this many of its members.
const MIN_SHARED_WITHOUT_EVIDENCE: usize = 3;
/// Its entries and the block's members must also be this much alike.
const MIN_PERCENT_WITHOUT_EVIDENCE: usize = 70;

impl ManualPage {
    /// A copy of the schema in which each member that has no description has the page's.
    pub fn describe(&self, schema: &Arc<BlockSchema>) -> Arc<BlockSchema> {
        let mut last = self.described.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some([_, described]) = last.as_ref().filter(|[plain, _]| Arc::ptr_eq(plain, schema)) {
            return described.clone();
        }
        let mut described = Matcher::new(self, schema).block(schema, vec![TOP]);
        fill(&mut Arc::make_mut(&mut described).description, self.summary.clone());
        *last = Some([schema.clone(), described.clone()]);
        described
    }
}

/// What says that a section is about a block, from the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    None,
    /// The section's title has the block's name among other words, or the block's entry names the section.
    Mentioned,
    Named,
    Linked,
    /// The section is made of the bullets below the block's entry.
    Nested,
}

impl Section {
    fn evidence_for(&self, position: usize, block: &str, entry: Option<&Entry>) -> Evidence {
        let is_in_title = || format!("_{}_", self.title).contains(&format!("_{block}_"));
        let names_it = |entry: &Entry| self.names.first().is_some_and(|name| entry.text.contains(&format!("`{name}`")));
        if entry.is_some_and(|entry| entry.own_section == Some(position)) {
            Evidence::Nested
        } else if entry.is_some_and(|entry| entry.links.iter().any(|link| self.anchors.contains(link))) {
            Evidence::Linked
        } else if self.title == block || self.names.iter().any(|name| name == block) {
            Evidence::Named
        } else if is_in_title() || entry.is_some_and(names_it) {
            Evidence::Mentioned
        } else {
            Evidence::None
        }
    }
}

/// How well the section at a position fits a block.
struct Fit {
    position: usize,
    evidence: Evidence,
    percent_alike: usize,
}

struct Matcher<'p> {
    sections: &'p [Section],
    /// The entries with each name, and the positions of their sections.
    by_name: FxHashMap<&'p str, Vec<(usize, &'p Entry)>>,
    top: &'p BlockSchema,
    /// The blocks of a recursive type are shared, and there are too many paths to follow each.
    done: FxHashMap<(*const BlockSchema, Vec<usize>), Arc<BlockSchema>>,
}

impl<'p> Matcher<'p> {
    fn new(page: &'p ManualPage, top: &'p BlockSchema) -> Self {
        let mut by_name: FxHashMap<&str, Vec<_>> = FxHashMap::default();
        for (position, section) in page.sections.iter().enumerate() {
            for entry in &section.entries {
                by_name.entry(&entry.name).or_default().push((position, entry));
            }
        }
        Self { sections: &page.sections, by_name, top, done: FxHashMap::default() }
    }

    fn block(&mut self, plain: &Arc<BlockSchema>, sections: Vec<usize>) -> Arc<BlockSchema> {
        let key = (Arc::as_ptr(plain), sections);
        if let Some(done) = self.done.get(&key) {
            return done.clone();
        }
        let (mut block, sections) = (BlockSchema::clone(plain), &key.1);
        for (name, attribute) in &mut block.attributes {
            let entry = self.entry(sections, name);
            let has_members = attribute.nested.is_some() || fields_of(&attribute.ty).is_some();
            add_text(&mut attribute.description, &mut attribute.facts, text_of(entry, has_members));
            match &mut attribute.nested {
                Some(nested) => self.nested(nested, name, entry, sections),
                None => self.fields(&attribute.ty, &mut attribute.facts, name, entry, sections),
            }
        }
        for (name, nested) in &mut block.blocks {
            let entry = self.entry(sections, name);
            self.nested(nested, name, entry, sections);
            add_text(&mut Arc::make_mut(&mut nested.block).description, &mut nested.facts, text_of(entry, true));
        }
        self.done.entry(key).or_insert(Arc::new(block)).clone()
    }

    fn nested(&mut self, nested: &mut NestedBlock, name: &str, entry: Option<&Entry>, outer: &[usize]) {
        let members = Vec::from_iter(nested.block.attributes.keys().chain(nested.block.blocks.keys()));
        let sections = self.sections_of(name, entry, &members, outer);
        nested.block = self.block(&nested.block, sections);
    }

    /// The fields of an object have no schemas of their own, so their texts go into the attribute's facts.
    fn fields(&self, ty: &Type, facts: &mut Option<Arc<Facts>>, name: &str, entry: Option<&Entry>, outer: &[usize]) {
        let Some(fields) = fields_of(ty) else { return };
        let sections = self.sections_of(name, entry, &Vec::from_iter(fields.iter().map(|(name, _)| *name)), outer);
        let facts = Arc::make_mut(facts.get_or_insert_default());
        for (name, ty) in fields {
            let (entry, mut own) = (self.entry(&sections, name), facts.fields.remove(name));
            if let Some(text) = text_of(entry, fields_of(ty).is_some()) {
                append_documentation(Arc::make_mut(own.get_or_insert_default()), &text);
            }
            self.fields(ty, &mut own, name, entry, &sections);
            facts.fields.extend(own.map(|own| (name.clone(), own)));
        }
    }

    /// The best section, and then the others that name the block: its attributes are often listed apart.
    fn sections_of(&self, block: &str, entry: Option<&Entry>, members: &[&Name], outer: &[usize]) -> Vec<usize> {
        let mut shared: FxHashMap<usize, usize> = FxHashMap::default();
        for entries in members.iter().filter_map(|member| self.by_name.get(member.as_str())) {
            for position in BTreeSet::from_iter(entries.iter().map(|(position, _)| *position)) {
                *shared.entry(position).or_default() += 1;
            }
        }
        let outer = outer.first().copied().unwrap_or(TOP);
        let mut ranked = Vec::new();
        for (position, shared) in shared.into_iter().filter(|(position, _)| *position != TOP) {
            let section = &self.sections[position];
            let evidence = section.evidence_for(position, block, entry);
            let percent_alike = 200 * shared / (section.entries.len() + members.len());
            let is_alike = shared >= MIN_SHARED_WITHOUT_EVIDENCE && percent_alike >= MIN_PERCENT_WITHOUT_EVIDENCE;
            if evidence > Evidence::None || is_alike {
                ranked.push(Fit { position, evidence, percent_alike });
            }
        }
        // Of sections that fit equally, the first after the outer block's is the likeliest.
        ranked.sort_unstable_by_key(|fit| {
            (Reverse((fit.evidence, fit.percent_alike)), fit.position <= outer, fit.position)
        });
        let others = ranked.iter().skip(1).filter(|fit| fit.evidence >= Evidence::Named);
        ranked.first().into_iter().chain(others).map(|fit| fit.position).collect()
    }

    /// Outside its block's sections, a name counts only if the page says one thing of it.
    fn entry(&self, sections: &[usize], name: &str) -> Option<&'p Entry> {
        let entries = self.by_name.get(name)?;
        let listed = sections.iter().find_map(|section| entries.iter().find(|(position, _)| position == section));
        if let Some((_, entry)) = listed {
            return Some(entry);
        }
        let is_top_member = self.top.attributes.contains_key(name) || self.top.blocks.contains_key(name);
        let mut elsewhere = entries.iter().filter(|(position, _)| *position != TOP || !is_top_member);
        let (_, first) = elsewhere.next()?;
        elsewhere.all(|(_, other)| other.text == first.text).then_some(*first)
    }
}

/// The fields of an object, or of a collection's objects.
fn fields_of(ty: &Type) -> Option<Vec<(&Name, &Type)>> {
    let Type::Object(fields) = ty.element().unwrap_or(ty) else { return None };
    Some(fields.iter().map(|(name, field)| (name, &field.ty)).collect())
}

/// The text of an entry with its bullets. Bullets that are its members are left out, since each has a hover of its own.
pub(super) fn text_of(entry: Option<&Entry>, has_members: bool) -> Option<String> {
    let entry = entry?;
    let bullets = if has_members { "" } else { &entry.bullets };
    Some(format!("{}{bullets}", entry.text).trim().to_owned()).filter(|text| !text.is_empty())
}

/// Our own words come first. The provider's own description is exact, so it stays.
fn add_text(description: &mut Option<String>, facts: &mut Option<Arc<Facts>>, text: Option<String>) {
    match (facts.as_mut().filter(|facts| facts.documentation.is_some()), text) {
        (Some(facts), Some(text)) => append_documentation(Arc::make_mut(facts), &text),
        (_, text) => fill(description, text),
    }
}

fn append_documentation(facts: &mut Facts, text: &str) {
    let own = facts.documentation.take().map(|own| own + "\n\n").unwrap_or_default();
    facts.documentation = Some(own + text);
}

fn fill(description: &mut Option<String>, text: Option<String>) {
    *description = description.take().filter(|own| !own.trim().is_empty()).or(text);
}
