//! Expressions in a pack's file: the names of types and blocks, what a rule can read, and its functions.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::typing::Typing;
use super::{Completion, CompletionKind, Completions, Rank, Word, functions, values};
use crate::ide::place::{Place, Subexpr, part_schema};
use crate::ide::rule_subjects::RuleSubjects;
use crate::ide::written;
use crate::rules::data::{DataRule, FUNCTIONS, TypeName};
use crate::schema::{AttributeSchema, BlockSchema, TypeKind, Usage, bundles};
use crate::syntax::{Expr, ExprKind, Name, Span, Step, TextEdit, is_identifier};

pub fn complete(place: &Place, subexpr: &Subexpr, marker: Span) -> Option<Completions> {
    let (typing, word) = Typing::at(place, subexpr, marker).filter(|_| subexpr.usage != Usage::Unchecked)?;
    match typing {
        Typing::Text => Some(text(place, subexpr, &word)),
        Typing::Start => Some(start(place, subexpr, &word)),
        Typing::AfterDot { base, steps } => Some(after_dot(RuleSubjects::at(place)?, base, steps, &word)),
        Typing::Key | Typing::BeforeDot => None,
    }
}

fn text(place: &Place, subexpr: &Subexpr, word: &Word) -> Completions {
    let is_target_type = subexpr.parent().is_some_and(|parent| match &parent.kind {
        ExprKind::Call(call) => call.function() == "target" && !std::ptr::eq(&call.arguments[0], subexpr.expr),
        _ => false,
    });
    match (subexpr.attribute.name.name.as_str(), RuleSubjects::at(place)) {
        _ if is_target_type => types(word),
        ("on", Some(_)) => types(word),
        ("block", Some(rule)) => block_paths(rule, word),
        ("providers", None) => {
            let sources = bundles::all().map(|bundle| bundle.address.to_string());
            Completions::new(word, sources.map(|source| Completion::string(word, source, CompletionKind::Module)))
        }
        _ => values::literals(place, subexpr, word),
    }
}

/// The bundled types that start with the word, or else those that have its letters.
fn types(word: &Word) -> Completions {
    let mut all: Vec<String> = Vec::new();
    for bundle in bundles::all() {
        for kind in [TypeKind::Resource, TypeKind::Data] {
            all.extend(bundle.names(kind).map(|name| TypeName { kind: Some(kind), name: name.clone() }.to_string()));
        }
        all.push(TypeName { kind: None, name: bundle.address.name.clone() }.to_string());
    }
    match all.iter().any(|name| name.starts_with(word.typed)) {
        true => all.retain(|name| name.starts_with(word.typed)),
        false => all.retain(|name| word.matches(&[name])),
    }
    let items = all.into_iter().map(|name| Completion::string(word, name, CompletionKind::Type));
    Completions { is_incomplete: true, ..Completions::limited(word, items) }
}

/// The blocks inside the one that the word names up to its last dot.
fn block_paths(rule: RuleSubjects, word: &Word) -> Completions {
    let (before, _) = word.typed.split_at(word.typed.rfind('.').map_or(0, |dot| dot + 1));
    let mut paths = BTreeMap::new();
    for outermost in rule.instances().iter().filter_map(|instance| instance.nested.as_ref()) {
        let enter = |schema: Arc<BlockSchema>, kind| Some(schema.block_named(kind)?.block);
        let Some(outer) = before.split_terminator('.').try_fold(outermost.block.clone(), enter) else { continue };
        paths.extend(outer.blocks.iter().map(|(kind, nested)| (format!("{before}{kind}"), nested.block.clone())));
    }
    let item = |(path, block): (String, Arc<BlockSchema>)| {
        Completion::string(word, path, CompletionKind::Block).documented(block.description.as_deref())
    };
    Completions::new(word, paths.into_iter().map(item))
}

/// The first word of an expression.
fn start(place: &Place, subexpr: &Subexpr, word: &Word) -> Completions {
    if subexpr.argument.as_ref().is_some_and(|argument| argument.constant) {
        return text(place, subexpr, word);
    }
    let mut names = vec!["local"];
    if let Some(subjects) = RuleSubjects::at(place) {
        let has_argument = |name: &str| subjects.rule.body.attribute(name).is_some();
        names.splice(..0, DataRule::names_in_scope(has_argument, &subexpr.attribute.name.name));
    }
    names.extend(subexpr.bound.iter().map(|bound| bound.name.as_str()));
    let roots = names.into_iter().map(|name| Completion::new(name, CompletionKind::Reference).ranked(Rank::Expected));
    let mut found = Completions::new(word, roots);
    for function in &FUNCTIONS {
        let item = Completion::new(function.name, CompletionKind::Function).ranked(Rank::Fitting);
        let item = item.detailed(function.label()).documented(Some(function.description));
        found.items.push(item.called(word));
    }
    let mut built_in = functions::complete(place, subexpr, word);
    built_in.retain(|item| FUNCTIONS.iter().all(|function| function.name != item.label));
    found.items.extend(built_in);
    found
}

fn after_dot(rule: RuleSubjects, base: &Expr, steps: &[Step], word: &Word) -> Completions {
    if steps.is_empty() && matches!(&base.kind, ExprKind::Variable(root) if root == "local") {
        let locals = rule.locals().map(|(name, _)| Completion::new(name.clone(), CompletionKind::Reference));
        return Completions::new(word, locals);
    }
    let first_element = TextEdit::insert(base.span.file, written::up_to(base, steps).end, "[0]");
    let mut items: BTreeMap<Name, Completion> = BTreeMap::new();
    for owner in rule.described(base, steps) {
        let element: Option<AttributeSchema> = part_schema::element(&owner);
        for (name, field) in part_schema::fields(element.as_ref().unwrap_or(&owner)) {
            // A rule sees an instance as it is configured, so what only the provider sets is never known.
            let rank = if field.is_read_only() { Rank::Unlikely } else { Rank::Plain };
            let mut item = Completion::described(&name, CompletionKind::Field, &field).ranked(rank);
            item.also = element.is_some().then(|| first_element.clone());
            items.entry(name).or_insert(item);
        }
    }
    Completions::new(word, items.into_values().filter(|item| is_identifier(&item.label)))
}
