//! Blocks of a test file that repeat one another or are not well formed.

use rustc_hash::FxHashMap;

use super::{RULE, TestCheck};
use crate::module::{Answer, Question, local_source, mocked_kind, normalize};
use crate::rules::language::invalid_declaration::check_constraints;
use crate::rules::language::{common, duplicate_declaration};
use crate::rules::{Diagnostic, Fix, Severity};
use crate::schema::releases::Tool;
use crate::syntax::{Block, Body, ExprKind, Item, TextEdit, is_identifier};

/// Only Terraform's development builds take these.
const EXPERIMENTAL: [&str; 2] = ["backend", "skip_cleanup"];
/// Unlike the keywords of a module, these never had a form in quotes.
const KEYWORD_ARGUMENTS: [&str; 3] = ["command", "mode", "override_during"];

impl TestCheck<'_, '_> {
    pub(super) fn blocks(&self, found: &mut Vec<Diagnostic>) {
        self.repeats(self.file.body(), true, found);
        for (_, block) in self.outer_blocks() {
            let kind = block.kind.name.as_str();
            if matches!(kind, "run" | "mock_provider") {
                self.repeats(&block.body, false, found);
            }
            if matches!(kind, "run" | "test") {
                found.extend(block.body.items.iter().filter_map(experimental));
            }
            if !matches!(kind, "variables" | "provider") {
                found.extend(quoted_keywords(block));
            }
            found.extend(match kind {
                "run" => run_name(block),
                "assert" => self.constant_condition(block),
                "plan_options" => plan_options(block),
                "module" => module_version(block),
                "mock_provider" => self.mock_folder(block),
                "variable" => self.variable_also_set(block),
                _ => None,
            });
        }
    }

    fn repeats(&self, body: &Body, is_top_level: bool, found: &mut Vec<Diagnostic>) {
        let mut seen: FxHashMap<String, &Block> = FxHashMap::default();
        for block in body.blocks() {
            let Some(identity) = self.identity_of(block, is_top_level) else { continue };
            let Some(first) = seen.insert(identity.clone(), block) else { continue };
            let finding =
                Diagnostic::new(&duplicate_declaration::RULE, block.header(), format!("there is already {identity}"))
                    .related(first.header(), "the earlier one is here");
            // OpenTofu takes both runs, and the later provider.
            let is_tolerated = self.source.snapshot.releases_for(self.file).may_be(Tool::OpenTofu)
                && [block, first].iter().any(|it| matches!(it.kind.name.as_str(), "run" | "provider"));
            found.push(if is_tolerated { finding.at_most(Severity::Warning) } else { finding });
        }
    }

    /// Describes the block for a message. Two blocks of one body with the same description repeat each other.
    fn identity_of(&self, block: &Block, is_top_level: bool) -> Option<String> {
        let kind = block.kind.name.as_str();
        Some(match kind {
            "run" | "variable" => format!("a {kind} `{}`", block.label(0)?),
            "variables" | "test" if is_top_level => format!("a `{kind}` block"),
            "provider" | "mock_provider" => format!("a configuration `{}`", super::providers::configured_by(block)?),
            _ if mocked_kind(block).is_some() => format!("a `{kind}` for `{}`", block.label(0)?),
            _ if kind.starts_with("override_") => {
                let target = &block.body.attribute("target")?.value;
                format!("an override of `{}`", target.as_reference().map(|_| self.file.tree.slice(target.span))?)
            }
            _ => return None,
        })
    }

    fn constant_condition(&self, assert: &Block) -> Option<Diagnostic> {
        let condition = &assert.body.attribute("condition")?.value;
        common::check_constant_condition(&RULE, condition, self.file.references_in(condition.span))
    }

    /// The path starts from the module under test, wherever the test file is.
    fn mock_folder(&self, provider: &Block) -> Option<Diagnostic> {
        let written = &provider.body.attribute("source")?.value;
        let path = written.as_str().filter(|path| self.knows_subject && !path.is_empty())?;
        let folder = normalize(&self.test.subject.module.directory.join(path.as_str()));
        matches!(self.source.snapshot.data_files.ask(&folder, Question::Entry), Answer::Absent).then(|| {
            Diagnostic::new(&RULE, written.span, format!("there is no folder `{path}`"))
                .help("the path starts from the module under test, not from this file")
        })
    }

    fn variable_also_set(&self, variable: &Block) -> Option<Diagnostic> {
        let label = variable.labels.first()?;
        let set = self.file.body().blocks_of("variables").find_map(|all| all.body.attribute(&label.name))?;
        let message = format!("variable `{}` is also set in this file's `variables`", label.name);
        Some(Diagnostic::new(&duplicate_declaration::RULE, label.name_span, message).related(set.name.span, "set here"))
    }
}

fn experimental(item: &Item) -> Option<Diagnostic> {
    let name = Some(item.name()).filter(|name| EXPERIMENTAL.contains(&name.name.as_str()))?;
    let message = format!("`{}` is experimental in a test, and Terraform's releases refuse it", name.name);
    Some(Diagnostic::new(&RULE, name.span, message).at_most(Severity::Warning))
}

fn quoted_keywords(block: &Block) -> impl Iterator<Item = Diagnostic> {
    KEYWORD_ARGUMENTS.into_iter().filter_map(|name| {
        let value = &block.body.attribute(name)?.value;
        let word = value.as_str().filter(|word| is_identifier(word))?;
        let fix = Fix::new(format!("Change to `{word}`"), [TextEdit::replace(value.span, word.as_str())]);
        Some(Diagnostic::new(&RULE, value.span, format!("`{name}` takes a word without quotes")).fix(fix))
    })
}

fn run_name(run: &Block) -> Option<Diagnostic> {
    let label = run.labels.first()?;
    common::check_identifier(&RULE, &label.name, label.name_span, "run")
}

fn plan_options(options: &Block) -> Option<Diagnostic> {
    let refresh = options.body.attribute("refresh").filter(|refresh| refresh.value.kind == ExprKind::Bool(false))?;
    let (mode, _) = options.body.attribute("mode")?.value.as_reference()?;
    (mode.name == "refresh-only")
        .then(|| Diagnostic::new(&RULE, refresh.name.span, "a `refresh-only` plan cannot have `refresh = false`"))
}

fn module_version(module: &Block) -> Option<Diagnostic> {
    let version = module.body.attribute("version")?;
    match local_source("".as_ref(), module.body.attribute("source")?.value.as_str()?) {
        Some(_) => Some(Diagnostic::new(&RULE, version.name.span, common::VERSION_OF_LOCAL_MODULE)),
        None => check_constraints(&version.value),
    }
}
