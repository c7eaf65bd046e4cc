//! Fuzzes the item cutter.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| tf_analyzer::fuzzing::cutter(text));
