//! Writes to the user's terminal, or to whatever stands in its place.
//!
//! File names and source text may come from a stranger. This module decides how they are kept from commanding a
//! terminal, or a CI runner that reads the log.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{MultiProgress, ProgressBar};
use regex::{Captures, regex};
use tokio::sync::oneshot;

use crate::workspace::paths::relative;

/// Writes the text as it is. A reader that has left, such as `head`, is no failure.
pub fn print(text: &str) -> Result<()> {
    write(io::stdout().lock(), text)
}

/// Like [`print`], but drops colours where they are not wanted.
pub fn print_styled(text: &str) -> Result<()> {
    write(anstream::stdout().lock(), text)
}

/// Prints the same JSON value, spelled so that no CI runner finds a command in a string.
pub fn print_json(json: &str) -> Result<()> {
    print(&escape_commands(json, |last| format!("\\u{:04x}", u32::from(last))))
}

fn write(mut output: impl Write, text: &str) -> Result<()> {
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Tells what a command has done, where that is not its output.
pub fn inform(message: &str) {
    _ = writeln!(io::stderr(), "{}", one_line(message));
}

pub fn complain(message: &str) {
    _ = writeln!(io::stderr(), "error: {}", one_line(message));
}

/// Prints help, or what is wrong with the arguments. A shell's `*` can put any file's name among those.
pub fn exit_with_usage(error: &clap::Error) -> ! {
    let text = error.to_string();
    let shown = harmless(&text);
    if shown == text || !error.use_stderr() {
        error.exit();
    }
    _ = write!(io::stderr(), "{shown}");
    std::process::exit(error.exit_code())
}

/// Replaces the characters that would command a terminal or reorder what it shows, and breaks up the commands of CI
/// runners with a backslash. Line feeds and tabs stay.
pub fn harmless(text: &str) -> String {
    let is_command = |character: char| {
        character.is_control() && !matches!(character, '\n' | '\t')
            || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    break_commands(&text.replace(is_command, "\u{fffd}"))
}

/// Like [`harmless`], for a file's name or anything else that must not begin a new line.
pub fn one_line(text: &str) -> String {
    harmless(&text.replace('\n', "\\n"))
}

/// A pipe gets the exact bytes, so that `patch` can apply them, unless it may be the log of a CI job.
pub fn shown_diff(diff: String) -> String {
    let is_ci = ["CI", "GITHUB_ACTIONS", "TF_BUILD"].into_iter().any(|name| std::env::var_os(name).is_some());
    if io::stdout().is_terminal() {
        harmless(&diff.replace("\r\n", "\n"))
    } else if is_ci {
        break_commands(&diff)
    } else {
        diff
    }
}

fn break_commands(text: &str) -> String {
    escape_commands(text, |last| format!("\\{last}"))
}

/// Runners obey `::` at the start of a line, even indented, and `##[` or `##vso[` anywhere in it.
///
/// Only a marker's last character is escaped, so the start of a text is escaped as it is within the whole.
fn escape_commands(text: &str, escape: impl Fn(char) -> String) -> String {
    if !text.contains("::") && !text.contains("##") {
        return text.to_owned();
    }
    let escape_last = |marker: &Captures| {
        let mut escaped = marker[0].to_owned();
        let last = escaped.pop().map(&escape).unwrap_or_default();
        escaped + &last
    };
    regex!(r"(?mR)^\s*::|##[a-zA-Z]*\[").replace_all(text, escape_last).into_owned()
}

/// A path relative to the working directory, with forward slashes.
pub fn shown_path(path: &Path, working_directory: &Path) -> String {
    relative(path, working_directory).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

pub fn working_directory() -> Result<PathBuf> {
    let directory = std::env::current_dir().context("cannot find the working directory")?;
    Ok(crate::workspace::paths::normalize(&directory))
}

/// Shows a spinner until the work has finished, if standard error is a terminal.
pub fn show_progress(spinners: &MultiProgress, title: &str, finished: oneshot::Receiver<()>) {
    if !spinners.is_hidden() {
        let spinner = spinners.add(ProgressBar::new_spinner().with_message(one_line(title)));
        spinner.enable_steady_tick(Duration::from_millis(100));
        std::thread::spawn(move || {
            _ = finished.blocking_recv();
            spinner.finish_and_clear();
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn breaks_only_what_a_runner_would_obey() {
        for (text, shown) in [
            ("::error::a", r":\:error::a"),
            ("a\n \u{a0}:::b", "a\n \u{a0}:\\::b"),
            ("a ###[group] ##vso[task]", r"a ###\[group] ##vso\[task]"),
            ("provider::aws::arn_parse() ## [a]", "provider::aws::arn_parse() ## [a]"),
        ] {
            assert_eq!([harmless(text), harmless(shown)], [shown; 2]);
        }
        assert_eq!(one_line("a\n::b\r"), "a\\n::b\u{fffd}");
    }
}
