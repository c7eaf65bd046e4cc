//! An expression inside an argument's value, with the expressions around it and what is expected of it.

use std::ptr;
use std::rc::Rc;
use std::sync::Arc;

use super::{Place, part_schema};
use crate::schema::{AttributeSchema, Usage};
use crate::syntax::{Attribute, BinaryOperator, Expr, ExprKind, Ident, Name, ObjectItem, Span, UnaryOperator};
use crate::value::Type;
use crate::value::functions::{self, Passes};

pub struct Subexpr<'a> {
    pub attribute: &'a Arc<Attribute>,
    /// What the whole argument takes.
    pub argument: Option<Rc<AttributeSchema>>,
    pub usage: Usage,
    /// The expression itself.
    pub expr: &'a Expr,
    /// The expressions around it, outermost first.
    pub ancestors: Vec<&'a Expr>,
    /// The `for` variables in scope, innermost last.
    pub bound: Vec<Ident>,
    /// The schema that the expression should fit. For a key, this is the schema of its object.
    pub expected: Option<AttributeSchema>,
    /// The keys that lead here from the argument, through any lists. It is `None` if the expression only goes into
    /// computing the value.
    pub keys: Option<Vec<Name>>,
    /// The expression is the key of an object's item.
    pub is_key: bool,
    /// The expression is, or goes into, something sensitive.
    pub is_secret: bool,
}

impl<'a> Place<'a> {
    /// The innermost expression around `target`, which lies in the value of `attribute`.
    pub fn subexpr(&self, attribute: &'a Arc<Attribute>, target: Span) -> Option<Subexpr<'a>> {
        let (mut path, mut bound) = (Vec::<&Expr>::new(), Vec::new());
        attribute.value.walk_with_types(&mut |expr, in_scope| {
            // If two neighbours both touch the target, the first is taken.
            let holds = expr.span.contains(target) && path.last().is_none_or(|last| last.span.contains(expr.span));
            if holds {
                path.push(expr);
                bound = in_scope.iter().copied().cloned().collect();
            }
            holds
        });
        let mut subexpr = path.get(1..)?.iter().fold(self.whole(attribute), |subexpr, inner| subexpr.enter(inner));
        subexpr.bound = bound;
        // In a stack, only the keys of `providers` are names. A configuration is a value like any other.
        if subexpr.usage == Usage::Provider && self.file.kind.is_of_stack() && !subexpr.is_key {
            subexpr.usage = Usage::Value;
        }
        Some(subexpr)
    }

    /// The whole value of an argument.
    pub fn whole(&self, attribute: &'a Arc<Attribute>) -> Subexpr<'a> {
        let expected = self.argument(&attribute.name.name);
        Subexpr {
            attribute,
            argument: expected.clone().map(Rc::new),
            usage: expected.as_ref().map_or(Usage::Value, |expected| expected.usage),
            expr: &attribute.value,
            ancestors: Vec::new(),
            bound: Vec::new(),
            is_secret: expected.as_ref().is_some_and(part_schema::is_secret),
            expected,
            keys: Some(Vec::new()),
            is_key: false,
        }
    }
}

impl<'a> Subexpr<'a> {
    pub fn parent(&self) -> Option<&'a Expr> {
        self.ancestors.last().copied()
    }

    /// The elements of the list that it is one of.
    pub fn siblings(&self) -> Option<&'a [Expr]> {
        if let ExprKind::Tuple(elements) = &self.parent()?.kind { Some(elements) } else { None }
    }

    /// Whether the text spells out the value.
    pub fn is_literal(&self) -> bool {
        let mut is_literal = true;
        self.expr.walk(&mut |expr, _| {
            is_literal &= match &expr.kind {
                ExprKind::Call(call) => {
                    functions::lookup(call.function()).is_some_and(|function| function.passes == Passes::Converted)
                }
                ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => true,
                ExprKind::Tuple(_) | ExprKind::Object(_) | ExprKind::Unary(..) | ExprKind::Parenthesized(_) => true,
                _ => false,
            };
            is_literal
        });
        is_literal
    }

