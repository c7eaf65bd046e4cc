//! What JSON files parse to.

use expect_test::expect;

use crate::syntax::testing::{body, errors, expr, item, join, table};
use crate::syntax::*;

fn parse(text: &str) -> Tree {
    Tree::parse_json(FileId(7), text)
}

fn first_value(tree: &Tree) -> &Expr {
    &tree.body.attributes().next().unwrap().value
}

#[test]
fn root_properties_are_attributes() {
    let inputs = [
        r#"{"//": "${", "a": [1.5e400, -2, null, true], "a": {"${k}": "x${var.y}\n$${z}"}}"#,
        r#"[{"a": "\ud83c\udf0d\ud83c\/"}, {"b": "${"}]"#,
    ];
    expect![[r#"
        {"//": "${", "a": [1.5e400, -2, null, true], "a": {"${k}": "x${var.y}\n$${z}"}}  →  a = [1.5e400, ⟨Negate 2⟩, null, true]; a = {«k»: «"x" var.y "\n${z}"»}
        [{"a": "\ud83c\udf0d\ud83c\/"}, {"b": "${"}]  →  a = "🌍�/"; b = ?()
    "#]].assert_eq(&table(&inputs, |text| body(&parse(text).body) + errors(&parse(text)).as_str()));
}

#[test]
fn variable_values_are_never_templates_even_after_an_edit() {
    let tree = Tree::parse_json_literal(FileId(7), "{}").reparse(&r#"{"a": "${b} $${c}"}"#.into());
    assert_eq!(body(&tree.body), r#"a = "${b} $${c}""#);
}

#[test]
fn spans_inside_strings_allow_for_escapes() {
    let tree = parse(r#"{"a": "\u00e9\n${f(\"x\", var.y)}"}"#);
    let mut written = Vec::new();
    first_value(&tree).walk(&mut |inner, _| {
        written.push(tree.slice(inner.span));
        true
    });
    assert_eq!(written[1..], [r#"f(\"x\", var.y)"#, r#"\"x\""#, "var.y"]);
}

#[test]
fn reads_attributes_as_blocks() {
    let tree =
        parse(r#"{"resource": [{"t": {"a": {"//": 1, "x": 1}, "b": [{"x": 2}, {}], "c": null}}, {"u": {"d": {}}}]}"#);
    let blocks = json_blocks(tree.body.attribute("resource").unwrap(), 2);
    assert_eq!(tree.slice(blocks[0].labels[1].name_span), "a");
    expect![[r#"resource "t" "a" {x = 1}; resource "t" "b" {x = 2}; resource "t" "b" {}; resource "u" "d" {}"#]]
        .assert_eq(&join(blocks.into_iter().map(|block| item(&Item::Block(block.into()))), "; "));
}

#[test]
fn reads_strings_as_expressions() {
    let tree = parse(r#"{"a": "b[\"k\"].c"}"#);
    let reference = json_expression(first_value(&tree)).unwrap();
    assert_eq!(expr(&reference), r#"b["k"].c"#);
    assert_eq!(tree.slice(reference.as_reference().unwrap().1[1].span), ".c");
    assert_eq!(json_expression(first_value(&parse(r#"{"a": "list("}"#))), None);
}

#[test]
fn explains_mistakes_and_keeps_what_came_before() {
    let inputs = [
        "",
        r#"{"a": 1, "b": 01}"#,
        r#"{"a": 1,}"#,
        r#"{"a": 1 "b": 2}"#,
        r#"{a: 1}"#,
        r#"{"a" 1}"#,
        r#"{"a": [1"#,
        r#"{"a": "b"#,
        r#"{"a": "\x"}"#,
        "{} // c",
    ];
    expect![[r#"
          →  !  1 ‹› expected a JSON object
        {"a": 1, "b": 01}  →  a = 1; !  1 ‹0› expected a JSON value
        {"a": 1,}  →  a = 1; !  1 ‹,› JSON allows no comma after the last element
        {"a": 1 "b": 2}  →  a = 1; !  1 ‹"› expected `,` or `}`
        {a: 1}  →  !  1 ‹a› expected a property name in double quotes
        {"a" 1}  →  !  1 ‹1› expected `:`
        {"a": [1  →  a = [1, ?()]; !  1 ‹[› this `[` is never closed
        {"a": "b  →  !  1 ‹"› this string is never closed
        {"a": "\x"}  →  !  1 ‹\\› this is not a valid escape sequence
        {} // c  →  !  1 ‹/› expected the end of the file (JSON has no comments; Terraform ignores a property named `//`)
    "#]].assert_eq(&table(&inputs, |text| format!("{}  {}", body(&parse(text).body), errors(&parse(text)))));
}

#[test]
fn values_nest_to_a_limit() {
    assert_eq!(errors(&parse(&"[".repeat(100_000))), "1 ‹[› values are nested more than 256 deep\n");
}
