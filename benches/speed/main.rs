//! Times the release binary from outside, on generated modules. Run it with `cargo bench`.

mod layered;
mod measure;
#[expect(dead_code, unused_imports, reason = "the tests use the rest")]
#[expect(clippy::unwrap_used, reason = "test support")]
#[path = "../../tests/binary/support/mod.rs"]
mod support;
mod tidy;

fn main() {
    tidy::report();
    layered::report();
}
