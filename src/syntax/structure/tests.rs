//! How files are cut into items, and what survives a mistake.

use expect_test::{Expect, expect};

use crate::syntax::testing::{body, errors, parse, samples, table};

fn check(inputs: &[&str], expected: Expect) {
    expected.assert_eq(&table(inputs, |text| {
        let tree = parse(text);
        format!("{}\n{}", body(&tree.body), errors(&tree)).replace('\n', "\n    ")
    }));
}

#[test]
fn the_samples_have_errors_on_the_marked_lines_only() {
    for text in samples() {
        let marked = text.lines().enumerate().filter(|(_, line)| line.contains("# expect: syntax"));
        let found =
            parse(&text).errors.into_iter().map(|error| text[..error.span.start as usize].matches('\n').count());
        assert_eq!(Vec::from_iter(found), Vec::from_iter(marked.map(|(number, _)| number)), "{text}");
    }
}

#[test]
fn layout_never_affects_valid_code() {
    check(
        &["\u{feff}a b \"c\\n\" {}", "a { b = [\n1] }\r\n", "  a {\nb = {\nc = 1\n}\nd \"e\" {\n}\n    }\nf = 1"],
        expect![[r#"
            ﻿a b "c\n" {}  →  a "b" "c\n" {}
            a { b = [↵1] }␍↵  →  a {b = [1]}
              a {↵b = {↵c = 1↵}↵d "e" {↵}↵    }↵f = 1  →  a {b = {"c": 1}; d "e" {}}; f = 1
        "#]],
    );
}

#[test]
fn explains_mistakes_in_structure() {
    check(
        &[
            "a = 1\na = 2\nb = 3",
            "\"a\" = 1\nb = 2",
            "a \"b\"\nc = 2",
            "a.b = 1\nc = 2",
            "a \"b\" = {\n  c = 1\n}\nd = 2",
            "a \"${b}\" {\n  c = 1\n}",
            "a { b = 1, c = 2 }",
            "a { b {} }",
            "a { b = 1\n  c = 2\n}",
            "a {\n  b = 1 }\nc = 2",
            "a {\n} b\nc = 2",
            "a {\n}\n}\nc = 2",
            "/* a\nb = 1",
        ],
        expect![[r#"
            a = 1↵a = 2↵b = 3  →  a = 1; b = 3; !
                2 ‹a› `a` is set twice (an argument can be set only once; remove one of the two)
            "a" = 1↵b = 2  →  b = 2; !
                1 ‹"› expected an argument or a block, found a string (the names of arguments and block types are written without quotes)
            a "b"↵c = 2  →  c = 2; !
                1 ‹"› expected `{` before the end of the line (an argument is `name = value`, and a block has its `{` on its first line)
            a.b = 1↵c = 2  →  c = 2; !
                1 ‹.› expected `=` or `{`, found `.` (an argument is `name = value`, and a block has its `{` on its first line)
            a "b" = {↵  c = 1↵}↵d = 2  →  d = 2; !
                1 ‹=› expected `{`, found `=` (a block takes no `=`, and an argument's name is a single word)
            a "${b}" {↵  c = 1↵}  →  a "" {c = 1; !}
                1 ‹${› a block's label cannot hold an interpolation or a directive
            a { b = 1, c = 2 }  →  a {b = ?()}
                1 ‹,› unexpected `,` after the value (put each argument on a line of its own)
            a { b {} }  →  a {b {}}
                1 ‹b› a block on one line cannot hold another block (start the inner block on a new line)
            a { b = 1↵  c = 2↵}  →  a {b = 1; c = 2}
                1 ‹b› a block of several lines cannot have an argument on its first line (start a new line after the `{`)
            a {↵  b = 1 }↵c = 2  →  a {b = 1}; c = 2
                2 ‹}› this `}` must be on a line of its own
            a {↵} b↵c = 2  →  a {}; c = 2
                2 ‹b› expected a new line after the block, found `b`
            a {↵}↵}↵c = 2  →  a {}; c = 2; !
                3 ‹}› this `}` closes nothing
            /* a↵b = 1  →  b = 1; !
                1 ‹/*› this comment is never closed (end it with `*/`)
        "#]],
    );
}

#[test]
fn a_broken_line_loses_only_itself() {
    check(
        &[
            "a {\n  b =\n  c = 1\n}",
            "a {\n  b\n  c\n  d = 1\n}",
            "a {\n  b = \"x\n  c = \"y\"\n}",
            "a {\n  b = \"${var.x\n  c = 1\n}\nd {}",
            "a {\n  b = f(var.x,\n    2\n  c = 1\n}",
            "a {\n  b = x ?\n    var.y :\n    z\n  c = 1\n}",
            "a {\n  b = <<E\nword\n  c = 1\n}",
            "a {\n  b = <<E\n${x(\n}\nk = v\nE\n  c = 1\n}",
            "a {\n  b =\n    k = 1\n  }\n  c = 1\n}",
            "a { b = \"x }\nc {}",
            "a { b }\nc {}",
            "a \"b {\n  c = 1\n}",
            "a {\n  b\n    c = 1\n  }\n  d = 2\n}",
            "a {\n  b = 1\n.}\nc {}",
        ],
        expect![[r#"
            a {↵  b =↵  c = 1↵}  →  a {b = ?(); c = 1}
                2 ‹=› expected a value after `=`
            a {↵  b↵  c↵  d = 1↵}  →  a {d = 1; !}
                2 ‹b› expected `=` or `{` after `b` (an argument is `name = value`, and a block has its `{` on its first line)
                3 ‹c› expected `=` or `{` after `c` (an argument is `name = value`, and a block has its `{` on its first line)
            a {↵  b = "x↵  c = "y"↵}  →  a {b = ?(); c = "y"}
                2 ‹"› this string is never closed (a quoted string ends on the line where it starts; write `\n` or use a heredoc for more lines)
            a {↵  b = "${var.x↵  c = 1↵}↵d {}  →  a {b = ?(var.x); c = 1}; d {}
                2 ‹${› this `${` is never closed (add the missing `}`)
            a {↵  b = f(var.x,↵    2↵  c = 1↵}  →  a {b = ?(var.x); c = 1}
                2 ‹(› this `(` is never closed (add the missing `)`)
            a {↵  b = x ?↵    var.y :↵    z↵  c = 1↵}  →  a {b = ?(x, var.y, z); c = 1}
                2 ‹?› expected a value after `?`
            a {↵  b = <<E↵word↵  c = 1↵}  →  a {b = ?(); c = 1}
                2 ‹<<E› this heredoc is never closed (end it with a line that holds only `E`, followed by a line break)
            a {↵  b = <<E↵${x(↵}↵k = v↵E↵  c = 1↵}  →  a {b = ?(); c = 1}
                4 ‹}› expected a value, found `}`
            a {↵  b =↵    k = 1↵  }↵  c = 1↵}  →  a {b = ?(); c = 1}
                2 ‹=› expected a value after `=`
            a { b = "x }↵c {}  →  a {b = ?(); !}; c {}
                1 ‹"› this string is never closed (a quoted string ends on the line where it starts; write `\n` or use a heredoc for more lines)
            a { b }↵c {}  →  a {!}; c {}
                1 ‹}› expected `=` or `{`, found `}` (an argument is `name = value`, and a block has its `{` on its first line)
            a "b {↵  c = 1↵}  →  a "b" {c = 1; !}
                1 ‹"› this string is never closed (a quoted string ends on the line where it starts; write `\n` or use a heredoc for more lines)
            a {↵  b↵    c = 1↵  }↵  d = 2↵}  →  a {b {c = 1; !}; d = 2}
                2 ‹b› expected `=` or `{` after `b` (an argument is `name = value`, and a block has its `{` on its first line)
            a {↵  b = 1↵.}↵c {}  →  a {b = 1; !}; c {}
                3 ‹.› expected an argument or a block, found `.` (to continue an expression on the next line, put all of it in parentheses)
        "#]],
    );
}

#[test]
fn indentation_says_which_brace_is_missing() {
    check(
        &[
            "a {\n  b = 1\n\nc {\n  d = 2\n}",
            "a {\n  b {\n    c = 1\n  d = 2\n}\ne {}",
            "a {\n  b {\n    c = 1\n}\ne {}",
            "a {\n  b = {\n    k = 1\n  c = 2\n}\ne {}",
            "a {\nb {\n  c = 1\n}",
            "a {\nb = 1\nc {\nd = 2\n}\ne \"f\" {\n}",
        ],
        expect![[r#"
            a {↵  b = 1↵↵c {↵  d = 2↵}  →  a {b = 1; !}; c {d = 2}
                1 ‹{› this block is never closed (add the missing `}`)
            a {↵  b {↵    c = 1↵  d = 2↵}↵e {}  →  a {b {c = 1; !}; d = 2}; e {}
                2 ‹{› this block is never closed (add the missing `}`)
            a {↵  b {↵    c = 1↵}↵e {}  →  a {b {c = 1; !}}; e {}
                2 ‹{› this block is never closed (add the missing `}`)
            a {↵  b = {↵    k = 1↵  c = 2↵}↵e {}  →  a {b = ?(); c = 2}; e {}
                2 ‹{› this `{` is never closed (add the missing `}`)
            a {↵b {↵  c = 1↵}  →  a {!}; b {c = 1}
                1 ‹{› this block is never closed (add the missing `}`)
            a {↵b = 1↵c {↵d = 2↵}↵e "f" {↵}  →  a {b = 1; c {d = 2}; !}; e "f" {}
                1 ‹{› this block is never closed (add the missing `}`)
        "#]],
    );
}

#[test]
fn an_unclosed_body_runs_to_where_it_is_cut() {
    let tree = parse("a {\n  b = 1\n  \nc {\n  ");
    assert_eq!(Vec::from_iter(tree.body.blocks().map(|block| tree.slice(block.body.span))), ["\n  b = 1\n  ", "\n  "]);
}

#[test]
fn a_broken_value_ends_before_its_line_break() {
    let tree = parse("a = <<E\r\nb = 1 /* c\n");
    assert_eq!(Vec::from_iter(tree.body.items.iter().map(|item| tree.slice(item.span()))), ["a = <<E", "b = 1 /* c"]);
}

#[test]
fn blocks_nest_to_a_limit() {
    let nested = |depth| errors(&parse(&("a {\n".repeat(depth) + "}\n".repeat(depth).as_str())));
    assert_eq!(nested(256), "");
    assert_eq!(nested(100_000), "257 ‹a› blocks are nested more than 256 deep\n");
}

/// Quadratic time would make these take minutes.
#[test]
fn huge_broken_inputs_finish() {
    for opener in ["[", "(", "{", "\"${", "\""] {
        assert_eq!(parse(&format!("a = {}", opener.repeat(100_001))).errors.len(), 1, "{opener}");
    }
    assert_eq!(parse(&String::from_iter((0..100_000).map(|n| format!("a{n} = \"x\n")))).errors.len(), 100_000);
    for line in ["a = [\n", "a = <<E\n", "/* a\nb = 1\n", "a /* {\n}\n", "a {\n  b = 1\n", "a{}", "}"] {
        assert!(!parse(&line.repeat(10_000)).errors.is_empty(), "{line}");
    }
}

#[test]
fn huge_valid_inputs_finish() {
    let attributes = |count| String::from_iter((0..count).map(|n| format!("k{n} = {n}\n")));
    assert_eq!(parse(&attributes(50_000)).body.items.len(), 50_000);
    let tree = parse(&format!("a = {{\n{}}}", attributes(100_000)));
    assert!(body(&tree.body).ends_with("\"k99999\": 99999}"));
}
