//! What the formatter writes, and what it leaves alone.

use std::process::Command;

use expect_test::expect;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::syntax::FileId;
use crate::syntax::properties::{applied, assert_formats_faithfully};
use crate::syntax::testing::{edits, parse, samples, seeded, table};

/// Terraform formats each of these exactly as we do.
const LAYOUTS: &[&str] = &[
    "a{\nb=1 # c\nlong=[1,2 ,3] # d\n\n\ne={\nf=1\n}\ngé\u{301}=2\nhh=3\n}\n",
    "a=f([{\nb=1\n},{\nc=2\n}],\n3)\n",
    "a=-1- -b*!c[ 0 ] . d\nb=p :: f( c ... )\nc={ }\nd={e:1}\n",
    "a=[for k,v in[1]:-v if(k)]\nb={for k in c:k=>-1 ...}\n",
    "a=\"x${ b }${ {c=1}.c }%{ if d ~} %{ endif }\"\n",
    "a=<<-E\n   ${ b }\n   E\ncc=f(<<E\nx\nE\n)\n",
    "\u{feff}a=1 \r\nbb=2\t# c \r\n",
    "a\t=/* b */1\t ",
];

const REWRITES: &[&str] = &[
    "a = \"${b}\"\nc = \"${b}${d}\"\ne = [\"${b}\"]\nf = \"${g(\"${h}\")}\"\n",
    "a = \"${\nb\n}\"\nc = \"${b ?\n1 : 2}\"\nd = \"${(\nb\n)}\"\ne = \"${~ b /* c */ }\"\n",
    "a b \"\\u0063\" {}\n",
    "variable a { type = \"string\" }\nvariable b { type = \"map\" }\nvariable c { type = set }\nd { type = list }\n",
];

fn formatted(text: &str) -> String {
    format(&parse(text), FormatStyle::Terraform).unwrap()
}

#[test]
fn spaces_indents_and_aligns() {
    let outputs: String = LAYOUTS.iter().map(|text| formatted(text).replace('\r', "␍") + "∎\n").collect();
    expect![[r#"
        a {
          b    = 1         # c
          long = [1, 2, 3] # d


          e = {
            f = 1
          }
          gé́ = 2
          hh = 3
        }
        ∎
        a = f([{
          b = 1
          }, {
          c = 2
          }],
        3)
        ∎
        a = -1 - -b * !c[0].d
        b = p::f(c...)
        c = {}
        d = { e : 1 }
        ∎
        a = [for k, v in [1] : -v if(k)]
        b = { for k in c : k => - 1... }
        ∎
        a = "x${b}${ { c = 1 }.c}%{if d~} %{endif}"
        ∎
        a = <<-E
           ${b}
           E
        cc = f(<<E
        x
        E
        )
        ∎
        a  = 1␍
        bb = 2 # c ␍
        ∎
        a = /* b */ 1  ∎
    "#]]
    .assert_eq(&outputs);
}

#[test]
fn rewrites_legacy_forms_only_in_terraform_files() {
    expect![[r#"
        a = b
        c = "${b}${d}"
        e = ["${b}"]
        f = g("${h}")
        a = b
        c = (b ?
        1 : 2)
        d = (
          b
        )
        e = b /* c */
        a "b" "c" {}
        variable "a" { type = string }
        variable "b" { type = map(string) }
        variable "c" { type = set(any) }
        d { type = list }
    "#]]
    .assert_eq(&String::from_iter(REWRITES.iter().map(|text| formatted(text))));
    let foreign = format(&parse("variable a {\ntype=\"map\"\nb=\"${c}\"\n}\n"), FormatStyle::LayoutOnly);
    assert_eq!(foreign.unwrap(), "variable a {\n  type = \"map\"\n  b    = \"${c}\"\n}\n");
}

#[test]
fn loses_nothing_where_terraform_would() {
    let inputs = ["a /* b */ c /* d */ e {}", "a \"b$c\" {}", "a = \"${(b)\n+ (c)}\"\n", "a { b = \"${c # d\n}\" }\n"];
    expect![[r#"
        a /* b */ c /* d */ e {}  →  a /* b */ "c" /* d */ "e" {}
        a "b$c" {}  →  a "b$c" {}
        a = "${(b)↵+ (c)}"↵  →  a = "${(b)↵+ (c)}"↵
        a { b = "${c # d↵}" }↵  →  a { b = "${c # d↵}" }↵
    "#]]
    .assert_eq(&table(&inputs, |text| formatted(text).replace('\n', "↵")));
}

#[test]
fn leaves_broken_files_and_json_alone() {
    for tree in [parse("a=1\nb=\n"), Tree::parse_json(FileId(7), "{\"a\":1}")] {
        assert_eq!(format(&tree, FormatStyle::Terraform), None);
        assert_eq!(format_edits(&tree, FormatStyle::Terraform, None), []);
    }
}

#[test]
fn edits_touch_only_what_changes() {
    let edits = format_edits(&parse("a {\n b   = \"${c}\"\n}\n"), FormatStyle::Terraform, None);
    let edits = Vec::from_iter(edits.iter().map(|edit| (edit.span.range(), edit.text.as_str())));
    assert_eq!(edits, [(5..5, " "), (7..9, ""), (11..14, ""), (15..17, "")]);
}

#[test]
fn a_range_takes_whole_lines_and_whole_rewrites() {
    let text = "a=1\nb=2\nc=\"${d ?\n1 : 2}\"\ne=3\n";
    let within = |start, end| {
        applied(text, &format_edits(&parse(text), FormatStyle::Terraform, Some(Span::new(FileId(7), start, end))))
    };
    assert_eq!(within(6, 8), "a=1\nb = 2\nc=\"${d ?\n1 : 2}\"\ne=3\n");
    assert_eq!(within(8, 8), "a=1\nb=2\nc = (d ?\n1 : 2)\ne=3\n");
}

#[test]
#[ignore = "needs terraform; .ci/run runs it"]
fn matches_terraform_byte_for_byte() {
    let folder = tempfile::tempdir().unwrap();
    let files: Vec<_> = LAYOUTS
        .iter()
        .chain(REWRITES)
        .zip(0..)
        .map(|(text, n)| (folder.path().join(format!("{n}.tf")), text))
        .collect();
    files.iter().for_each(|(path, text)| std::fs::write(path, text).unwrap());
    let mut terraform = Command::new("terraform");
    assert!(terraform.arg("fmt").arg(folder.path()).env("CHECKPOINT_DISABLE", "1").output().unwrap().status.success());
    for (path, text) in files {
        assert_eq!(formatted(text), std::fs::read_to_string(path).unwrap());
    }
}

fn inputs() -> Vec<String> {
    LAYOUTS.iter().chain(REWRITES).map(|text| text.to_string()).chain(samples()).collect()
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn keeps_meaning_and_comments_and_is_idempotent(mut text in select(inputs()), edits in edits(2)) {
        edits.iter().for_each(|edit| edit.apply(&mut text));
        assert_formats_faithfully(&text);
    }
}

#[test]
fn the_output_stays_linear_in_size() {
    let lines = 2000;
    let deep = format!("a = {}{}", "[\n".repeat(lines), "]\n".repeat(lines));
    let wide = format!("{} = 1\nb = 1\n", "a".repeat(lines));
    for text in [deep, wide] {
        let formatted = format(&Tree::parse(FileId(0), &text), FormatStyle::Terraform).unwrap();
        assert_eq!(
            formatted.split(['\n', '[', ']', 'a', 'b', '=', '1']).map(str::len).max(),
            Some(spacing::MAX_SPACES)
        );
    }
}
