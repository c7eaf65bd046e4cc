//! Finds the values that a validation's condition lists for a variable, or for a part of it.

use std::collections::BTreeSet;

use regex::regex;

use crate::ide::written;
use crate::syntax::{BinaryOperator, Call, Expr, ExprKind, For, Name, Span, StepKind, UnaryOperator};
use crate::value::functions::{self, Passes};

/// Where some of the allowed values are written.
pub(super) enum Listing<'e> {
    One(Span),
    Elements(Span),
    Keys(Span),
    /// One alternative of a pattern such as `^(dev|prod)$`.
    Text(&'e str),
}

/// The part of a variable that is being written.
#[derive(Clone, Copy)]
pub struct VariablePart<'p> {
    /// The keys that lead to it, through any lists.
    pub keys: &'p [Name],
    /// It is a key of the map that those lead to.
    pub is_key: bool,
}

/// One step from a variable to a part of it.
#[derive(Clone, PartialEq)]
enum Selector {
    Attribute(Name),
    /// Any element of a list or a map.
    Element,
    /// Any key of a map.
    Key,
}

#[derive(Clone)]
struct ConditionSearch<'s> {
    variable: &'s Name,
    part: VariablePart<'s>,
    /// The `for` variables in scope, each with the part of the variable that it stands for, if any.
    bound: Vec<(Name, Option<Vec<Selector>>)>,
}

pub(super) fn listings<'e>(condition: &'e Expr, variable: &Name, part: VariablePart) -> Vec<Listing<'e>> {
    ConditionSearch { variable, part, bound: Vec::new() }.in_condition(condition).unwrap_or_default()
}

