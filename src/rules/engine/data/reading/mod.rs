//! Reads a pack's file into rules, and says what is wrong with it.

mod names;
mod shape;
mod types;

use std::sync::Arc;

pub(super) use types::check_against_schemas;

use super::examples::Examples;
use super::rule::{Clauses, DataRule, Locals, Preamble};
use super::running::{RuleScope, STEPS_PER_RULE, Subjects};
use crate::module::SourceFile;
use crate::rules::engine::type_name::TypeName;
use crate::rules::language::invalid_rule;
use crate::rules::written::is_empty_tuple;
use crate::rules::{Diagnostic, Severity};
use crate::schema::{Address, Constraints, language};
use crate::syntax::{Block, Body, Expr, ExprKind, Name, Span, is_identifier};
use crate::value::Budget;

/// The newest version of the language.
const FORMAT: &str = "1";
/// In a file, and in a rule. It bounds the stack, since each may wait for the next.
const MAX_LOCALS: usize = 100;

pub(super) struct Reader<'f> {
    file: &'f Arc<SourceFile>,
    pub problems: Vec<Diagnostic>,
}

pub(super) fn problem(span: Span, message: impl Into<String>) -> Diagnostic {
    let message = message.into();
    Diagnostic::new(&invalid_rule::RULE, span, &message).topic(message)
}

/// A literal text or a list of them, each with its place.
pub fn texts_in(expr: &Expr) -> Option<Vec<(&Name, Span)>> {
    expr.one_or_many().iter().map(|element| Some((element.as_str()?, element.span))).collect()
}

/// Reads the name of a type, or a prefix if `may_be_prefix`.
fn type_name(text: &str, may_be_prefix: bool) -> Option<TypeName> {
    let type_name = TypeName::parse(text);
    let stem = type_name.name.strip_suffix('*').filter(|_| may_be_prefix);
    let is_valid = stem.map_or(is_identifier(&type_name.name), |stem| stem.is_empty() || is_identifier(stem));
    is_valid.then_some(type_name)
}

impl<'f> Reader<'f> {
    pub fn new(file: &'f Arc<SourceFile>) -> Self {
        Self { file, problems: Vec::new() }
    }

    fn complain(&mut self, span: Span, message: impl Into<String>) {
        self.problems.push(problem(span, message));
    }

    /// `None` if none of the file's rules can be trusted to mean what they seem to.
    pub fn preamble(&mut self) -> Option<Preamble> {
        let body = self.file.body();
        if let Some(format) = body.attribute("format").map(|format| &format.value)
            && format.kind != ExprKind::Number(FORMAT.into())
        {
            let refusal = problem(format.span, format!("this release of tf-analyzer reads only format {FORMAT}"));
            self.problems.push(refusal.help("upgrade tf-analyzer, or write the rules in that format"));
            return None;
        }
        self.check_shape(body, language::pack_file(), "a pack's file");
        let mut preamble = Preamble::default();
        let earlier_problems = self.problems.len();
        for (source, span) in self.texts(body, "providers") {
            match Address::parse(source) {
                Ok(address) => preamble.providers.push(address),
                Err(error) => self.complain(span, error.to_string()),
            }
        }
        if self.problems.len() > earlier_problems {
            return None;
        }
        self.add_constants(body, &mut preamble);
        Some(preamble)
    }

    fn add_constants(&mut self, body: &Body, preamble: &mut Preamble) {
        let (locals, empty, budget) = (self.locals(body), Preamble::default(), Budget::of(STEPS_PER_RULE));
        let mut in_order = Vec::from_iter(locals.values());
        in_order.sort_by_key(|local| local.span);
        let scope = RuleScope::new(&locals, &empty, &budget, Subjects::None);
        for local in in_order {
            self.check_names(&local.value, &|name| locals.contains_key(name), &[]);
            let was_spent = budget.is_spent();
            preamble.constants.insert(local.name.name.clone(), scope.local(&local.name.name));
            if budget.is_spent() && !was_spent {
                self.complain(local.name.span, "this value takes too many steps to work out");
            }
        }
        for fault in scope.into_faults() {
            self.complain(fault.span, fault.message);
        }
    }

