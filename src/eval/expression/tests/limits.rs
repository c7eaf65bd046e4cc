//! Past the budget, values are opaque and nothing is reported.

use super::*;

fn assert_gives_up(text: &str) {
    let (value, faults) = Fixture::new().evaluate(text);
    assert!(value.has_opaque() && faults.is_empty(), "{text} gave {} {faults:?}", state(&value));
}

/// Evaluates `step` again and again with `a` bound to the last result, as a chain of locals does.
fn assert_chain_gives_up(start: &str, step: &str, times: usize) {
    let mut fixture = Fixture::new();
    let (mut has_given_up, mut last_size) = (false, 0);
    for text in [start].into_iter().chain(std::iter::repeat_n(step, times)) {
        let (value, faults) = fixture.evaluate(text);
        assert_eq!(faults, []);
        let size = fixture.budget.size(&value).expect("it outgrew the limits");
        has_given_up |= value.kind == Value::opaque(Type::Number).kind || size < last_size;
        last_size = size;
        fixture.values.insert("a".into(), value);
    }
    assert!(has_given_up, "{step}");
}

#[test]
fn nested_loops() {
    assert_gives_up(
        "[for a in range(1024) : [for b in range(1024) : [for c in range(1024) : [for d in range(1024) : d]]]]",
    );
    assert_gives_up(
        r#""%{ for a in range(1024) }%{ for b in range(1024) }%{ for c in range(1024) }%{ endfor }%{ endfor }%{ endfor }""#,
    );
}

#[test]
fn a_runaway_expression_leaves_budget_for_the_next() {
    let fixture = Fixture::new();
    assert!(fixture.evaluate("[for a in range(1024) : [for b in range(1024) : b]]").0.is_opaque());
    assert_eq!(state(&fixture.evaluate("1 + 1").0), "2");
    assert!(!fixture.budget.spend(u64::MAX));
    assert_eq!(state(&fixture.evaluate("try(1 + 1, 3)").0), "opaque");
}

#[test]
fn doubling_strings_and_numbers() {
    assert_chain_gives_up("\"ab\"", "\"${a}${a}\"", 64);
    assert_chain_gives_up("\"ab\"", "join(a, [a, a])", 64);
    assert_chain_gives_up("\"ab\"", "replace(a, \"\", a)", 64);
    assert_chain_gives_up("\"ab\"", "jsonencode([a, a])", 64);
    assert_chain_gives_up("3", "a * a", 64);
}

#[test]
fn values_and_types_that_double_by_sharing() {
    assert_chain_gives_up("1", "[a, a]", 100);
    assert_chain_gives_up("1", "a == a ? { left = a, right = a } : null", 30);
    assert_chain_gives_up("1", "flag ? [a, a] : [a, a]", 30);
    assert_chain_gives_up("[1]", "concat(a, a)", 30);
    assert_chain_gives_up("[1]", "slice(tolist([[a, a]]), 0, 0)", 30);
}

#[test]
fn deep_values() {
    assert_chain_gives_up("1", "[a]", 1000);
    assert_gives_up(&format!("jsondecode(\"{}\")", "[".repeat(10_000)));
    assert_gives_up(&format!("yamldecode(\"{}a\")", "- ".repeat(10_000)));
}

#[test]
fn huge_numbers() {
    for text in [
        "1e999999999",
        "\"x${1e-999999999}\"",
        "tonumber(\"1e999999999\")",
        "pow(10, 999999999)",
        "jsondecode(\"1e999999999\")",
    ] {
        assert_gives_up(text);
    }
}

#[test]
fn huge_results_of_functions() {
    assert_gives_up("format(\"%999999999999s\", \"a\")");
    assert_gives_up("format(\"%.999999f\", 1)");
    assert_gives_up("formatlist(\"%999999s\", range(1024))");
    assert_gives_up("indent(999999999999, \"a\\nb\")");
    assert_gives_up("setproduct(range(1024), range(1024), range(1024), range(1024))");
    assert_gives_up("split(\"\", format(\"%999999s\", \"\"))");
    assert_gives_up("regex(\"((a{999}){999}){999}\", \"a\")");
    assert_gives_up("[for t in [\"$${templatestring(t, { t = t })}\"] : templatestring(t, { t = t })]");
}
