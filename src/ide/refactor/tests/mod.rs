//! Refactorings, on modules written as text. `«` and `»` stand around the selection.

mod calls;
mod extraction;
mod for_each;
mod inlining;
mod modules;

use std::collections::BTreeSet;

use expect_test::Expect;

use super::{RefusedEdit, offers};
use crate::ide::rename::NoSurroundings;
use crate::module::fixture::Fixture;
use crate::rules::Severity;
use crate::rules::testing::findings;
use crate::syntax::Span;

fn selected(text: &str) -> (Fixture, Span) {
    let fixture = Fixture::new(&text.replace('«', "$0").replace('»', ""));
    let length = text.find('»').unwrap() - text.find('«').unwrap() - '«'.len_utf8();
    let span = Span { end: fixture.cursor().start + length as u32, ..fixture.cursor() };
    (fixture, span)
}

fn titles(text: &str, has_asked: bool) -> Vec<String> {
    let (fixture, span) = selected(text);
    offers(&fixture.snapshot, span, has_asked).into_iter().map(|offer| offer.title).collect()
}

/// The files that the offer whose title starts so changes or creates. It must bring no new kind of error or warning.
fn refactored(title: &str, text: &str) -> Result<String, RefusedEdit> {
    let (fixture, span) = selected(text);
    let offer = offers(&fixture.snapshot, span, true).into_iter().find(|offer| offer.title.starts_with(title));
    let change = offer.unwrap_or_else(|| panic!("`{title}` is not offered in\n{text}")).work_out(&NoSurroundings)?;
    let (before, mut after) = (fixture.edited(&[]), fixture.edited(&change.edits));
    for (path, text) in &change.new_files {
        after += &format!("#- {}\n{text}", path.strip_prefix("/project").unwrap().display()).replace('\\', "/");
    }
    let faults = |fixture: &Fixture| {
        let serious = findings(fixture).into_iter().filter(|finding| finding.severity <= Severity::Warning);
        BTreeSet::from_iter(serious.map(|finding| finding.code.to_string()))
    };
    let (old_faults, new_faults) = (faults(&fixture), faults(&Fixture::new(&after)));
    assert!(new_faults.is_subset(&old_faults), "{new_faults:?} in\n{after}");
    let changed = after.split("#- ").filter(|file| !before.split("#- ").any(|old| old == *file));
    Ok(changed.map(|file| format!("#- {file}")).collect())
}

fn check(title: &str, text: &str, expected: Expect) {
    expected.assert_eq(&refactored(title, text).unwrap());
}

/// Each of `cases` follows `common`, and must be refused. The reasons are expected one to a line.
fn check_refused(title: &str, common: &str, cases: &[&str], expected: Expect) {
    let reason = |case: &&str| match refactored(title, &format!("{common}{case}\n")) {
        Ok(result) => panic!("not refused:\n{case}\n{result}"),
        Err(RefusedEdit(reason)) => reason + "\n",
    };
    expected.assert_eq(&cases.iter().map(reason).collect::<String>());
}

#[test]
fn extraction_waits_for_a_selection_or_a_request() {
    let text = "resource \"terraform_data\" \"a\" { input = \"x«»y\" }";
    assert_eq!(titles(text, false), [""; 0]);
    assert_eq!(titles(text, true), ["Extract a local value", "Extract a variable"]);
    assert_eq!(titles(&text.replace("«»y", "«y»"), false), titles(text, true));
}

#[test]
fn only_the_users_own_configuration_has_offers() {
    for text in [
        "#- terraform.tfvars\na = «1»",
        "#- main.tf.json\n{\"output\": {\"a\": {\"value\": «1»}}}",
        "#- main.tftest.hcl\nvariables { a = «1» }",
        "#- .terraform/modules/m/main.tf\noutput \"a\" { value = «1» }",
    ] {
        assert_eq!(titles(text, true), [""; 0], "{text}");
    }
}

#[test]
fn some_files_take_no_edit() {
    check_refused(
        "Extract a local",
        "",
        &[
            "output \"a\" { value = «1» }\n#- other.tf\noutput \"b\" {",
            "output \"a\" { value = «1» }\n#- other/main.tf -> main.tf\n#- other/own.tf\nlocals {}",
            "output \"a\" { value = «1» }\n#- main.tofu\noutput \"a\" { value = 2 }",
            "#- override.tf\nprovider \"aws\" { region = «\"a\"» }",
        ],
        expect_test::expect![[r#"
            the module has a syntax error at other.tf:1
            main.tf would have to change, and it is a part of other modules too
            main.tf would have to change, and it has both a `.tf` and a `.tofu` version
            no file in the folder `project` can take a new `locals` block
        "#]],
    );
}

#[test]
fn new_lines_follow_the_files_indentation_and_line_endings() {
    let text = "\u{feff}resource \"terraform_data\" \"a\" {\r\n\tinput  =  [\r\n\t\t«{\r\n\t\t\tb = <<E\r\n  c\r\nE\r\n\t\t}»,\r\n\t]\r\n}\r\n";
    assert_eq!(
        refactored("Extract a local", text).unwrap(),
        "#- main.tf\n\u{feff}locals {\r\n\ta_input = {\r\n\t\tb = <<E\r\n  c\r\nE\r\n\t}\r\n}\r\n\r\n\
         resource \"terraform_data\" \"a\" {\r\n\tinput  =  [\r\n\t\tlocal.a_input,\r\n\t]\r\n}\n"
    );
}

#[test]
fn a_heredoc_keeps_its_line_endings_in_another_file() {
    let text = "output \"a\" {\r\n  value = «<<E\r\nb\r\nE»\r\n}\r\n#- variables.tf\n# Inputs\n";
    let result = refactored("Extract a variable", text).unwrap();
    assert!(result.ends_with("variable \"a\" {\n  type    = string\n  default = <<E\r\nb\r\nE\n}\n"), "{result:?}");
}
