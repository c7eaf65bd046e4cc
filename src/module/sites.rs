//! Walks a file's attributes, telling how the language reads each one.

use super::iterators_in_scope;
use crate::schema::{BlockSchema, Usage};
use crate::syntax::{Attribute, Block, Body, Ident, Item};

/// An attribute in its surroundings.
pub struct Site<'a, 'walk> {
    pub attribute: &'a Attribute,
    pub usage: Usage,
    /// The value is read before anything is evaluated.
    pub is_constant: bool,
    /// The enclosing blocks, outermost first.
    pub blocks: &'walk [&'a Block],
    /// The iterators of the enclosing `dynamic` blocks that are in scope, innermost last.
    pub iterators: &'walk [Ident],
}

/// Visits each attribute. `schema` describes `body` as far as the language does; providers' arguments are all plain
/// values.
pub fn for_each_site<'a>(body: &'a Body, schema: Option<&BlockSchema>, visit: &mut impl FnMut(Site<'a, '_>)) {
    SiteWalk { blocks: Vec::new(), visit }.body(body, schema, Usage::Value);
}

/// The name under which a `dynamic` block's content sees its element, where it is declared.
pub fn iterator_of(dynamic: &Block) -> Option<Ident> {
    match dynamic.body.attribute("iterator") {
        Some(iterator) => iterator.value.as_reference().map(|(name, _)| name),
        None => dynamic.labels.first().map(|label| Ident { name: label.name.clone(), span: label.name_span }),
    }
}

struct SiteWalk<'a, 'v, V> {
    blocks: Vec<&'a Block>,
    visit: &'v mut V,
}

impl<'a, V: FnMut(Site<'a, '_>)> SiteWalk<'a, '_, V> {
    fn body(&mut self, body: &'a Body, schema: Option<&BlockSchema>, inherited: Usage) {
        for item in &body.items {
            match item {
                Item::Attribute(attribute) => {
                    let described = schema.and_then(|schema| schema.attributes.get(&attribute.name.name));
                    let usage = described.map(|described| described.usage).filter(|_| inherited == Usage::Value);
                    self.attribute(attribute, usage.unwrap_or(inherited), described.is_some_and(|it| it.constant));
                }
                Item::Block(block) => {
                    self.blocks.push(block);
                    self.block(block, schema, inherited);
                    self.blocks.pop();
                }
            }
        }
    }

    fn block(&mut self, block: &'a Block, parent: Option<&BlockSchema>, inherited: Usage) {
        let kind = &block.kind.name;
        if kind == "dynamic" && self.blocks.len() > 1 {
            return self.dynamic(block, inherited);
        }
        let nested = parent.and_then(|parent| parent.blocks.get(kind));
        let schema = nested.map(|nested| nested.body_for(block));
        // `encryption` has names of its own in scope, and an unknown block belongs to no language that we know.
        let is_encryption = kind == "encryption" && self.blocks[0].kind.name == "terraform";
        let is_foreign = nested.is_none() && parent.is_some_and(|parent| !parent.open);
        self.body(&block.body, schema, if is_encryption || is_foreign { Usage::Unchecked } else { inherited });
    }

    fn dynamic(&mut self, block: &'a Block, usage: Usage) {
        for item in &block.body.items {
            match item {
                Item::Attribute(attribute) if attribute.name.name == "iterator" => {
                    self.attribute(attribute, Usage::Keyword, false);
                }
                Item::Attribute(attribute) => self.attribute(attribute, usage, false),
                Item::Block(content) => {
                    self.blocks.push(content);
                    self.body(&content.body, None, usage);
                    self.blocks.pop();
                }
            }
        }
    }

    fn attribute(&mut self, attribute: &'a Attribute, usage: Usage, is_constant: bool) {
        let iterators = iterators_in_scope(self.blocks.iter().copied(), attribute);
        (self.visit)(Site { attribute, usage, is_constant, blocks: &self.blocks, iterators: &iterators });
    }
}
