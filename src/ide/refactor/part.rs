//! The selected part of an argument's value, which an extraction replaces with a reference.

use super::located::LocatedExpr;
use super::{Draft, Refusable, Selection, naming, refuse, text};
use crate::ide::written;
use crate::module::{Symbol, parse_target};
use crate::syntax::{ExprKind, Span, is_identifier};

/// These arguments' names say too little, so a name made from one starts with that of its block.
const VAGUE_NAMES: [&str; 7] = ["count", "for_each", "condition", "error_message", "input", "id", "name"];

pub(super) struct SelectedPart<'a> {
    pub located: LocatedExpr<'a>,
    /// The whole expression, or a reference without its last steps.
    pub span: Span,
}

impl<'a> SelectedPart<'a> {
    pub fn selected(selection: Selection<'a>) -> Option<Self> {
        let located = LocatedExpr::at(selection.snapshot, selection.span).filter(|located| !located.subexpr.is_key)?;
        let span = start_of_reference(&located, selection.span).unwrap_or(located.expr().span);
        Some(Self { located, span })
    }

    pub fn is_whole_value(&self) -> bool {
        self.span == self.located.attribute().value.span
    }

    /// `root` is the first name of the reference that is to stand here.
    pub fn check_replaceable(&self, root: &str) -> Refusable {
        self.located.check_takes_references()?;
        self.located.check_sees([root])?;
        match self.located.module().is_overridden(self.span) {
            true => refuse("an override file replaces this text, so it is never evaluated"),
            false => Ok(()),
        }
    }

    /// Its text, as the value of an argument.
    pub fn value(&self) -> String {
        let (file, expr) = (self.located.place.file, self.located.expr());
        match &expr.kind {
            ExprKind::Parenthesized(inner) if text::comments_in(file, expr.span).next().is_none() => {
                text::standalone(file.tree.slice(inner.span))
            }
            _ => text::standalone(file.tree.slice(self.span)),
        }
    }

    pub fn replace_with(&self, draft: &mut Draft, symbol: &Symbol) {
        let is_key = self.located.subexpr.parent().is_some_and(|parent| {
            matches!(&parent.kind, ExprKind::Object(items) if items.iter().any(|item| item.key.span == self.span))
        });
        draft.replace(self.span, if is_key { format!("({symbol})") } else { symbol.to_string() });
    }

    /// Names for it, the best first.
    pub fn names(&self) -> Vec<String> {
        let owner = self.located.module().declaration_around(self.span).map(|owner| &owner.symbol);
        let own = self.own_name().unwrap_or(&self.located.attribute().name.name);
        let names = match owner {
            Some(Symbol::Output(name)) if own == "value" => vec![name.to_string()],
            Some(Symbol::Local(name)) if own == name => vec![format!("{name}_part")],
            Some(owner) if VAGUE_NAMES.contains(&own) => vec![format!("{}_{own}", naming::short(owner))],
            Some(owner) => vec![own.to_owned(), format!("{}_{own}", naming::short(owner))],
            None => vec![own.to_owned()],
        };
        // A label in quotes can be any text.
        if names.iter().all(|name| is_identifier(name)) { names } else { vec![own.to_owned()] }
    }

    /// The key of the innermost object that it is a value of.
    fn own_name(&self) -> Option<&'a str> {
        self.located.subexpr.ancestors.iter().rev().find_map(|outer| {
            let ExprKind::Object(items) = &outer.kind else { return None };
            let key = items.iter().find(|item| item.value.span.contains(self.span))?.key.as_str()?;
            is_identifier(key).then_some(key.as_str())
        })
    }
}

/// The selection, if it is a reference up to one of its steps, and the later steps would apply to it in the same way.
fn start_of_reference(located: &LocatedExpr, selection: Span) -> Option<Span> {
    let (root, steps) = located.expr().as_reference().filter(|(root, _)| root.span.start == selection.start)?;
    let taken = &steps[..=steps.iter().position(|step| step.span.end == selection.end)?];
    let is_complete = taken.len() >= parse_target(&root.name, steps).1;
    (is_complete && written::open_splats(taken) == 0).then_some(selection)
}
