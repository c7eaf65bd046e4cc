//! Fuzzes encodings, the skimmer, settings, baselines, version files, sources and addresses.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tf_analyzer::fuzzing::workspace(bytes));
