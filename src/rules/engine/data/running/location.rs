//! Finds the text that a rule's `at` stands for.

use super::scope::{Case, RuleScope};
use super::subject::Subject;
use crate::rules::view::{Given, View};
use crate::syntax::{Expr, ExprKind, Name, Span, Step, StepKind};
use crate::value::Value;

/// Local values may lead on to one another this far.
const MAX_DETOURS: usize = 8;

pub(super) enum Location<'w> {
    Block(Subject<'w>),
    /// All blocks of one kind, of which there is at least one.
    Blocks(Vec<Subject<'w>>),
    /// An argument that the block does not have.
    Absent(View<'w>, Name),
    Argument(Given<'w>),
    /// An element or a field of an argument, at any depth.
    Part(Given<'w>, Value),
}

impl<'w> Location<'w> {
    /// Whatever cannot be followed is located in the innermost block that is being judged.
    pub fn of(expr: Option<&Expr>, scope: &RuleScope, case: &Case<'w>, for_each: Option<&Expr>) -> Self {
        let search = Search { scope, case, for_each };
        let found = expr.and_then(|expr| search.expression(expr, MAX_DETOURS).or_else(|| search.by_value(expr)));
        found.unwrap_or_else(|| Location::Block(case.innermost().clone()))
    }

    pub fn span(&self) -> Span {
        match self {
            Location::Block(block) => block.view.block.header(),
            Location::Blocks(blocks) => blocks[0].view.block.header(),
            Location::Absent(view, _) => view.block.header(),
            Location::Argument(given) => given.span(),
            Location::Part(given, _) => self.literal().unwrap_or(given.span()),
        }
    }

    /// The value that is at fault, if there is one.
    pub fn value(&self) -> Option<&Value> {
        match self {
            Location::Argument(given) => Some(given.value()),
            Location::Part(_, part) => Some(part),
            _ => None,
        }
    }

    /// For a part, its literal within the argument.
    pub fn literal(&self) -> Option<Span> {
        let Location::Part(given, part) = self else { return None };
        part.origin.filter(|origin| given.span().contains(*origin))
    }

    /// The whole of the argument or of the one block.
    pub fn item(&self) -> Option<Span> {
        match self {
            Location::Argument(given) | Location::Part(given, _) => Some(given.argument.syntax.span),
            Location::Block(block) => Some(block.view.block.syntax.span),
            Location::Blocks(blocks) if blocks.len() == 1 => Some(blocks[0].view.block.syntax.span),
            _ => None,
        }
    }

    /// One step further in. It stays where it is if the step leads nowhere.
    fn step(self, key: &Value) -> Self {
        let position = key.as_usize();
        match (self, key.as_str()) {
            (Location::Block(block), Some(name)) => member(&block, name),
            (Location::Blocks(blocks), Some(name)) => member(&blocks[0], name),
            (Location::Blocks(mut blocks), None) => {
                Location::Block(blocks.swap_remove(position.filter(|&it| it < blocks.len()).unwrap_or(0)))
            }
            (Location::Argument(given), _) => {
                part(given, given.value(), key, position).unwrap_or(Location::Argument(given))
            }
            (Location::Part(given, whole), _) => {
                part(given, &whole, key, position).unwrap_or(Location::Part(given, whole))
            }
            (Location::Absent(view, _), _) => Location::Block(Subject::instance(view)),
            (unmoved, _) => unmoved,
        }
    }
}

fn member<'w>(block: &Subject<'w>, name: &Name) -> Location<'w> {
    let (view, blocks) = (block.view, block.listed_blocks(name));
    match view.block.argument(name) {
        Some(argument) => Location::Argument(Given { view, argument }),
        None if blocks.is_empty() => Location::Absent(view, name.clone()),
        None => Location::Blocks(blocks),
    }
}

fn part<'w>(given: Given<'w>, whole: &Value, key: &Value, position: Option<usize>) -> Option<Location<'w>> {
    let part = match position {
        Some(position) => whole.elements()?.get(position)?,
        None => whole.fields()?.get(key.as_str()?)?,
    };
    Some(Location::Part(given, part.clone().with_marks(whole.marks)))
}

struct Search<'s, 'w, 'r, 'x, 'a> {
    scope: &'s RuleScope<'r, 'x, 'a>,
    case: &'s Case<'w>,
    for_each: Option<&'s Expr>,
}

impl<'w> Search<'_, 'w, '_, '_, '_> {
    fn expression(&self, expr: &Expr, detours: usize) -> Option<Location<'w>> {
        match &expr.kind {
            ExprKind::Parenthesized(inner) => self.expression(inner, detours),
            ExprKind::Conditional(choice) => {
                let holds = self.scope.evaluate(&choice.condition).as_bool()?;
                self.expression(if holds { &choice.if_true } else { &choice.if_false }, detours)
            }
            ExprKind::Tuple(pair) if let [whole, part] = &pair[..] => match self.expression(whole, detours)? {
                Location::Argument(given) | Location::Part(given, _) => {
                    Some(Location::Part(given, self.scope.evaluate(part)))
                }
                other => Some(other),
            },
            // What `try` and `coalesce` add is a stand-in for an absent argument.
            ExprKind::Call(call) if matches!(call.function(), "try" | "coalesce") => {
                self.expression(call.arguments.first()?, detours)
            }
            _ => {
                let (root, steps) = expr.as_reference()?;
                let (start, rest) = self.start(&root.name, steps, detours)?;
                Some(rest.iter().map_while(|step| self.key_of(step)).fold(start, |location, key| location.step(&key)))
            }
        }
    }

    /// For a value that the rule has picked out in some other way, the argument that holds its literal.
    fn by_value(&self, expr: &Expr) -> Option<Location<'w>> {
        let value = self.scope.evaluate(expr);
        let origin = value.origin?;
        let mut view = self.case.instance.view;
        while let Some(inner) = view.children().find(|inner| inner.block.syntax.span.contains(origin)) {
            view = inner;
        }
        let argument = view.block.arguments.iter().find(|argument| argument.value_span().contains(origin))?;
        Some(Location::Part(Given { view, argument }, value))
    }

    /// The location of a reference's first name or two, and the steps after them.
    fn start<'e>(&self, root: &str, steps: &'e [Step], detours: usize) -> Option<(Location<'w>, &'e [Step])> {
        match root {
            "self" => return Some((Location::Block(self.case.instance.clone()), steps)),
            "block" => return Some((Location::Block(self.case.block.clone()?), steps)),
            _ => {}
        }
        let (first, rest) = steps.split_first()?;
        let location = match root {
            "local" => {
                let local = self.scope.locals.get(&first.as_attribute()?.name)?;
                self.expression(&local.value, detours.checked_sub(1)?)?
            }
            "each" => {
                let key = self.case.each.as_ref()?.fields()?.get("key")?;
                self.expression(self.for_each?, detours.checked_sub(1)?)?.step(key)
            }
            _ => return None,
        };
        Some((location, rest))
    }

    fn key_of(&self, step: &Step) -> Option<Value> {
        match &step.kind {
            StepKind::Attribute(name) => Some(Value::string(name.name.clone())),
            StepKind::Index(key) => Some(self.scope.evaluate(key)),
            StepKind::LegacyIndex(index) => Some(Value::number(*index as i64)),
            StepKind::AttributeSplat | StepKind::FullSplat => None,
        }
    }
}
