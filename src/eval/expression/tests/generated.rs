//! Expressions that put all sorts of values into every operator and function.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::value::{Type, functions};

const NUMBERS: &[&str] = &["0", "1", "2", "-1", "1.5", "\"1\""];
const STRINGS: &[&str] = &["\"\"", "\"a\"", "\"b\"", "\"%s\"", "\"é,1\"", "tostring(null)"];
const SEQUENCES: &[&str] = &[
    "[]",
    "[1]",
    "[\"a\", \"b\"]",
    "[1, \"a\"]",
    "[true, false]",
    "[[1], []]",
    "[\"a\", null]",
    "[{ a = 1 }, { a = 2 }]",
    "tolist([2, 1])",
    "tolist([\"a\"])",
    "toset([\"b\", \"a\"])",
    "toset([1])",
    "compact([])",
    "tolist([{ a = \"x\" }])",
];
const OTHERS: &[&str] = &[
    "null",
    "true",
    "false",
    "{}",
    "{ a = 1 }",
    "{ a = \"x\", b = 2 }",
    "{ a = [1], b = true }",
    "{ a = null }",
    "tomap({ a = \"x\" })",
    "tomap({ a = 1, b = 2 })",
    "tomap({ a = [\"x\"] })",
];
const FORMS: &[&str] = &[
    "true ? A : B",
    "false ? A : B",
    "A ? B : C",
    "A == B",
    "A != null",
    "A + B",
    "A < B",
    "A && B",
    "A || B",
    "!A",
    "A[B]",
    "A.a",
    "A[0]",
    "A[*]",
    "A[*].a",
    "[A, B]",
    "{ a = A, b = B }",
    "{ (A) = B }",
    "\"x${A}\"",
    "[for x in A : x]",
    "[for k, x in A : [k, B]]",
    "[for x in A : x.a if x != B]",
    "{ for k, x in A : k => x }",
    "{ for x in A : x => B... }",
    "try(A.a, B)",
    "try(A[0], B)",
    "can(A[B])",
    "length(A) > 0 ? B : C",
    "tolist([A, B])",
    "toset([A, B])",
    "tomap({ a = A, b = B })",
    "flatten([A, B])",
    "merge(A...)",
    "convert(A, list(string))",
    "convert(A, map(any))",
    "convert(A, object({ a = optional(number, 5) }))",
];

/// The same every time.
pub fn samples<Sample: Strategy>(strategy: Sample, count: usize) -> Vec<Sample::Value> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

pub fn literal() -> impl Strategy<Value = &'static str> {
    select([NUMBERS, STRINGS, SEQUENCES, OTHERS].concat())
}

/// One operator or call around operands from `operand`, which are most often of a fitting type.
pub fn operation(operand: BoxedStrategy<String>) -> BoxedStrategy<String> {
    let forms = (select(FORMS), [operand.clone(), operand.clone(), operand.clone()]).prop_map(|(form, operands)| {
        let fill = |letter: char| {
            "ABC".find(letter).map_or_else(|| letter.to_string(), |index| format!("({})", operands[index]))
        };
        form.chars().map(fill).collect()
    });
    // Functions that take only text have few ways to go wrong here.
    let takes_more_than_text = |function: &&functions::Function| {
        let signature = &function.signature;
        signature.parameters.iter().chain(&signature.variadic).any(|parameter| !parameter.ty.is_primitive())
    };
    let is_self_contained =
        |function: &&functions::Function| !function.name.starts_with("template") && function.name != "convert";
    let names: Vec<_> = functions::all()
        .filter(takes_more_than_text)
        .filter(is_self_contained)
        // Terraform has none of these.
        .filter(|function| !function.name.starts_with("assume"))
        .map(|function| function.name.as_str())
        .collect();
    let calls = (select(names), 0..3_usize).prop_flat_map(move |(name, extra)| {
        let function = functions::lookup(name).unwrap();
        let count = (function.arity().start() + extra).min(*function.arity().end());
        let arguments = (0..count).map(|position| {
            let fitting = match function.signature.parameter(position).unwrap().ty {
                Type::Number => NUMBERS,
                Type::String => STRINGS,
                _ => SEQUENCES,
            };
            prop_oneof![operand.clone(), select(fitting).prop_map(String::from)]
        });
        arguments.collect::<Vec<_>>().prop_map(move |arguments| format!("{name}({})", arguments.join(", ")))
    });
    prop_oneof![forms, calls].boxed()
}
