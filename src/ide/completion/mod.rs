//! Completion. The item around the cursor is parsed again with a marker in it, and the marker's place says what to offer.

mod addresses;
mod body;
mod destinations;
mod expressions;
mod fields;
mod functions;
mod item;
mod json;
mod keys;
mod labels;
mod meta;
mod ranking;
mod references;
mod registry;
mod rules;
mod scope;
mod snippet;
mod sources;
mod templates;
mod terragrunt;
#[cfg(test)]
mod tests;
mod typing;
mod values;
mod versions;
mod whole_references;
mod word;

use super::place::{Place, Subexpr};
use crate::module::Snapshot;
use crate::syntax::{CURSOR, Item, Span};
pub(super) use fields::names_in;
use item::Rank;
pub use item::{Completion, CompletionKind};
pub use snippet::Stops;
pub use templates::in_template;
use word::Word;

/// A longer list is cut, and the client asks again as the user types.
const MAX_ITEMS: usize = 200;

/// Completes an expression at a marker, in the language of its file.
type InExpression = fn(&Place, &Subexpr, Span) -> Option<Completions>;

pub struct Completions {
    /// What every item replaces. It holds the cursor, and lies on one line.
    pub span: Span,
    /// The items, best first.
    pub items: Vec<Completion>,
    /// Typing more may bring other items.
    pub is_incomplete: bool,
}

pub fn completions(snapshot: &Snapshot, cursor: Span) -> Option<Completions> {
    let file = snapshot.file(cursor.file)?;
    let mut found = match file.is_json() {
        true => json::complete(snapshot, cursor)?,
        false => in_native_syntax(snapshot, &file.tree.item_at_cursor(cursor.start)?, cursor)?,
    };
    // A word that is finished stays as it is when the user presses Enter.
    let typed = file.tree.text.get(found.span.start as usize..cursor.start as usize);
    found.items.sort_by_key(|item| (Some(item.label.as_str()) != typed, item.rank));
    Some(found).filter(|found| found.is_incomplete || !found.items.is_empty())
}

/// Whether the `[` before the cursor opens an index, and not a list.
pub fn follows_index_bracket(snapshot: &Snapshot, cursor: Span) -> bool {
    let before = snapshot.file(cursor.file).and_then(|file| file.tree.text.get(..cursor.start as usize));
    let ends_value = |last: char| last.is_alphanumeric() || "_])".contains(last);
    before.and_then(|before| before.strip_suffix('[')).is_some_and(|value| value.ends_with(ends_value))
}

fn marker_at(cursor: Span) -> Span {
    Span::new(cursor.file, cursor.start, cursor.start + CURSOR.len() as u32)
}

fn in_native_syntax(snapshot: &Snapshot, top: &Item, cursor: Span) -> Option<Completions> {
    let (top_level, in_expression): (Place, InExpression) = match Place::of_rule_file(snapshot, cursor.file) {
        Some(place) => (place, rules::complete),
        None if let Some(place) = Place::of_terragrunt_file(snapshot, cursor.file) => (place, terragrunt::complete),
        None => (Place::of_file(snapshot, cursor.file)?.with_manuals(), expressions::complete),
    };
    complete_in(top_level, top, marker_at(cursor), None, in_expression)
}

/// `top` is the top-level item with the marker. `quoted_name` is the span of the marked name, if it has quotes.
fn complete_in<'a>(
    top_level: Place<'a>,
    top: &'a Item,
    marker: Span,
    quoted_name: Option<Span>,
    in_expression: InExpression,
) -> Option<Completions> {
    let path = std::iter::successors(Some(top), |item| match item {
        Item::Block(block) => block.body.items.iter().find(|inner| inner.span().contains(marker)),
        Item::Attribute(_) => None,
    });
    let (place, item) = top_level.descend(path)?;
    Some(match item {
        _ if item.name().span.contains(marker) => {
            body::complete(&place, &Word::new(&place, marker, quoted_name.unwrap_or(item.name().span))?)
        }
        Item::Block(block) => {
            let index = block.labels.iter().position(|label| label.span.contains(marker))?;
            labels::complete(&place, block, index, &Word::new(&place, marker, block.labels[index].span)?)?
        }
        Item::Attribute(attribute) => in_expression(&place, &place.subexpr(attribute, marker)?, marker)?,
    })
}

impl Completions {
    fn new(word: &Word, items: impl IntoIterator<Item = Completion>) -> Self {
        Self { span: word.span, items: items.into_iter().collect(), is_incomplete: false }
    }

    /// Like [`Self::new`], for a list that can be as long as the module.
    fn limited(word: &Word, items: impl IntoIterator<Item = Completion>) -> Self {
        let mut found = Self::new(word, []);
        found.add_limited(items);
        found
    }

    /// Adds the first items of a list that can be as long as the module.
    fn add_limited(&mut self, items: impl IntoIterator<Item = Completion>) {
        let mut items = items.into_iter();
        self.items.extend(items.by_ref().take(MAX_ITEMS));
        self.is_incomplete |= items.next().is_some();
    }
}
