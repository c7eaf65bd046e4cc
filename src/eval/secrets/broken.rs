//! Searches text that does not parse. Near a secret it is hidden, unless it plainly belongs to something else.

use rustc_hash::FxHashSet;

use super::body::BodySecrecy;
use super::names::{mentions_secret, suggests_secret};
use super::search::Search;
use crate::syntax::{Expr, ExprKind, Item, Name, Span, TokenKind, is_cut_short, tokens};

impl<'a> Search<'_, 'a> {
    /// Searches the text between two items, which holds any lines that the parser dropped. `names` are those of the
    /// body's items.
    pub fn gap(&mut self, body: &BodySecrecy<'a>, gap: Span, names: &FxHashSet<&str>) {
        let mut start = gap.start;
        for line in self.file.tree.text.get(gap.range()).unwrap_or_default().split_inclusive('\n') {
            let unindented = line.trim_start_matches('\u{feff}').trim_start();
            let (text, text_start) = (unindented.trim_end(), start + (line.len() - unindented.len()) as u32);
            let is_comment = text.starts_with('#') || text.starts_with("//");
            if !text.is_empty() && (self.is_unfinished || !is_comment) {
                self.dropped_line(body, Span::new(gap.file, text_start, text_start + text.len() as u32), names);
            }
            start += line.len() as u32;
        }
    }

    fn dropped_line(&mut self, body: &BodySecrecy<'a>, line: Span, names: &FxHashSet<&str>) {
        let text = self.file.tree.slice(line);
        let word = tokens(text).next().filter(|first| first.kind == TokenKind::Identifier);
        let (name, rest) = text.split_at(word.map_or(0, |word| word.end as usize));
        let name = Name::from(name);
        let is_assigned = rest.trim_start().starts_with(['=', ':']);
        let is_likely_name = is_assigned && (names.contains(name.as_str()) || suggests_secret(&name));
        let is_name = body.lists(&name) || (is_likely_name && !self.is_unfinished);
        let rest = Span { start: line.end - rest.trim_start_matches([' ', '\t', '=', ':']).len() as u32, ..line };
        let is_hidden = match is_name {
            _ if self.is_unfinished => true,
            true => self.hidden_in(body, &name).is_any() || self.may_have_swallowed_secret(rest),
            false => self.is_near_secrets(),
        };
        if is_hidden {
            self.hidden.push(if is_name { rest } else { line });
            self.is_unfinished = true;
        }
    }

    /// Whether an item is what the parser made of a piece of a secret, such as a line of Base64 that ends in `=`.
    pub fn is_fragment(&self, body: &BodySecrecy<'a>, item: &Item) -> bool {
        let is_closed = body.is_closed() || body.is_secret;
        let is_suspect = match item {
            _ if self.is_unfinished && is_closed => true,
            Item::Attribute(attribute) if self.is_unfinished => !self.ends_clearly(&attribute.value),
            Item::Attribute(attribute) => {
                attribute.value.span.range().is_empty() && is_closed && self.is_near_secrets()
            }
            Item::Block(block) => {
                let header = Span { end: block.body.span.start + 1, ..block.span };
                (is_closed || self.is_unfinished) && self.file.tree.has_error_in(header) && self.is_near_secrets()
            }
        };
        is_suspect && !body.lists(&item.name().name)
    }

    /// Whether a value is neither broken nor a string that lacks its quotes.
    pub fn ends_clearly(&self, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Unparsed(_) | ExprKind::Variable(_) | ExprKind::Binary(..) | ExprKind::Unary(..) => false,
            ExprKind::Traversal { .. } => self.named_by(value).is_some(),
            _ => true,
        }
    }

    /// Whether broken text that starts as a harmless value may go on into a secret.
    pub fn may_have_swallowed_secret(&self, broken: Span) -> bool {
        let text = self.file.tree.slice(broken);
        mentions_secret(text) || (text.contains(['=', ':', '\n']) && self.is_near_secrets())
    }

    /// Hides any words between a block's labels and its body.
    pub fn rest_of_header(&mut self, rest: Span) {
        if self.file.tree.text.get(rest.range()).is_some_and(|text| text.contains(char::is_alphanumeric)) {
            self.hidden.push(rest);
        }
    }

    /// A JSON file is read up to the property that holds its first error. Of the rest, only the structure is shown.
    pub fn unread_json(&mut self) {
        let tree = &self.file.tree;
        let whole = tree.body.attributes().filter(|property| !is_cut_short(&property.value));
        let mut start = whole.last().map_or(0, |property| property.span.end);
        for word in tree.text[start as usize..].split(['{', '}', '[', ']', '"', ',', ':', ' ', '\t', '\n']) {
            self.hidden.push(Span::new(tree.file, start, start + word.len() as u32));
            start += word.len() as u32 + 1;
        }
    }
}