    /// Whether its value has to stay hidden.
    pub fn hides_value(&self) -> bool {
        self.is_secret || self.expected.as_ref().is_some_and(AttributeSchema::holds_secret)
    }

    /// Moves to an expression directly inside this one.
    pub fn enter(&self, inner: &'a Expr) -> Self {
        let is = |candidate: &Expr| ptr::eq(candidate, inner);
        let (outer, mut keys, mut is_key) = (self.expected.as_ref(), self.keys.clone(), false);
        let mut operand = |ty: Option<Type>| {
            keys = None;
            ty.map(part_schema::of_type)
        };
        let expected = match &self.expr.kind {
            ExprKind::Object(items) => match item_with_value(items, inner) {
                Some(item) => {
                    let key = item.key.as_str().cloned().unwrap_or_default();
                    let field = outer.and_then(|outer| part_schema::field(outer, &key));
                    keys.iter_mut().for_each(|keys| keys.push(key.clone()));
                    field
                }
                None if inner.as_str().is_some() => {
                    is_key = true;
                    outer.cloned()
                }
                None => operand(Some(Type::String)),
            },
            ExprKind::Tuple(_) => outer.and_then(part_schema::element),
            ExprKind::For(each) if is(&each.value) => outer.and_then(part_schema::element),
            ExprKind::For(each) => operand(each.condition.as_ref().is_some_and(is).then_some(Type::Bool)),
            ExprKind::Conditional(choice) if is(&choice.condition) => operand(Some(Type::Bool)),
            ExprKind::Conditional(_) | ExprKind::Parenthesized(_) => outer.cloned(),
            ExprKind::Call(call)
                if call.function() == "jsonencode"
                    && let Some(document) = outer.and_then(part_schema::document) =>
            {
                Some(document)
            }
            ExprKind::Call(call) => match functions::lookup(call.function()).zip(call.arguments.iter().position(is)) {
                Some((function, position)) if function.keeps_form_of(position) => outer.cloned(),
                Some((function, position)) => operand(function.signature.parameter(position).map(|it| it.ty.clone())),
                None => operand(None),
            },
            ExprKind::Template(_) => operand(Some(Type::String)),
            ExprKind::Unary(UnaryOperator::Not, _) | ExprKind::Binary(BinaryOperator::And | BinaryOperator::Or, ..) => {
                operand(Some(Type::Bool))
            }
            ExprKind::Binary(BinaryOperator::Equal | BinaryOperator::NotEqual, ..) => operand(None),
            ExprKind::Unary(..) | ExprKind::Binary(..) => operand(Some(Type::Number)),
            _ => operand(None),
        };
        let is_marked = matches!(&self.expr.kind, ExprKind::Call(call) if call.function() == "sensitive");
        // Once the schema no longer says which part this is, it may be a secret one.
        let may_be_secret = keys.is_none() && self.hides_value();
        let is_sensitive = expected.as_ref().is_some_and(part_schema::is_secret);
        let usage = match &self.expr.kind {
            // The key of an instance is evaluated, even in an address that is not.
            ExprKind::Traversal { .. } if self.usage != Usage::Unchecked => Usage::Value,
            ExprKind::Call(call) if call.type_argument().is_some_and(is) => Usage::Type,
            _ => self.usage,
        };
        Self {
            attribute: self.attribute,
            argument: self.argument.clone(),
            usage,
            expr: inner,
            ancestors: self.ancestors.iter().copied().chain([self.expr]).collect(),
            bound: Vec::new(),
            is_secret: self.is_secret || is_marked || may_be_secret || is_sensitive,
            expected,
            keys,
            is_key,
        }
    }
}

fn item_with_value<'a>(items: &'a [ObjectItem], value: &Expr) -> Option<&'a ObjectItem> {
    let candidates = &items[items.partition_point(|item| item.value.span.end < value.span.end)..];
    candidates.iter().find(|item| ptr::eq(&item.value, value))
}
