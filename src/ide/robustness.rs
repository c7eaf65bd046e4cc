//! Navigation and editing features give sound answers everywhere in truncated and mutated modules.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::symbols::OutlineEntry;
use super::{
    actions, completion, folding, hover, inlay_hints, lenses, links, navigation, rename, selection, semantic_tokens,
    signature_help, symbols,
};
use crate::module::SourceFile;
use crate::module::fixture::Fixture;
use crate::rules::testing::findings;
use crate::syntax::{CURSOR, Span, TextEdit};

const FILES: [(&str, &str); 5] = [
    (
        "main.tf",
        r#"provider "acme" { alias = "é" }
module "m" {
  source = "./m"
  v      = [for k, x in local.l : x.o if k] # 😀
}
locals {
  l = { a = module.m }
  t = <<-E
    %{for y in local.l}${y["o"]}%{endfor}
  E
}
resource "acme_a" "r" {
  provider = acme.é
  dynamic "d" {
    for_each = local.l
    content { e = d.value.o }
  }
}
resource "random_pet" "p" {
  count   = 2
  keepers = { "k" = upper(format("%s", random_pet.p[0].id)) }
  lifecycle { ignore_changes = [keepers] }
}
moved {
  from = acme_a.new
  to   = acme_a.r
}
"#,
    ),
    ("m/main.tf", "variable \"v\" { type = object({ f = any }) }\r\noutput \"o\" { value = var.v.f }\r\n"),
    ("m/a.tfvars", "\u{feff}v = 1\n"),
    ("a.tf.json", r#"{"resource": {"acme_a": {"j": [{"a": "\n${module.m.o}", "depends_on": ["acme_a.r"]}]}}}"#),
    ("a.tftest.hcl", "run \"a\" {\n  module { source = \"./m\" }\n  variables { v = run.a.o }\n}\n"),
];

const FRAGMENTS: [&str; 16] =
    ["", "\"", "{", "}", "[", "]", "${", "\n", "\r", ".", "=", "é", "/*", "<<E\n", "\\", "for "];

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_feature_answers_everywhere(
        damaged in 0..FILES.len(),
        changes in prop::collection::vec((any::<usize>(), 0..4_usize, 0..FRAGMENTS.len()), 0..3),
        end in prop::option::of(any::<usize>()),
    ) {
        let mut text: Vec<char> = FILES[damaged].1.chars().collect();
        for (place, length, fragment) in changes {
            let start = place % text.len();
            text.splice(start..(start + length).min(text.len()), FRAGMENTS[fragment].chars());
        }
        text.truncate(end.map_or(text.len(), |end| end % text.len()));
        let others: String = FILES.iter().filter(|file| **file != FILES[damaged]).map(|(name, text)| format!("#- {name}\n{text}\n")).collect();
        let fixture = Fixture::new(&format!("{others}#- {}\n{}", FILES[damaged].0, String::from_iter(text)));
        let file = &fixture.files[FILES.len() - 1];
        check_file(&fixture, file);
        for offset in (0..=file.tree.text.len()).filter(|&offset| file.tree.text.is_char_boundary(offset)) {
            check_cursor(&fixture, file, Span::at(file.id(), offset as u32));
        }
    }
}

fn check_file(fixture: &Fixture, file: &SourceFile) {
    let linked = fixture.snapshot.module_of(file.id()).unwrap();
    let whole = Span::new(file.id(), 0, file.tree.text.len() as u32);
    check_outline(fixture, &symbols::outline(file));
    assert_inside(fixture, lenses::reference_counts(&linked.module, file).into_iter().map(|(span, _)| span));
    assert_inside(fixture, links::links(linked, file).into_iter().map(|(span, _)| span));
    assert!(folding::folds(file).iter().all(|fold| (fold.last_line as usize) < file.tree.rope().len_lines()));
    let tokens = semantic_tokens::semantic_tokens(file, whole);
    assert!(tokens.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start));
    assert!(
        tokens
            .iter()
            .map(|token| fixture.text(token.span))
            .all(|text| !text.is_empty() && !text.contains(['\r', '\n']))
    );
    assert_inside(fixture, inlay_hints::inlay_hints(&fixture.snapshot, whole).into_iter().map(|hint| hint.position));
    let mut own = findings(fixture);
    own.retain(|finding| finding.span.file == file.id());
    actions::actions(file, &own).into_iter().for_each(|action| check_edits(fixture, action.fix.edits));
}

fn check_cursor(fixture: &Fixture, file: &SourceFile, cursor: Span) {
    let snapshot = &fixture.snapshot;
    assert_inside(fixture, navigation::definition(snapshot, cursor));
    let occurrences =
        navigation::references(snapshot, cursor).into_iter().chain(navigation::highlights(snapshot, cursor));
    assert_inside(fixture, occurrences.map(|occurrence| occurrence.span));
    assert_inside(fixture, semantic_tokens::semantic_tokens(file, cursor).into_iter().map(|token| token.span));
    assert_inside(fixture, rename::prepare_rename(snapshot, cursor).ok());
    check_edits(fixture, rename::rename(snapshot, cursor, "new").unwrap_or_default());
    assert_inside(fixture, hover::hover(snapshot, cursor).map(|hover| hover.span));
    if let Some(help) = signature_help::signature_help(snapshot, cursor) {
        assert!(help.active.is_none_or(|active| help.label.contains(&help.parameters[active])));
    }
    if let Some(found) = completion::completions(snapshot, cursor) {
        assert!(found.span.contains(cursor) && !fixture.text(found.span).contains('\n'));
        assert!(found.items.iter().all(|item| !item.snippet.contains(CURSOR)));
        let first = found.items.into_iter().find_map(|item| item.also);
        check_edits(fixture, first.into_iter().chain([TextEdit::replace(found.span, "")]).collect());
    }
    let ranges = selection::selection_ranges(file, cursor);
    assert!(ranges[0].contains(cursor) && ranges.windows(2).all(|pair| pair[1].contains(pair[0])));
    assert_inside(fixture, ranges);
}

fn check_outline(fixture: &Fixture, entries: &[OutlineEntry]) {
    for entry in entries {
        assert!(entry.span.contains(entry.name_span), "{}", entry.name);
        assert_inside(fixture, [entry.span, entry.name_span]);
        check_outline(fixture, &entry.children);
    }
}

fn check_edits(fixture: &Fixture, mut edits: Vec<TextEdit>) {
    edits.sort_by_key(|edit| edit.span);
    assert!(
        edits.windows(2).all(|pair| pair[0].span.file < pair[1].span.file || pair[0].span.end <= pair[1].span.start)
    );
    assert_inside(fixture, edits.into_iter().map(|edit| edit.span));
}

fn assert_inside(fixture: &Fixture, spans: impl IntoIterator<Item = Span>) {
    for span in spans {
        assert!(fixture.files[span.file.0 as usize].tree.text.get(span.range()).is_some(), "{span:?}");
    }
}
