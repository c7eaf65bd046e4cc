//! What expressions parse to, and what is said about those that do not.

use expect_test::{Expect, expect};

use crate::syntax::testing::{self, errors, parse, table};
use crate::syntax::{Expr, FileId, parse_expression};

fn expression(text: &str) -> Expr {
    parse_expression(FileId(7), text).unwrap()
}

fn check(inputs: &[&str], expected: Expect) {
    expected.assert_eq(&table(inputs, |text| testing::expr(&expression(text))));
}

fn check_errors(values: &[&str], expected: Expect) {
    expected.assert_eq(&table(values, |value| errors(&parse(&format!("a = {value}\n")))));
}

#[test]
fn operators_bind_as_in_terraform() {
    check(
        &["8 / 2 % 3 * 4 - 1-2", "!a == b || 1 < 2 != c && d", "a ? b : c ? d : e", "-a.b[0] - -1", "a-1 >= (b <= c)"],
        expect![[r#"
            8 / 2 % 3 * 4 - 1-2  →  ⟨⟨⟨⟨⟨8 Divide 2⟩ Remainder 3⟩ Multiply 4⟩ Subtract 1⟩ Subtract 2⟩
            !a == b || 1 < 2 != c && d  →  ⟨⟨⟨Not a⟩ Equal b⟩ Or ⟨⟨⟨1 Less 2⟩ NotEqual c⟩ And d⟩⟩
            a ? b : c ? d : e  →  ⟨a ? b : ⟨c ? d : e⟩⟩
            -a.b[0] - -1  →  ⟨⟨Negate a.b[0]⟩ Subtract ⟨Negate 1⟩⟩
            a-1 >= (b <= c)  →  ⟨a-1 GreaterOrEqual (⟨b LessOrEqual c⟩)⟩
        "#]],
    );
}

#[test]
fn reads_traversals_calls_and_collections() {
    check(
        &[
            "a.0.b.*.c[0][*].d.01",
            "provider :: aws :: f(1.e3, 1e400, [null, true]...)",
            "{ null = 1, (k) : 2, \"a\" = 3, a = 4\n -1 = f()\n [1] = 5, for = 6 }",
            "{for k, v in m : k => v... if !\nv}",
            "[for in in in : if if if]",
            "größe.é",
        ],
        expect![[r#"
            a.0.b.*.c[0][*].d.01  →  a.0.b.*.c[0][*].d.1
            provider :: aws :: f(1.e3, 1e400, [null, true]...)  →  provider::aws::f(1.e3, 1e400, [null, true]...)
            { null = 1, (k) : 2, "a" = 3, a = 4↵ -1 = f()↵ [1] = 5, for = 6 }  →  {"null": 1, (k): 2, "a": 3, "a": 4, ⟨Negate 1⟩: f(), [1]: 5, "for": 6}
            {for k, v in m : k => v... if !↵v}  →  ⟨for k, v in m: k => v... if ⟨Not v⟩⟩
            [for in in in : if if if]  →  ⟨for in in in: if if if⟩
            größe.é  →  größe.é
        "#]],
    );
}

#[test]
fn decodes_strips_and_dedents_templates() {
    check(
        &[
            r#""""#,
            r#""\u00e9\"\\ $${a} %%{b} $$ $$${c}""#,
            r#""${x}""#,
            r#""a ${~"b"~} c""#,
            r#""%{if a}\n%{else}%{for k, v in m ~} ${v}%{endfor}%{endif}""#,
            "<<E\nE\n",
            "<<E\n  \\n $${a}\nE)\n  E \n",
            "<<-E\r\n    a\r\n\r\n  ${b}\r\n  E\r\n",
            "<<-E\n  a\n${b}\nE\n",
            "<<-E\n  %{for x in y~}\n  - ${x}\n  %{~endfor}\n  E\n",
        ],
        expect![[r#"
            ""  →  ""
            "\u00e9\"\\ $${a} %%{b} $$ $$${c}"  →  "é\"\\ ${a} %{b} $$ $${c}"
            "${x}"  →  «x»
            "a ${~"b"~} c"  →  «"a" "b" "c"»
            "%{if a}\n%{else}%{for k, v in m ~} ${v}%{endfor}%{endif}"  →  «if a «"\n"» else «for k, v in m «"" v»»»
            <<E↵E↵  →  ""
            <<E↵  \n $${a}↵E)↵  E ↵  →  "  \\n ${a}\nE)\n"
            <<-E␍↵    a␍↵␍↵  ${b}␍↵  E␍↵  →  «"  a\r\n\r\n" b "\r\n"»
            <<-E↵  a↵${b}↵E↵  →  «"  a\n" b "\n"»
            <<-E↵  %{for x in y~}↵  - ${x}↵  %{~endfor}↵  E↵  →  «"  " for x in y «"  - " x "\n"» "\n"»
        "#]],
    );
}

#[test]
fn spans_cover_exactly_what_is_written() {
    let text = "f( /* c */ \"é${ a . b [ 0 ] }\", { k = - 1 * (2) }, [for x in <<E\ny\nE\n : x if x ? y : z ] )";
    let mut spans = String::new();
    expression(text).walk(&mut |inner, _| {
        spans += &format!("{:?}\n", &text[inner.span.range()]);
        true
    });
    expect![[r#"
        "f( /* c */ \"é${ a . b [ 0 ] }\", { k = - 1 * (2) }, [for x in <<E\ny\nE\n : x if x ? y : z ] )"
        "\"é${ a . b [ 0 ] }\""
        "a . b [ 0 ]"
        "0"
        "{ k = - 1 * (2) }"
        "k"
        "- 1 * (2)"
        "- 1"
        "1"
        "(2)"
        "2"
        "[for x in <<E\ny\nE\n : x if x ? y : z ]"
        "<<E\ny\nE"
        "x"
        "x ? y : z"
        "x"
        "y"
        "z"
    "#]]
    .assert_eq(&spans);
}

#[test]
fn explains_mistakes_in_code() {
    check_errors(
        &[
            "",
            "local.",
            "1 +",
            "b ? 1",
            "1 2",
            "1, b = 2",
            "f(1 2)",
            "f(a..., b)",
            "p::f",
            "[1,,2]",
            "[1, 2)",
            "f(1))",
            "f([1,",
            "{ b }",
            "{ b = 1 c = 2 }",
            "{ for = 1 }",
            "[for x of y : x]",
            "[for x in y x]",
            "[for x in y : x => 1]",
            "{for x in y : x}",
            "1.2.3",
            "b.0.1",
            "b.*.c.*.d",
            "b[\n*]",
            "'b'",
            "b & c",
            "${b}",
            "1;",
            "\u{a0}1",
            "1 /* c",
        ],
        expect![[r#"
              →  1 ‹=› expected a value after `=`
            local.  →  1 ‹.› expected an attribute name after `.`
            1 +  →  1 ‹+› expected a value after `+`
            b ? 1  →  1 ‹1› expected `:` and the result for a false condition before the end of the line
            1 2  →  1 ‹2› expected the end of the line, found a number
            1, b = 2  →  1 ‹,› unexpected `,` after the value (put each argument on a line of its own)
            f(1 2)  →  1 ‹2› expected `,` or `)`, found a number
            f(a..., b)  →  1 ‹,› expected `)` after `...`, found `,`
            p::f  →  1 ‹f› expected `(` and the function's arguments after `f`
            [1,,2]  →  1 ‹,› expected a value, found `,`
            [1, 2)  →  1 ‹)› expected `,` or `]`, found `)`
            f(1))  →  1 ‹)› this `)` closes nothing
            f([1,  →  1 ‹[› this `[` is never closed (add the missing `]`)
            { b }  →  1 ‹}› expected `=` and the key's value, found `}`
            { b = 1 c = 2 }  →  1 ‹c› expected `,`, a new line or `}`, found `c`
            { for = 1 }  →  1 ‹=› expected a name for the `for` variable, found `=`
            [for x of y : x]  →  1 ‹of› expected `in`, found `of`
            [for x in y x]  →  1 ‹x› expected `:` and the result for each element, found `x`
            [for x in y : x => 1]  →  1 ‹=>› `=>` only works in a `for` that makes an object (write the `for` between `{` and `}`)
            {for x in y : x}  →  1 ‹}› expected `=>` and the key's value, found `}`
            1.2.3  →  1 ‹1.2.3› this is not a valid number (if it is text, put it in quotes)
            b.0.1  →  1 ‹0.1› indexes written with dots cannot be chained (use brackets, as in `[0][1]`)
            b.*.c.*.d  →  1 ‹*› `.*` cannot follow another `.*` (use `[*]`)
            b[↵*]  →  2 ‹*› expected a value, found `*`
            'b'  →  1 ‹\'› `'` is not allowed here (strings are written in straight double quotes: `"`)
            b & c  →  1 ‹&› `&` is not allowed here (logical and is `&&`)
            ${b}  →  1 ‹$› `$` is not allowed here (`${ }` only works inside a string; outside one, write the expression alone)
            1;  →  1 ‹;› `;` is not allowed here (a line break ends an argument, and commas separate elements)
             1  →  1 ‹\u{a0}› the character U+00A0 is not allowed here
            1 /* c  →  1 ‹/*› this comment is never closed (end it with `*/`)
        "#]],
    );
}

#[test]
fn explains_mistakes_in_templates() {
    check_errors(
        &[
            r#""b"#,
            r#""C:\dir""#,
            r#""\ud800""#,
            r#""\${b}""#,
            r#""${}""#,
            r#""${b""#,
            r#""%{iff b}""#,
            r#""%{if b}""#,
            r#""%{endfor}""#,
            r#""%{for x in y}%{else}""#,
            "<<EOT\nb\nEOT)",
            "<<EOT\nb\rc\nEOT",
            "<<EOT b",
        ],
        expect![[r#"
            "b  →  1 ‹"› this string is never closed (a quoted string ends on the line where it starts; write `\n` or use a heredoc for more lines)
            "C:\dir"  →  1 ‹\\d› this is not a valid escape sequence (write `\\` for a backslash)
            "\ud800"  →  1 ‹\\u› this is not a valid escape sequence (`\u` takes the four hexadecimal digits of a character)
            "\${b}"  →  1 ‹\\› this is not a valid escape sequence (write `$${` or `%%{` for a literal `${` or `%{`)
            "${}"  →  1 ‹}› expected a value, found `}`
            "${b"  →  1 ‹${› this `${` is never closed (add the missing `}`)
            "%{iff b}"  →  1 ‹iff› expected `if`, `else`, `endif`, `for` or `endfor`, found `iff`
            "%{if b}"  →  1 ‹%{if b}› this `if` is never ended (add `%{ endif }`)
            "%{endfor}"  →  1 ‹%{endfor}› this `endfor` has no `for` to belong to
            "%{for x in y}%{else}"  →  1 ‹%{else}› expected `endfor` here, to end the `for`
            <<EOT↵b↵EOT)  →  1 ‹<<EOT› this heredoc is never closed (end it with a line that holds only `EOT`, followed by a line break)
            <<EOT↵b␍c↵EOT  →  2 ‹\r› the character U+000D is not allowed here (lines must end in LF or CRLF)
            <<EOT b  →  1 ‹<<› this `<<` does not start a heredoc (a heredoc starts with `<<` and a name, at the very end of a line)
        "#]],
    );
}

#[test]
fn reports_each_broken_item_of_an_object() {
    let tree = parse("a = {\n  b = 1 2\n  c = \"open\n  d = {\n    e =\n    f = 1\n  }\n  \"g\" = local.\n}\n");
    expect![[r#"
        2 ‹2› expected `,`, a new line or `}`, found a number
        3 ‹"› this string is never closed (a quoted string ends on the line where it starts; write `\n` or use a heredoc for more lines)
        5 ‹=› expected a value after `=`
        8 ‹.› expected an attribute name after `.`
    "#]].assert_eq(&errors(&tree));
}

#[test]
fn a_broken_value_keeps_its_references() {
    let values = [
        "f(var.a, local.b[\"k\"].c[var.i]",
        "[for k, v in var.m : \"${v.x}${local.y}\" if]",
        "{ k = var., l: p::f(true) }",
    ];
    let answer = |value: &str| testing::body(&parse(&format!("a = {value}\n")).body);
    expect![[r#"
        f(var.a, local.b["k"].c[var.i]  →  a = ?(var.a, local.b["k"].c, var.i)
        [for k, v in var.m : "${v.x}${local.y}" if]  →  a = ?(var.m, local.y)
        { k = var., l: p::f(true) }  →  a = ?(var)
    "#]]
    .assert_eq(&table(&values, answer));
}

#[test]
fn too_deep_a_value_is_unparsed_and_no_error() {
    for depth in [70, 200, 5_000] {
        let nested = |open: &str, close: &str| format!("{}var.x{}", open.repeat(depth), close.repeat(depth));
        let directives =
            format!("\"{}${{var.x}}{}\"", "%{if true}%{if true}".repeat(depth), "%{endif}".repeat(2 * depth));
        let shapes =
            [("[", "]"), ("(1+1+", ")"), ("!", ""), ("1+1+", ""), ("true ? 1 : ", ""), ("\"${", "}\""), ("{k=", "}")];
        for value in shapes.map(|(open, close)| nested(open, close)).into_iter().chain([directives]) {
            let tree = parse(&format!("a = {value}\n"));
            assert_eq!((testing::body(&tree.body), errors(&tree)), ("a = ?(var.x)".into(), String::new()));
        }
    }
}
