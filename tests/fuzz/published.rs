//! Fuzzes manuals, the registry's answers and schemas as text.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| tf_analyzer::fuzzing::published(text));
