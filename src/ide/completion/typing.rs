//! Tells which part of an expression the cursor is in. That is the same in Terraform, in Terragrunt and in rules.

use super::word::{Quotes, Word};
use crate::ide::place::{Place, Subexpr};
use crate::syntax::{Expr, ExprKind, Span, Step};

pub enum Typing<'e> {
    /// The key of an object's item.
    Key,
    /// A string in quotes.
    Text,
    /// A bare name, or the name of a function.
    Start,
    /// The first name of a traversal.
    BeforeDot,
    /// A later name of a traversal. `base` and `steps` are what stands before its dot.
    AfterDot { base: &'e Expr, steps: &'e [Step] },
}

impl<'e> Typing<'e> {
    /// What is being typed at the marker, and the word that a completion replaces.
    pub fn at<'a>(place: &Place<'a>, subexpr: &Subexpr<'e>, marker: Span) -> Option<(Self, Word<'a>)> {
        let expr = subexpr.expr;
        let (typing, marked) = match &expr.kind {
            ExprKind::String(_) if subexpr.is_key => (Self::Key, expr.span),
            ExprKind::String(_) => (Self::Text, expr.span),
            ExprKind::Variable(_) => (Self::Start, expr.span),
            ExprKind::Call(call) => (Self::Start, call.name.span),
            ExprKind::Traversal { base, .. } if base.span.contains(marker) => (Self::BeforeDot, base.span),
            ExprKind::Traversal { base, steps } => {
                let index = steps.iter().position(|step| step.span.contains(marker))?;
                (Self::AfterDot { base, steps: &steps[..index] }, steps[index].as_attribute()?.span)
            }
            _ => return None,
        };
        let word = Word::new(place, marker, marked).filter(|_| marked.contains(marker))?;
        let is_heredoc = matches!(typing, Self::Text) && word.quotes == Quotes::None;
        (!is_heredoc).then_some((typing, word))
    }
}
