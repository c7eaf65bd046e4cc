//! Compares values, types, sensitivity and failure with the real `console` commands.

use std::fs::{self, File};
use std::process::Command;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use proptest::prelude::*;

use super::generated::{literal, operation, samples};
use super::*;
use crate::syntax::quote;
use crate::value::functions;

const FAILURE: &str = "fails";
/// Their results are never known.
const NOT_EVALUATED: &[&str] = &[
    "abspath",
    "base64gunzip",
    "base64gzip",
    "bcrypt",
    "ephemeralasnull",
    "pathexpand",
    "plantimestamp",
    "rsadecrypt",
    "templatefile",
    "timestamp",
    "uuid",
];

fn corpus(text: &str) -> Vec<String> {
    text.lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .flat_map(|line| line.split(" ;; "))
        .map(String::from)
        .collect()
}

fn terraform_corpus() -> Vec<String> {
    corpus(include_str!("../../../../tests/expressions/terraform.txt"))
}

fn tofu_corpus() -> Vec<String> {
    corpus(include_str!("../../../../tests/expressions/tofu.txt"))
}

/// What `program` prints for `query`, in a module where `local.cases` is a tuple of the cases.
fn console(program: &str, cases: impl Iterator<Item = String>, query: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let module = format!(
        r#"
        terraform {{
          required_providers {{
            terraform = {{ source = "terraform.io/builtin/terraform" }}
          }}
        }}
        resource "terraform_data" "pending" {{}}
        locals {{
          greeting = {}
          cases    = [{}]
        }}
        "#,
        quote(GREETING),
        cases.collect::<Vec<_>>().join(",\n")
    );
    fs::write(folder.path().join("main.tf"), module).unwrap();
    fs::write(folder.path().join("query"), query).unwrap();
    let output = Command::new(program)
        .args(["console", "-no-color"])
        .current_dir(&folder)
        .env("CHECKPOINT_DISABLE", "1")
        .stdin(File::open(folder.path().join("query")).unwrap())
        .output()
        .unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The elements of a printed tuple or tuple type, each without white space.
fn printed_elements(printed: &str, indentation: usize) -> Vec<String> {
    let mut elements = vec![String::new()];
    for line in printed.lines().filter(|line| line.starts_with(' ')) {
        elements.last_mut().unwrap().extend(line.split_whitespace());
        if line.ends_with(',') && !line[indentation..].starts_with(' ') {
            elements.last_mut().unwrap().pop();
            elements.push(String::new());
        }
    }
    elements.pop();
    elements
}

/// As the console's `type` prints it, without white space.
fn console_type(ty: &Type) -> String {
    match ty {
        Type::Any => "dynamic".into(),
        Type::List(element) => format!("list({})", console_type(element)),
        Type::Set(element) => format!("set({})", console_type(element)),
        Type::Map(element) => format!("map({})", console_type(element)),
        Type::Tuple(types) => format!("tuple([{}])", types.iter().map(|ty| console_type(ty) + ",").collect::<String>()),
        Type::Object(fields) => {
            let fields =
                fields.iter().map(|(name, field)| format!("{}:{},", name.replace(' ', ""), console_type(&field.ty)));
            format!("object({{{}}})", fields.collect::<String>())
        }
        primitive => primitive.to_string(),
    }
}

fn theirs(program: &str, texts: &[String]) -> Vec<String> {
    let cases = || texts.iter().map(|text| format!("try([{text}], [])"));
    let query = "base64encode(jsonencode([for case in local.cases : \
        [nonsensitive(jsonencode(case)), tostring(issensitive(jsonencode(case)))]]))";
    let encoded = console(program, cases(), query);
    let values: Vec<(String, String)> =
        serde_json::from_slice(&STANDARD.decode(encoded.trim().trim_matches('"')).unwrap()).unwrap();
    let types = printed_elements(&console(program, cases(), "type(local.cases)"), 4);
    assert_eq!((values.len(), types.len()), (texts.len(), texts.len()));
    let describe = |((json, sensitive), ty): (_, String)| {
        if json == "[]" { FAILURE.into() } else { format!("{json} {} sensitive={sensitive}", ty.replace(",)", ")")) }
    };
    values.into_iter().zip(types).map(describe).collect()
}

/// `None` if a part is opaque.
fn ours(text: &str) -> Option<String> {
    let mut fixture = Fixture::new();
    let (value, faults) = fixture.evaluate(&format!("[{text}]"));
    if faults.iter().any(|fault| !fault.conditional) {
        return Some(FAILURE.into());
    }
    fixture.values.insert("case".into(), value.clone());
    let json = fixture.evaluate("jsonencode(case)").0;
    Some(format!("{} {} sensitive={}", json.as_str()?, console_type(&value.ty()), json.marks.sensitive))
}

fn compare(program: &str, texts: &[String]) {
    let (mut opaque, mut failing, mut disagreements) = (0, 0, Vec::new());
    for (text, theirs) in texts.iter().zip(theirs(program, texts)) {
        match ours(text) {
            None => opaque += 1,
            Some(ours) if ours != theirs => {
                disagreements.push(format!("{text}\n  {program}: {theirs}\n  ours: {ours}"))
            }
            Some(ours) => failing += usize::from(ours == FAILURE),
        }
    }
    println!("{program}: {} expressions, {failing} fail in both, {opaque} opaque", texts.len());
    disagreements.sort_by_key(String::len);
    disagreements.dedup();
    assert!(disagreements.is_empty(), "{} disagree:\n{}", disagreements.len(), disagreements.join("\n"));
    assert!(opaque * 10 < texts.len(), "too many are opaque");
}

#[test]
fn the_corpus_has_a_known_result_of_every_function_that_evaluates() {
    assert!(terraform_corpus().len() >= 700);
    let mut texts = [terraform_corpus(), tofu_corpus()].concat();
    texts.retain(|text| ours(text).is_some_and(|ours| ours != FAILURE));
    let names = functions::all().map(|function| function.name.as_str()).filter(|name| !name.starts_with("file"));
    // These only tell the plan about a value that it lacks, and their results are opaque.
    let names = names.filter(|name| !name.starts_with("assume"));
    let uncovered: Vec<_> =
        names.filter(|name| !texts.iter().any(|text| text.starts_with(&format!("{name}(")))).collect();
    assert_eq!(uncovered, NOT_EVALUATED);
}

#[test]
#[ignore = "needs terraform; .ci/run runs it"]
fn the_corpus_agrees_with_terraform() {
    compare("terraform", &terraform_corpus());
}

#[test]
#[ignore = "needs tofu; .ci/run runs it"]
fn the_corpus_agrees_with_tofu() {
    compare("tofu", &tofu_corpus());
}

#[test]
#[ignore = "needs terraform; .ci/run runs it"]
fn generated_expressions_agree_with_terraform() {
    compare("terraform", &samples(operation(literal().prop_map(String::from).boxed()), 6_000));
}

#[test]
#[ignore = "needs terraform; .ci/run runs it"]
fn the_table_of_unknowns_agrees_with_terraform() {
    let unknowns = r#"for ID in [lower(terraform_data.pending.id)] : [for U in [tostring(jsondecode(ID))] : [for L in [split(",", U)]"#;
    let cases = unknown_rows().map(|(text, _)| format!("[{unknowns} : {text}][0]][0]][0]"));
    let printed = printed_elements(&console("terraform", cases, "local.cases"), 2);
    assert_eq!(printed.len(), unknown_rows().count());
    let wrong = unknown_rows().zip(printed).filter(|((_, expected), printed)| match *expected {
        "unknown" => printed != "(knownafterapply)",
        "opaque" => printed == "(knownafterapply)",
        value => printed != value,
    });
    assert_eq!(wrong.collect::<Vec<_>>(), []);
}
