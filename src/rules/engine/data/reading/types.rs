//! Holds a rule against the bundled schemas, by evaluating it on an instance of which only the type is known.

use std::sync::Arc;

use super::super::rule::DataRule;
use super::super::running::{ReferringArgument, RuleScope, STEPS_PER_RULE, Subjects, as_rules_see};
use super::{problem, texts_in};
use crate::eval::{Fault, FaultKind};
use crate::module::ProviderName;
use crate::rules::engine::type_name::TypeName;
use crate::rules::{Diagnostic, Severity};
use crate::schema::{Address, BlockSchema, ProviderSchema, bundles, nearest};
use crate::syntax::{Expr, ExprKind, Name, Span, TemplatePart};
use crate::value::{Budget, Type, Value, convert};

impl TypeName {
    /// The bundle of the provider that the type belongs to: one of `providers`, or any if that is empty.
    pub fn bundle(&self, providers: &[Address]) -> Option<Arc<ProviderSchema>> {
        let bundle = bundles::for_local_name(&ProviderName::implied_by(&self.name).local_name)?;
        (providers.is_empty() || providers.contains(&bundle.address)).then_some(bundle)
    }

    pub fn bundled_schema(&self, providers: &[Address]) -> Option<Arc<BlockSchema>> {
        let bundle = self.bundle(providers).filter(|_| !self.is_prefix())?;
        self.kind.map_or_else(|| Some(bundle.configuration()), |kind| bundle.get(kind, &self.name))
    }
}

pub(in super::super) fn check_against_schemas(rule: &DataRule) -> Vec<Diagnostic> {
    let mut found = unknown_names(rule);
    let mut common: Option<Vec<Fault>> = None;
    // An argument that only some of its types have is no fault.
    for (this, block) in subjects_of(rule) {
        let faults = faults_with(rule, this, block);
        let kept = common.get_or_insert_with(|| faults.clone());
        kept.retain(|fault| faults.iter().any(|other| other.span == fault.span));
    }
    found.extend(common.into_iter().flatten().map(|fault| describe(rule, fault)));
    found
}

/// The types of `self` and `block`, for each way in which the rule can be run.
fn subjects_of(rule: &DataRule) -> Vec<(Type, Type)> {
    let type_of =
        |schema: Option<&Arc<BlockSchema>>| schema.map_or(Type::Any, |schema| as_rules_see(&schema.object_type()));
    let mut subjects = Vec::new();
    for type_name in &rule.on {
        let schema = type_name.bundled_schema(&rule.preamble.providers);
        let blocks = rule.blocks.iter().filter_map(|path| block_at(schema.clone()?, path));
        let before = subjects.len();
        subjects.extend(blocks.map(|block| (type_of(schema.as_ref()), type_of(Some(&block)))));
        if subjects.len() == before {
            subjects.push((type_of(schema.as_ref()), Type::Any));
        }
    }
    subjects
}

pub(super) fn block_at(outer: Arc<BlockSchema>, path: &[Name]) -> Option<Arc<BlockSchema>> {
    path.iter().try_fold(outer, |schema, kind| Some(schema.block_named(kind)?.block))
}

fn faults_with(rule: &DataRule, this: Type, block: Type) -> Vec<Fault> {
    let budget = Budget::of(STEPS_PER_RULE);
    let scope = RuleScope::new(&rule.locals, &rule.preamble, &budget, Subjects::Typed { this, block });
    let mut wrong_results = Vec::new();
    for (argument, expr) in rule.expressions() {
        if matches!(argument, "message" | "help" | "title") {
            evaluate_wording(&scope, expr);
        } else {
            wrong_results.extend(wrong_result(argument, expr.span, &scope.evaluate(expr)));
        }
        // Within `try`, a misspelt name would pass for one that is absent.
        expr.walk(&mut |inner, bound| {
            if inner.as_free_reference(bound).is_some() {
                scope.evaluate(inner);
            }
            true
        });
    }
    let mut faults = scope.into_faults();
    // Another value of the same type may do, and then the rule is merely silent on this one.
    faults.retain(|fault| fault.kind != FaultKind::InvalidValue || !fault.conditional);
    faults.extend(wrong_results);
    faults.sort_by_key(|fault| fault.span);
    faults.dedup_by_key(|fault| fault.span);
    faults
}

