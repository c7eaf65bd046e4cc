//! Rewrites every span in a piece of tree.

use std::sync::Arc;

use super::{Attribute, Block, Body, Expr, ExprKind, ForClause, Item, Span, StepKind, TemplatePart};

impl Item {
    /// A copy with each span passed through `map`.
    pub(super) fn relocated(&self, map: &impl Fn(Span) -> Span) -> Item {
        match self {
            Item::Attribute(attribute) => {
                let mut attribute = Attribute::clone(attribute);
                attribute.span = map(attribute.span);
                attribute.name.span = map(attribute.name.span);
                attribute.value.relocate(map);
                Item::Attribute(Arc::new(attribute))
            }
            Item::Block(block) => {
                let items = block.body.items.iter().map(|item| item.relocated(map)).collect();
                let body = Body { items, span: map(block.body.span), damaged: block.body.damaged };
                let (mut kind, mut labels) = (block.kind.clone(), block.labels.clone());
                kind.span = map(kind.span);
                for label in &mut labels {
                    (label.span, label.name_span) = (map(label.span), map(label.name_span));
                }
                Item::Block(Arc::new(Block { kind, labels, body, span: map(block.span) }))
            }
        }
    }
}

impl Expr {
    pub(super) fn relocate(&mut self, map: &impl Fn(Span) -> Span) {
        self.span = map(self.span);
        match &mut self.kind {
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) | ExprKind::Variable(_) => {}
            ExprKind::Template(parts) => relocate_template(parts, map),
            ExprKind::Traversal { base, steps } => {
                base.relocate(map);
                for step in steps {
                    step.span = map(step.span);
                    match &mut step.kind {
                        StepKind::Attribute(name) => name.span = map(name.span),
                        StepKind::Index(key) => key.relocate(map),
                        StepKind::LegacyIndex(_) | StepKind::AttributeSplat | StepKind::FullSplat => {}
                    }
                }
            }
            ExprKind::Call(call) => {
                call.name.span = map(call.name.span);
                relocate_all(&mut call.arguments, map);
            }
            ExprKind::Tuple(elements) | ExprKind::Unparsed(elements) => relocate_all(elements, map),
            ExprKind::Object(items) => {
                items.iter_mut().for_each(|item| relocate_all([&mut item.key, &mut item.value], map));
            }
            ExprKind::For(each) => {
                relocate_clause(&mut each.clause, map);
                relocate_all(each.key.iter_mut().chain([&mut each.value]).chain(&mut each.condition), map);
            }
            ExprKind::Conditional(choice) => {
                relocate_all([&mut choice.condition, &mut choice.if_true, &mut choice.if_false], map);
            }
            ExprKind::Unary(_, operand) | ExprKind::Parenthesized(operand) => operand.relocate(map),
            ExprKind::Binary(_, left, right) => relocate_all([&mut **left, &mut **right], map),
        }
    }
}

fn relocate_all<'a>(expressions: impl IntoIterator<Item = &'a mut Expr>, map: &impl Fn(Span) -> Span) {
    expressions.into_iter().for_each(|expr| expr.relocate(map));
}

fn relocate_template(parts: &mut [TemplatePart], map: &impl Fn(Span) -> Span) {
    for part in parts {
        match part {
            TemplatePart::Literal(_) => {}
            TemplatePart::Interpolation(expr) => expr.relocate(map),
            TemplatePart::If { condition, if_true, if_false } => {
                condition.relocate(map);
                relocate_template(if_true, map);
                relocate_template(if_false, map);
            }
            TemplatePart::For { clause, body, span } => {
                *span = map(*span);
                relocate_clause(clause, map);
                relocate_template(body, map);
            }
        }
    }
}

fn relocate_clause(clause: &mut ForClause, map: &impl Fn(Span) -> Span) {
    for variable in clause.key_variable.iter_mut().chain([&mut clause.value_variable]) {
        variable.span = map(variable.span);
    }
    clause.collection.relocate(map);
}
