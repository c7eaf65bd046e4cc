//! The `tf-analyzer` binary.

fn main() -> std::process::ExitCode {
    tf_analyzer::run()
}