/// In a message, `${...}` takes any value.
fn evaluate_wording(scope: &RuleScope, expr: &Expr) {
    match &expr.kind {
        ExprKind::Template(parts) => {
            for part in parts {
                if let TemplatePart::Interpolation(inner) = part {
                    evaluate_wording(scope, inner);
                }
            }
        }
        ExprKind::Parenthesized(inner) => evaluate_wording(scope, inner),
        ExprKind::Conditional(choice) => {
            scope.evaluate(&choice.condition);
            evaluate_wording(scope, &choice.if_true);
            evaluate_wording(scope, &choice.if_false);
        }
        _ => _ = scope.evaluate(expr),
    }
}

fn wrong_result(argument: &str, span: Span, value: &Value) -> Option<Fault> {
    let ty = value.outline();
    let wanted = match argument {
        "fails" if convert(value, &Type::Bool).is_err() => "true or false",
        "for_each" if ty.is_primitive() => "a collection",
        "same" if !matches!(ty, Type::Any | Type::List(_) | Type::Tuple(_)) => "a list",
        _ => return None,
    };
    let message = format!("`{argument}` must be {wanted}, but this is {}", ty.noun());
    Some(Fault::new(FaultKind::TypeMismatch, span, message))
}

fn describe(rule: &DataRule, fault: Fault) -> Diagnostic {
    let FaultKind::MissingAttribute { owner, name, available } = &fault.kind else {
        return problem(fault.span, fault.message);
    };
    let message = format!("`{}` has no attribute `{name}`", rule.file.tree.slice(*owner));
    problem(fault.span, message).at_most(Severity::Warning).suggest(fault.span, nearest(name, available))
}

/// The types, blocks and arguments that the rule names in strings, and that a bundled provider lacks.
fn unknown_names(rule: &DataRule) -> Vec<Diagnostic> {
    let providers = &rule.preamble.providers;
    let texts = |name: &str| rule.argument(name).and_then(texts_in).unwrap_or_default();
    let mut found: Vec<_> = texts("on")
        .into_iter()
        .filter_map(|(text, span)| unknown_type(&TypeName::parse(text), span, providers))
        .collect();
    let schemas: Option<Vec<_>> = rule.on.iter().map(|type_name| type_name.bundled_schema(providers)).collect();
    for (path, (text, span)) in rule.blocks.iter().zip(texts("block")) {
        if schemas.as_ref().is_some_and(|all| all.iter().all(|schema| block_at(schema.clone(), path).is_none())) {
            found.push(problem(span, format!("no type in `on` has the block `{text}`")));
        }
    }
    for (_, expr) in rule.expressions() {
        expr.walk(&mut |inner, _| {
            if let ExprKind::Call(call) = &inner.kind {
                let arguments = call.arguments.iter().skip(1);
                found
                    .extend(arguments.filter_map(|argument| unknown_in_argument(call.function(), argument, providers)));
            }
            true
        });
    }
    found.into_iter().map(|finding| finding.at_most(Severity::Warning)).collect()
}

fn unknown_in_argument(function: &str, argument: &Expr, providers: &[Address]) -> Option<Diagnostic> {
    let (text, span) = (argument.as_str()?, argument.span);
    if matches!(function, "target" | "unordered") {
        return unknown_type(&TypeName::parse(text), span, providers);
    }
    let ReferringArgument { type_name, path } = ReferringArgument::parse(text).filter(|_| function == "referrers")?;
    let Some(schema) = type_name.bundled_schema(providers) else { return unknown_type(&type_name, span, providers) };
    let (name, blocks) = path.split_last()?;
    let has_argument = block_at(schema, blocks).is_some_and(|block| block.attributes.contains_key(name));
    (!has_argument).then(|| problem(span, format!("`{type_name}` has no argument `{}`", path.join("."))))
}

fn unknown_type(type_name: &TypeName, span: Span, providers: &[Address]) -> Option<Diagnostic> {
    let (bundle, kind) = (type_name.bundle(providers).filter(|_| !type_name.is_prefix())?, type_name.kind?);
    if bundle.names(kind).any(|name| *name == type_name.name) {
        return None;
    }
    let unknown = problem(span, format!("the bundled schema of `{}` has no type `{type_name}`", bundle.address));
    let name_span =
        Span { start: (span.end - 1).saturating_sub(type_name.name.len() as u32), end: span.end - 1, ..span };
    Some(unknown.suggest(name_span, nearest(&type_name.name, bundle.names(kind))))
}
