//! Gives a release that cannot be probed the facts of the releases around it.

use std::sync::Arc;

use crate::schema::{Allowed, BlockSchema, Facts, NestedBlock, ProviderDescription, Relation};
use crate::syntax::Name;

impl ProviderDescription {
    /// A fact is taken if there are several neighbours and all have it, as an earlier and a later release may. Any
    /// other list of values is taken as open, so it completes and never reports.
    pub fn borrow_facts(&mut self, neighbours: &[ProviderDescription]) {
        for (key, block) in &mut self.types {
            let namesakes: Vec<_> = neighbours.iter().map(|neighbour| neighbour.types.get(key)).collect();
            borrow_for_block(block, &namesakes);
            block.relations = common_relations(block, &namesakes);
        }
    }
}

/// The relations that several namesakes all have, among members that `block` has too.
fn common_relations(block: &BlockSchema, namesakes: &[Option<&BlockSchema>]) -> Vec<Relation> {
    let [Some(first), _, ..] = namesakes else { return Vec::new() };
    let mut relations = first.relations.clone();
    relations.retain(|relation| namesakes.iter().all(|it| it.is_some_and(|it| it.relations.contains(relation))));
    relations.retain(|relation| relation.others.iter().chain([&relation.subject]).all(|path| has_path(block, path)));
    relations
}

fn borrow_for_block(block: &mut BlockSchema, namesakes: &[Option<&BlockSchema>]) {
    if namesakes.iter().all(Option::is_none) {
        return;
    }
    for (name, attribute) in &mut block.attributes {
        let facts = namesakes.iter().copied().map(|namesake| {
            namesake?.attributes.get(name).filter(|namesake| namesake.ty == attribute.ty)?.facts.as_deref()
        });
        let facts = common_facts(&facts.collect::<Vec<_>>());
        attribute.facts = (facts != Facts::default()).then(|| Arc::new(facts));
    }
    let nested_attributes = block.attributes.iter_mut().filter_map(|(name, it)| Some((name, it.nested.as_mut()?)));
    for (name, nested) in nested_attributes.chain(&mut block.blocks) {
        let inner: Vec<_> = namesakes.iter().copied().map(|namesake| Some(&*child(namesake?, name)?.block)).collect();
        borrow_for_block(Arc::make_mut(&mut nested.block), &inner);
    }
}

fn child<'b>(block: &'b BlockSchema, name: &str) -> Option<&'b NestedBlock> {
    block.blocks.get(name).or_else(|| block.attributes.get(name)?.nested.as_ref())
}

fn has_path(block: &BlockSchema, path: &str) -> bool {
    match path.split_once('.') {
        Some((name, rest)) => child(block, name).is_some_and(|nested| has_path(&nested.block, rest)),
        None => block.attributes.contains_key(path) || block.blocks.contains_key(path),
    }
}

fn common_facts(all: &[Option<&Facts>]) -> Facts {
    let (length, counts_characters) = agreed(all, |facts| (facts.length.clone(), facts.counts_characters));
    Facts {
        allowed: agreed(all, |facts| facts.allowed.clone()).or_else(|| offered(all)),
        range: agreed(all, |facts| facts.range.clone()),
        length,
        counts_characters,
        pattern: agreed(all, |facts| facts.pattern.clone()),
        forbidden: agreed(all, |facts| facts.forbidden.clone()),
        items: agreed(all, |facts| facts.items.clone()),
        keys: agreed(all, |facts| facts.keys.clone()),
        ..Facts::default()
    }
}

/// The fact if several neighbours all have the same one, and else none.
fn agreed<Fact: Default + PartialEq>(all: &[Option<&Facts>], read: impl Fn(&Facts) -> Fact) -> Fact {
    let mut facts = all.iter().map(|facts| facts.map(&read).unwrap_or_default());
    let first = facts.next().unwrap_or_default();
    if all.len() > 1 && facts.all(|other| other == first) { first } else { Fact::default() }
}

/// An open list of the values that any neighbour allows.
fn offered(all: &[Option<&Facts>]) -> Option<Allowed> {
    let mut values: Vec<Name> = Vec::new();
    for value in all.iter().flatten().flat_map(|facts| &facts.allowed).flat_map(|allowed| &allowed.values) {
        if !values.contains(value) {
            values.push(value.clone());
        }
    }
    (!values.is_empty()).then(|| Allowed { values, open: true, ..Allowed::default() })
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use super::*;

    const EARLIER: &str = r#"
  attribute color string optional
    fact allowed {"values":["red"]}
  attribute name string optional
    fact length {"max":8}
  block part list
    attribute size number optional
      fact range {"max":9}
  relation conflicts_with color name
  relation conflicts_with name part.size
  relation required_with name old"#;

    fn anvil(body: &str) -> ProviderDescription {
        ProviderDescription::read_text(&format!("provider acme/acme\nresource acme_anvil{body}")).unwrap()
    }

    fn check(neighbours: &[&str], expected: Expect) {
        let shape = EARLIER.lines().filter(|line| !line.contains("fact ") && !line.contains("relation "));
        let mut description = anvil(&shape.collect::<Vec<_>>().join("\n"));
        description.borrow_facts(&neighbours.iter().map(|body| anvil(body)).collect::<Vec<_>>());
        expected.assert_eq(description.to_text().rsplit_once("\n\n").unwrap().1);
    }

    #[test]
    fn takes_what_the_releases_before_and_after_agree_on() {
        let later = EARLIER.replace("red\"", "blue\"").replace(":8", ":16").replace("color name", "name color");
        check(
            &[EARLIER, &later],
            expect![[r#"
            resource acme_anvil
              attribute color string optional
                fact allowed {"open":true,"values":["red","blue"]}
              attribute name string optional
              block part list
                attribute size number optional
                  fact range {"max":9}
              relation conflicts_with name part.size
        "#]],
        );
    }

    #[test]
    fn one_neighbour_only_offers_its_values() {
        check(
            &[EARLIER],
            expect![[r#"
            resource acme_anvil
              attribute color string optional
                fact allowed {"open":true,"values":["red"]}
              attribute name string optional
              block part list
                attribute size number optional
        "#]],
        );
    }
}
