//! The target for what functions and rules read out of a string: YAML, JSON, CSV, templates and documents.

use super::{assert_is_in_file, check_all, on_analysis_stack, some_offset};
use crate::ide::completion;
use crate::ide::templates::Template;
use crate::module::InMemory;
use crate::rules::Registry;
use crate::syntax::{FileId, Span};
use crate::value::{Budget, GAP, Supplier, Value, functions};

const READER: &str = r#"
variable "open" {}
locals {
  text   = file("${path.module}/data.txt")
  filled = templatefile("${path.module}/data.txt", { name = "a", list = ["b"], open = var.open })
}
resource "aws_sqs_queue" "yaml" { name = yamldecode(local.text).name }
resource "aws_sqs_queue" "json" { name = jsondecode(local.text).name }
resource "aws_sqs_queue" "csv" { name = csvdecode(local.text)[0].name }
resource "aws_iam_policy" "file" { policy = local.text }
resource "aws_iam_policy" "template" { policy = local.filled }
resource "aws_ecs_task_definition" "a" { container_definitions = local.text }
resource "aws_sfn_state_machine" "a" { definition = local.text }
resource "aws_cloudwatch_event_rule" "a" { event_pattern = local.text }
resource "aws_ecr_lifecycle_policy" "a" { policy = local.text }
"#;

pub fn data_files(text: &str) {
    on_analysis_stack(|| {
        decode(text);
        read_from_module(text);
    });
}

fn decode(text: &str) {
    let file = Value::string(text).supplied_by(Supplier::File(FileId(0)));
    let composed = file.as_str().expect("it is a string");
    for decoder in ["yamldecode", "jsondecode", "csvdecode"] {
        let Some(value) = call(decoder, &file) else { continue };
        assert_parts_are_in(composed, &value);
        assert_reads_back(&value, "jsonencode", "jsondecode");
        assert_reads_back(&value, "yamlencode", "yamldecode");
    }
    let outline = text.replace('$', &GAP.to_string());
    if let Ok(document) = functions::decode_outline(&outline, Some(Span::at(FileId(0), 0))) {
        assert_parts_are_in(&outline, &document);
    }
}

fn call(name: &str, argument: &Value) -> Option<Value> {
    let function = functions::lookup(name).expect("the function is built in");
    function.call(std::slice::from_ref(argument), Span::at(FileId(0), 0), &Budget::of(1_000_000)).ok()
}

fn assert_parts_are_in(text: &str, value: &Value) {
    assert!(value.origin.is_none_or(|span| text.get(span.range()).is_some()), "{:?}", value.origin);
    value.children().for_each(|part| assert_parts_are_in(text, part));
}

/// Either function may give up, but what they do work out is the same value.
fn assert_reads_back(value: &Value, encoder: &str, decoder: &str) {
    let encode = |value: &Value| call(encoder, value)?.as_str().cloned();
    let Some(encoded) = encode(value) else { return };
    let decoded = call(decoder, &Value::string(encoded.clone())).expect("what is written can be read");
    if let Some(again) = encode(&decoded) {
        assert_eq!(again, encoded, "{encoder}");
    }
}

/// A module reads the text from a file, and another has it in a heredoc.
fn read_from_module(text: &str) {
    let heredoc = format!("resource \"aws_iam_policy\" \"a\" {{\n  policy = <<-END\n{text}\nEND\n}}\n");
    let all = format!("#- data.txt\n{text}\n#- main.tf{READER}#- heredoc/main.tf\n{heredoc}");
    let Ok(files) = InMemory::read(&all) else { return };
    check_all(&files, &Registry::built_in());

    let Some(template) = Template::of(&files.snapshot, FileId(0)) else { return };
    let offset = some_offset(&template.source().tree.text);
    if let Some(hover) = template.hover(offset) {
        assert_is_in_file(&files, hover.span);
    }
    if let Some(completions) = completion::in_template(&template, offset) {
        assert_is_in_file(&files, completions.span);
    }
}
