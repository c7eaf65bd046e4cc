//! Fuzzes tables, templates and JSON documents.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| tf_analyzer::fuzzing::data_files(text));
