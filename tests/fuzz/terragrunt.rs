//! Fuzzes Terragrunt units.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| tf_analyzer::fuzzing::terragrunt(text));
