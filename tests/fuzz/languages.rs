//! Fuzzes test, mock, query, stack, lock and JSON files.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| tf_analyzer::fuzzing::languages(text));
