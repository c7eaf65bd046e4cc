//! One thing to offer.

use std::mem::discriminant;

use super::{Word, snippet};
use crate::ide::markdown::Markdown;
use crate::ide::place::part_schema;
use crate::ide::written;
use crate::module::Declaration;
use crate::schema::AttributeSchema;
use crate::syntax::{Name, TextEdit};
use crate::value::Type;

pub struct Completion {
    pub label: Name,
    pub kind: CompletionKind,
    pub detail: Option<String>,
    pub documentation: Markdown,
    /// The text to write, in LSP's snippet syntax. It is indented with tabs, relative to the line that it starts on.
    pub snippet: String,
    /// An edit elsewhere that is made when the item is picked.
    pub also: Option<TextEdit>,
    /// The offset in the label of the part that the user is typing.
    pub(super) matched_from: usize,
    pub(super) rank: Rank,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Argument,
    Block,
    Type,
    Value,
    Keyword,
    Reference,
    Field,
    Function,
    Module,
    Template,
}

/// The order in which items are listed, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// A reference that scores so high that it is likelier than any literal.
    Favourite,
    /// The item is required, or is one of the allowed values.
    Expected,
    Fitting,
    Plain,
    Unlikely,
    Deprecated,
}

impl Completion {
    /// An item that writes its own label.
    pub(super) fn new(label: impl Into<Name>, kind: CompletionKind) -> Self {
        let label = label.into();
        let (snippet, documentation) = (snippet::escape(&label), Markdown::default());
        Self { label, kind, detail: None, documentation, snippet, also: None, matched_from: 0, rank: Rank::Plain }
    }

    /// An item that makes the word a string of its label.
    pub(super) fn string(word: &Word, label: impl Into<Name>, kind: CompletionKind) -> Self {
        let item = Self::new(label, kind);
        Self { snippet: word.string(&item.label), ..item }
    }

    /// An item that writes several lines. Users' text in `snippet` must be escaped.
    pub fn template(label: &str, documentation: &str, snippet: String) -> Self {
        Self::new(label, CompletionKind::Template).writing(snippet).documented(Some(documentation))
    }

    /// An item with the type, documentation and deprecation of an argument or a field.
    pub(super) fn described(label: &Name, kind: CompletionKind, schema: &AttributeSchema) -> Self {
        let mut item = Self::new(label.clone(), kind).detailed(part_schema::brief(&schema.ty));
        if kind == CompletionKind::Argument
            && schema.facts.as_ref().is_some_and(|it| it.forces_replacement == Some(true))
        {
            item.documentation.text("A change replaces the resource.");
        }
        if let Some(advice) = &schema.deprecation {
            item.documentation.text(format!("Deprecated. {advice}"));
            item.rank = Rank::Deprecated;
        }
        item.documented(part_schema::documentation(schema))
    }

    pub(super) fn writing(self, snippet: String) -> Self {
        Self { snippet, ..self }
    }

    /// Adds the parentheses of a call, unless they follow the word already.
    pub(super) fn called(mut self, word: &Word) -> Self {
        if !word.rest.starts_with('(') {
            self.snippet += "(${1})";
        }
        self
    }

    pub(super) fn detailed(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }

    pub(super) fn documented(mut self, text: Option<&str>) -> Self {
        self.documentation.text(text.unwrap_or_default());
        self
    }

    /// Adds the description and the deprecation of a variable or an output.
    pub(super) fn described_by(self, declared: &Declaration) -> Self {
        let is_described = declared.symbol.is_any_variable() || declared.symbol.is_any_output();
        let text = |name: &str| is_described.then(|| written::text(declared, name)).flatten();
        let rank = if text("deprecated").is_some() { Rank::Deprecated } else { self.rank };
        self.documented(text("description")).ranked(rank)
    }

    /// Sets the rank, except that a deprecated item stays last.
    pub(super) fn ranked(self, rank: Rank) -> Self {
        if self.is_deprecated() { self } else { Self { rank, ..self } }
    }

    pub(super) fn required_if(mut self, is_required: bool) -> Self {
        if !is_required {
            return self;
        }
        self.detail.iter_mut().for_each(|detail| detail.push_str(", required"));
        self.ranked(Rank::Expected)
    }

    pub fn is_deprecated(&self) -> bool {
        self.rank == Rank::Deprecated
    }

    pub fn is_favourite(&self) -> bool {
        self.rank == Rank::Favourite
    }

    /// What an editor should match the typed text against, if not the whole label. Editors put a match at the start
    /// first, and some show no other.
    pub fn filter_text(&self) -> Option<&str> {
        self.label.get(self.matched_from..).filter(|_| self.matched_from > 0)
    }

    /// The text to write for a client without snippets. `line` is the line that it starts on, with its line break.
    pub fn plain_text(&self, line: &str) -> String {
        snippet::to_plain_text(&self.snippet, line)
    }
}

impl Rank {
    /// Ranks a value of type `actual` by how well it fits what is expected.
    pub(super) fn of_fit(actual: &Type, schema: Option<&AttributeSchema>) -> Rank {
        match (actual, schema.map_or(&Type::Any, |schema| &schema.ty)) {
            (Type::Any, _) | (_, Type::Any) => Rank::Plain,
            (Type::List(actual) | Type::Set(actual), Type::List(expected) | Type::Set(expected))
            | (Type::Map(actual), Type::Map(expected)) => {
                let is_alike = discriminant(&**actual) == discriminant(&**expected);
                if is_alike || **expected == Type::Any { Rank::Fitting } else { Rank::Plain }
            }
            (Type::Tuple(_), Type::List(_) | Type::Set(_)) | (Type::Object(_), Type::Map(_)) => Rank::Fitting,
            (actual, expected) if discriminant(actual) == discriminant(expected) => Rank::Fitting,
            // An object may hold something that fits.
            (Type::Object(_), _) => Rank::Plain,
            _ => Rank::Unlikely,
        }
    }
}
