//! Works out each run: the values that it gives the module, and its assertions under them.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{RULE, TestCheck};
use crate::eval::{Evaluator, Inputs, TestValues, declared_type, secrecy_of};
use crate::module::{Declaration, LinkedModule, Reference, Symbol, Target, only_plans};
use crate::rules::language::{failed_validation, missing_file, type_mismatch};
use crate::rules::schema::invalid_value;
use crate::rules::written::{intact_block, is_empty_tuple};
use crate::rules::{Diagnostic, Severity};
use crate::syntax::{Block, Body, Item, Name, Span};
use crate::value::{Type, Value, convert};

/// The blocks that supply values in place of a provider or a module.
const STAND_INS: [&str; 4] = ["mock_provider", "override_resource", "override_data", "override_module"];

/// The values that a test gives, each with the place where it is written.
type GivenValues = BTreeMap<Name, (Value, Span)>;

impl<'a> TestCheck<'a, '_> {
    pub(super) fn values(&self, found: &mut Vec<Diagnostic>) {
        let outer = Evaluator::new(self.source.snapshot, self.test.subject, Inputs::Opaque).focused_on(Vec::new());
        let mut known = TestValues::default();
        let of_file = given_in(&outer, self.file.body(), &known);
        let reads_of_runs = self.reads_of_runs();
        for run in self.runs() {
            let is_replaced = |name: &Name| run.body.blocks_of("variables").any(|it| it.body.attribute(name).is_some());
            let mut given = of_file.clone();
            given.retain(|name, _| !is_replaced(name));
            known.variables = given.iter().map(|(name, (value, _))| (name.clone(), value.clone())).collect();
            given.extend(given_in(&outer, &run.body, &known));
            let Some(tested) = self.tested_by(run) else { continue };
            let inputs = Inputs::Only(self.converted(tested, &given, found));
            let evaluator = Evaluator::new(self.source.snapshot, tested, inputs).focused_on(Vec::new());
            found.extend(self.check_validations(&evaluator, run, &given));
            if self.is_modelled(run) {
                self.check_assertions(&evaluator, run, &known, found);
                if let Some(name) = run.label(0) {
                    let reads = reads_of_runs.get(name).map_or(&[][..], Vec::as_slice);
                    known.runs.extend(outputs_read(&evaluator, reads).map(|outputs| (name.clone(), outputs)));
                }
            }
        }
        self.report_faults(&outer, found);
    }

    /// Whether the run's assertions and outputs can be trusted. A run that expects a failure gives wrong values on
    /// purpose, an override may give a module's outputs any shape, and a plan's options may leave out any instance.
    fn is_modelled(&self, run: &Block) -> bool {
        !expects_failure(run) && !self.has_block(run, &["override_module", "plan_options"])
    }

    fn check_validations(&self, evaluator: &Evaluator, run: &Block, given: &GivenValues) -> Vec<Diagnostic> {
        if let Some(list) = run.body.attribute("expect_failures").filter(|_| expects_failure(run)) {
            let expected = self.file.references_in(list.span).iter();
            return expected.filter_map(|expected| unmet_expectation(evaluator, run, expected)).collect();
        }
        let mut found = Vec::new();
        for (name, (_, span)) in given {
            let Some(variable) = evaluator.module().declaration(&Symbol::Variable(name.clone())) else { continue };
            for failure in evaluator.failed_validations(variable) {
                let finding = failed_validation::describe(&invalid_value::RULE, variable, &failure, *span);
                found.push(finding.related(failure.condition, "the condition"));
            }
        }
        found
    }

    fn check_assertions(&self, evaluator: &Evaluator, run: &Block, known: &TestValues, found: &mut Vec<Diagnostic>) {
        for assert in run.body.blocks_of("assert") {
            let condition = evaluator.assertion(assert, known);
            found.extend(condition.and_then(|condition| self.unknown_condition(run, assert, &condition)));
        }
        self.report_faults(evaluator, found);
    }

    /// The references to each run, by its name.
    fn reads_of_runs(&self) -> FxHashMap<&'a Name, Vec<&'a Reference>> {
        let mut reads: FxHashMap<&Name, Vec<&Reference>> = FxHashMap::default();
        for reference in self.file.references() {
            if let Target::Run(run) = &reference.target {
                reads.entry(run).or_default().push(reference);
            }
        }
        reads
    }

    /// The given values as the module's variables take them. Those that do not fit are reported.
    fn converted(
        &self,
        tested: &LinkedModule,
        given: &GivenValues,
        found: &mut Vec<Diagnostic>,
    ) -> FxHashMap<Name, Value> {
        let mut converted = FxHashMap::default();
        for (name, (value, span)) in given {
            let Some(variable) = tested.module.declaration(&Symbol::Variable(name.clone())) else { continue };
            match convert(&value.clone().with_marks(secrecy_of(variable)), declared_type(variable)) {
                Ok(value) => _ = converted.insert(name.clone(), value),
                Err(error) => {
                    let finding = type_mismatch::wrong_type(name, *span, error);
                    found.push(finding.related(variable.name_span, "the variable is declared here"));
                }
            }
        }
        converted
    }

    /// Only the first plan of a state is modelled, and a mock may supply any value.
    fn unknown_condition(&self, run: &Block, assert: &Block, condition: &Value) -> Option<Diagnostic> {
        let cause = &condition.as_unknown()?.cause;
        if !only_plans(run) || self.has_block(run, &STAND_INS) || self.may_follow_an_apply(run) {
            return None;
        }
        let message =
            format!("this run only plans, but the condition depends on `{cause}`, which is known only after apply");
        let finding = Diagnostic::new(&RULE, assert.body.attribute("condition")?.value.span, message);
        Some(
            finding
                .at_most(Severity::Warning)
                .help("set `command = apply`, or assert on a value that the configuration gives"),
        )
    }

    /// Whether an earlier run may have applied to the state that this one uses.
    fn may_follow_an_apply(&self, run: &Block) -> bool {
        let module_of = |run: &Block| self.test.module_in(run).map(|linked| linked.id);
        let has_state_key = |run: &Block| run.body.attribute("state_key").is_some();
        let mut applies = self.runs().take_while(|other| other.span != run.span).filter(|other| !only_plans(other));
        applies.any(|other| module_of(other) == module_of(run) || has_state_key(other) || has_state_key(run))
    }

    /// Whether the run or the file's top level has a block of one of these kinds.
    fn has_block(&self, run: &Block, kinds: &[&str]) -> bool {
        let is_in = |body: &Body| kinds.iter().any(|kind| body.blocks_of(kind).next().is_some());
        is_in(&run.body) || is_in(self.file.body())
    }

    /// The faults in the module are reported where it is checked. Which folder a path starts from is not modelled.
    pub(super) fn report_faults(&self, evaluator: &Evaluator, found: &mut Vec<Diagnostic>) {
        if evaluator.faults().iter().any(|scoped| scoped.fault.span.file == self.file.id()) {
            let findings = self.source.findings_in(evaluator).into_iter();
            found.extend(findings.filter(|it| it.span.file == self.file.id() && !it.is_of(&missing_file::RULE)));
        }
    }
}