impl ConditionSearch<'_> {
    /// Returns `None` if the condition lists nothing for the part.
    fn in_condition<'e>(&self, condition: &'e Expr) -> Option<Vec<Listing<'e>>> {
        match &condition.kind {
            ExprKind::Parenthesized(inner) => self.in_condition(inner),
            ExprKind::Binary(BinaryOperator::And, left, right) => self.in_first([&**left, right]),
            ExprKind::Binary(BinaryOperator::Or, left, right) => self.in_either(left, right),
            ExprKind::Binary(operator, left, right) => self.in_comparison(*operator, left, right),
            ExprKind::Conditional(choice) => self.in_first([&choice.if_true, &choice.if_false]),
            ExprKind::Tuple(conditions) => self.in_first(conditions),
            ExprKind::For(each) => self.in_loop(each),
            ExprKind::Call(call) => self.in_call(call),
            _ => None,
        }
    }

    fn in_first<'e>(&self, conditions: impl IntoIterator<Item = &'e Expr>) -> Option<Vec<Listing<'e>>> {
        conditions.into_iter().find_map(|condition| self.in_condition(condition))
    }

    fn in_either<'e>(&self, left: &'e Expr, right: &'e Expr) -> Option<Vec<Listing<'e>>> {
        match (self.in_condition(left), self.in_condition(right)) {
            (Some(left), Some(right)) => Some(left.into_iter().chain(right).collect()),
            // Beside another test, a single value is a special case and no list of choices.
            (left, right) => left.or(right).filter(|only| !only.iter().all(|it| matches!(it, Listing::One(_)))),
        }
    }

    fn in_comparison<'e>(&self, operator: BinaryOperator, left: &'e Expr, right: &'e Expr) -> Option<Vec<Listing<'e>>> {
        if operator == BinaryOperator::Equal
            && let Some(other) = self.compared_with(left, right)
        {
            return Some(vec![Listing::One(other.span)]);
        }
        let ([counted], ExprKind::Number(count)) = (arguments_of("length", left)?, &right.kind) else { return None };
        match (operator, count.as_str(), &counted.kind) {
            (BinaryOperator::Greater, "0", ExprKind::Call(call)) => self.in_call(call),
            (BinaryOperator::Equal, "0", ExprKind::For(each)) => match &each.condition.as_ref()?.kind {
                ExprKind::Unary(UnaryOperator::Not, wanted) => self.inside(each).in_condition(wanted),
                _ => None,
            },
            (BinaryOperator::Equal, "0", _) => match arguments_of("setsubtract", counted)? {
                [given, allowed] if self.holds_part(given) => Some(vec![Listing::Elements(allowed.span)]),
                _ => None,
            },
            _ => None,
        }
    }

    fn in_loop<'e>(&self, each: &'e For) -> Option<Vec<Listing<'e>>> {
        let is_element = |expr: &Expr| expr.kind == ExprKind::Variable(each.clause.value_variable.name.clone());
        match &each.value.kind {
            ExprKind::Binary(BinaryOperator::Equal, left, right)
                if self.compared_with(left, right).is_some_and(is_element) =>
            {
                Some(vec![Listing::Elements(each.clause.collection.span)])
            }
            _ => self.inside(each).in_condition(&each.value),
        }
    }

    fn in_call<'e>(&self, call: &'e Call) -> Option<Vec<Listing<'e>>> {
        match (call.function(), &call.arguments[..]) {
            ("contains" | "index", [list, given]) if self.is_part(given) => Some(vec![Listing::Elements(list.span)]),
            ("regex" | "regexall", [pattern, given]) if self.is_part(given) => alternatives(pattern.as_str()?),
            ("can", [Expr { kind: ExprKind::Traversal { base, steps }, .. }]) => {
                let (last, before) = steps.split_last()?;
                let is_by_part = matches!(&last.kind, StepKind::Index(given) if self.is_part(given));
                is_by_part.then(|| vec![Listing::Keys(written::up_to(base, before))])
            }
            ("can" | "try" | "alltrue", [inner, ..]) => self.in_condition(inner),
            ("anytrue", [Expr { kind: ExprKind::Tuple(choices), .. }]) => {
                let each: Option<Vec<_>> = choices.iter().map(|choice| self.in_condition(choice)).collect();
                Some(each?.into_iter().flatten().collect())
            }
            ("anytrue", [inner]) => self.in_condition(inner),
            _ => None,
        }
    }

    /// The operand that is not the part, if the other is.
    fn compared_with<'e>(&self, left: &'e Expr, right: &'e Expr) -> Option<&'e Expr> {
        if self.is_part(left) { Some(right) } else { self.is_part(right).then_some(left) }
    }

    fn inside(&self, each: &For) -> Self {
        let (mut inner, collection) = (self.clone(), self.steps_of(&each.clause.collection));
        let with = |step: Selector| Some([collection.clone()?, vec![step]].concat());
        inner.bound.extend(each.clause.key_variable.iter().map(|key| (key.name.clone(), with(Selector::Key))));
        inner.bound.push((each.clause.value_variable.name.clone(), with(Selector::Element)));
        inner
    }

    fn is_part(&self, expr: &Expr) -> bool {
        self.steps_of(expr).is_some_and(|steps| self.lead_to_part(&steps))
    }

    /// Whether the part is an element of the collection `expr`.
    fn holds_part(&self, expr: &Expr) -> bool {
        self.steps_of(expr).is_some_and(|steps| self.lead_to_part(&[steps, vec![Selector::Element]].concat()))
    }

    /// How the expression is reached from the variable. `None` if it is no part of it.
    fn steps_of(&self, expr: &Expr) -> Option<Vec<Selector>> {
        if let ExprKind::Call(call) = &expr.kind {
            let mut steps = self.steps_of(call.arguments.first()?)?;
            match (call.function(), functions::lookup(call.function())?.passes) {
                ("keys", _) => steps.push(Selector::Key),
                ("values", _) => steps.push(Selector::Element),
                ("coalesce" | "try", _) | (_, Passes::Argument | Passes::Recased | Passes::Converted) => {}
                _ => return None,
            }
            return Some(steps);
        }
        let (root, steps) = expr.as_reference()?;
        let mut rest = steps
            .iter()
            .map(|step| step.as_attribute().map_or(Selector::Element, |it| Selector::Attribute(it.name.clone())));
        let start = match self.bound.iter().rfind(|(name, _)| *name == root.name) {
            Some((_, steps)) => steps.clone()?,
            None if root.name == "var" && rest.next()? == Selector::Attribute(self.variable.clone()) => Vec::new(),
            None => return None,
        };
        Some(start.into_iter().chain(rest).collect())
    }

    /// Whether the steps lead to the part. Its keys name the elements of maps but not those of lists, and the steps do
    /// not tell the two apart, so an element is tried both ways.
    fn lead_to_part(&self, steps: &[Selector]) -> bool {
        let VariablePart { keys, is_key } = self.part;
        let mut steps_of_key = steps.split(|step| *step == Selector::Key);
        // How many of the keys the steps so far can have used up.
        let mut used = BTreeSet::from([0]);
        for step in steps_of_key.next().unwrap_or_default() {
            used = match step {
                Selector::Attribute(name) => {
                    used.iter().filter(|&&at| keys.get(at) == Some(name)).map(|at| at + 1).collect()
                }
                _ => used.iter().flat_map(|&at| [at, at + 1]).collect(),
            };
        }
        used.contains(&keys.len()) && steps_of_key.next().is_some() == is_key
    }
}

fn arguments_of<'e>(function: &str, expr: &'e Expr) -> Option<&'e [Expr]> {
    let ExprKind::Call(call) = &expr.kind else { return None };
    (call.function() == function).then_some(&call.arguments)
}

/// Reads `^(a|b)$` and `^a$|^b$`, where the alternatives are plain words.
fn alternatives(pattern: &str) -> Option<Vec<Listing<'_>>> {
    let grouped = regex!(r"^\^\((?:\?:)?(.*)\)\$$").captures(pattern).and_then(|found| found.get(1));
    let words = grouped.map_or(pattern, |inner| inner.as_str()).split('|').map(|choice| {
        let word = if grouped.is_some() { choice } else { choice.strip_prefix('^')?.strip_suffix('$')? };
        word.chars().all(|it| it.is_alphanumeric() || "-_./: ".contains(it)).then_some(Listing::Text(word))
    });
    words.collect()
}
