//! Writes to the user's terminal, or to whatever stands in its place.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{MultiProgress, ProgressBar};
use tokio::sync::oneshot;

use crate::workspace::paths::relative;

/// Writes the text as it is. A reader that has left, such as `head`, is no failure.
pub fn print(text: &str) -> Result<()> {
    write(io::stdout().lock(), text)
}

/// As [`print`], but drops colours where they are not wanted.
pub fn print_styled(text: &str) -> Result<()> {
    write(anstream::stdout().lock(), text)
}

fn write(mut output: impl Write, text: &str) -> Result<()> {
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

pub fn complain(message: &str) {
    _ = writeln!(io::stderr(), "error: {}", harmless(message));
}

/// Replaces the characters that would command a terminal, or reorder what it shows. Line feeds and tabs stay.
pub fn harmless(text: &str) -> String {
    let is_command = |character: char| {
        character.is_control() && !matches!(character, '\n' | '\t')
            || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.replace(is_command, "\u{fffd}")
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
        let spinner = spinners.add(ProgressBar::new_spinner().with_message(harmless(title)));
        spinner.enable_steady_tick(Duration::from_millis(100));
        std::thread::spawn(move || {
            _ = finished.blocking_recv();
            spinner.finish_and_clear();
        });
    }
}
