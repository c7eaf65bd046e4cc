//! Fuzzes packs of rules.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| tf_analyzer::fuzzing::packs(text));