    /// `None` if it is too faulty to run.
    pub fn rule(&mut self, block: &Arc<Block>, preamble: &Arc<Preamble>) -> Option<DataRule> {
        // The syntax error is the one fault, and is reported as such.
        if block.body.damaged || self.file.tree.has_error_in(block.span) {
            return None;
        }
        let earlier_problems = self.problems.len();
        let body = &block.body;
        self.check_rule_shape(block);
        let mut rule = DataRule {
            code: self.code(block)?,
            severity: self.severity(body),
            file: self.file.clone(),
            syntax: block.clone(),
            is_built_in: false,
            preamble: preamble.clone(),
            on: self.types(body),
            versions: self.versions(body),
            blocks: self.block_paths(body),
            locals: self.locals(body),
            replaces_generic: self.flag(body, "replaces_generic"),
            referring_types: Vec::new(),
            clauses: Clauses::of(body),
        };
        rule.referring_types = self.check_names_in_rule(&rule);
        let is_fit = self.problems.len() == earlier_problems;
        // The rule can run without these.
        self.texts(body, "evidence");
        self.text(body, "summary");
        self.text(body, "why");
        self.problems.extend(Examples::of(&rule).err().map(|fault| *fault));
        is_fit.then_some(rule)
    }

    fn code(&mut self, block: &Block) -> Option<Name> {
        let [label] = block.labels.as_slice() else {
            self.complain(block.header(), "a rule takes one label, its code: `rule \"bucket-is-public\"`");
            return None;
        };
        let is_word =
            |word: &str| !word.is_empty() && word.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit());
        if !label.name.split('-').all(is_word) {
            self.complain(label.span, "a rule's code is words of lower-case letters and digits, joined by `-`");
        }
        Some(label.name.clone())
    }

    fn severity(&mut self, body: &Body) -> Severity {
        let Some((text, span)) = self.text(body, "severity") else { return Severity::Warning };
        Severity::named(text).unwrap_or_else(|| {
            self.complain(span, "a severity is \"error\", \"warning\", \"info\" or \"hint\"");
            Severity::Warning
        })
    }

    fn types(&mut self, body: &Body) -> Vec<TypeName> {
        let mut types = Vec::new();
        for (text, span) in self.texts(body, "on") {
            match type_name(text, true) {
                Some(type_name) => types.push(type_name),
                None => self.complain(span, "this is no type such as \"aws_vpc\", \"data.aws_ami\" or \"aws_*\""),
            }
        }
        if let Some(on) = body.attribute("on").filter(|on| is_empty_tuple(&on.value)) {
            self.complain(on.value.span, "`on` names no type, so the rule would never run");
        }
        types
    }

    fn versions(&mut self, body: &Body) -> Option<Constraints> {
        let (text, span) = self.text(body, "versions")?;
        Constraints::parse(text).map_err(|error| self.complain(span, error.to_string())).ok()
    }

    fn block_paths(&mut self, body: &Body) -> Vec<Vec<Name>> {
        let mut paths = Vec::new();
        for (text, span) in self.texts(body, "block") {
            if !text.split('.').all(is_identifier) {
                self.complain(span, "this is no path of blocks such as \"template.container\"");
            }
            paths.push(text.split('.').map(Name::from).collect());
        }
        paths
    }

    fn locals(&mut self, body: &Body) -> Locals {
        let mut locals = Locals::default();
        for local in body.blocks_of("locals").flat_map(|block| block.body.attributes()) {
            let name = &local.name;
            if locals.len() == MAX_LOCALS {
                self.complain(name.span, format!("there may be no more than {MAX_LOCALS} local values here"));
                break;
            }
            if locals.insert(name.name.clone(), local.clone()).is_some() {
                self.complain(name.span, format!("there already is a local value `{}`", name.name));
            }
        }
        locals
    }

    fn flag(&mut self, body: &Body, name: &str) -> bool {
        let Some(argument) = body.attribute(name) else { return false };
        if !matches!(argument.value.kind, ExprKind::Bool(_)) {
            self.complain(argument.value.span, format!("`{name}` must be `true` or `false`"));
        }
        argument.value.kind == ExprKind::Bool(true)
    }

    fn text<'b>(&mut self, body: &'b Body, name: &str) -> Option<(&'b Name, Span)> {
        let value = &body.attribute(name)?.value;
        if value.as_str().is_none() {
            self.complain(value.span, format!("`{name}` must be a string with no `${{...}}`"));
        }
        Some((value.as_str()?, value.span))
    }

    fn texts<'b>(&mut self, body: &'b Body, name: &str) -> Vec<(&'b Name, Span)> {
        let Some(argument) = body.attribute(name) else { return Vec::new() };
        texts_in(&argument.value).unwrap_or_else(|| {
            self.complain(argument.value.span, format!("`{name}` must be a list of strings with no `${{...}}`"));
            Vec::new()
        })
    }
}