fn expects_failure(run: &Block) -> bool {
    run.body.attribute("expect_failures").is_some_and(|list| !is_empty_tuple(&list.value))
}

/// The outputs that `reads` take from a run, as opaque values of their types. `None` if one takes the run as a whole.
fn outputs_read(evaluator: &Evaluator, reads: &[&Reference]) -> Option<Value> {
    let mut outputs = BTreeMap::new();
    for reference in reads {
        let name = &reference.member.as_ref().filter(|_| reference.key.is_none())?.name;
        let output = evaluator.module().declaration(&Symbol::Output(name.clone()));
        let value = output.map_or(Value::opaque(Type::Any), |output| evaluator.value(output));
        outputs.insert(name.clone(), Value::opaque(value.ty()).with_marks(value.deep_marks()));
    }
    Some(Value::object(outputs))
}

/// What the `variables` block in a body gives.
fn given_in(evaluator: &Evaluator, body: &Body, known: &TestValues) -> GivenValues {
    let arguments = body.blocks_of("variables").take(1).flat_map(|variables| variables.body.attributes());
    arguments.map(|it| (it.name.name.clone(), (evaluator.value_in_test(&it.value, known), it.value.span))).collect()
}

/// Reports a variable that is expected to fail, but that passes or fails too early.
fn unmet_expectation(evaluator: &Evaluator, run: &Block, expected: &Reference) -> Option<Diagnostic> {
    let symbol = expected.symbol().filter(|symbol| matches!(symbol, Symbol::Variable(_)))?;
    let variable = evaluator.module().declaration(symbol)?;
    if passes_validations(evaluator, variable) {
        let message =
            format!("`{symbol}` passes its validation here, so the failure that this run expects cannot come");
        return Some(Diagnostic::new(&RULE, expected.span, message).at_most(Severity::Warning));
    }
    let message = format!("`{symbol}` fails while planning, so this run cannot go on to apply");
    (!only_plans(run) && !evaluator.failed_validations(variable).is_empty())
        .then(|| Diagnostic::new(&RULE, expected.span, message).at_most(Severity::Warning).help("set `command = plan`"))
}

/// False for a variable that has no validation.
fn passes_validations(evaluator: &Evaluator, variable: &Declaration) -> bool {
    let holds = |validation: &Block| {
        let condition = validation.body.attribute("condition")?;
        evaluator.value_within(&Item::Attribute(condition.clone()), condition.value.span)?.as_bool()
    };
    let Some(block) = intact_block(variable) else { return false };
    let mut validations = block.body.blocks_of("validation").peekable();
    validations.peek().is_some() && validations.all(|validation| holds(validation) == Some(true))
}
