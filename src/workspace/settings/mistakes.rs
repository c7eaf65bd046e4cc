//! Finds the line that each problem of a settings file is about.

use crate::workspace::disk;

pub struct Mistake {
    /// Counted from 0.
    pub line: usize,
    pub line_text: String,
    pub message: String,
}

/// The parsed settings keep no places. So a problem goes to the first line that has a name which it quotes.
pub fn locate(text: &str, problems: &[String]) -> Vec<Mistake> {
    let broken_line = broken_line(text);
    let locate = |message: &String| {
        let mut quoted = message.split('`').skip(1).step_by(2);
        let line = broken_line.or_else(|| quoted.find_map(|name| line_with(text, name))).unwrap_or(0);
        Mistake { line, line_text: text.lines().nth(line).unwrap_or_default().to_owned(), message: message.clone() }
    };
    problems.iter().map(locate).collect()
}

fn broken_line(text: &str) -> Option<usize> {
    let span = toml::from_str::<serde_json::Value>(text).err()?.span()?;
    Some(disk::line_number(text.as_bytes(), span.start) - 1)
}

fn line_with(text: &str, name: &str) -> Option<usize> {
    let is_in_name = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
    let has_name = |code: &str| {
        let mut starts = code.match_indices(name).map(|(start, _)| start);
        starts.any(|start| !code[..start].ends_with(is_in_name) && !code[start + name.len()..].starts_with(is_in_name))
    };
    text.lines().position(|line| has_name(line.split('#').next().unwrap_or(line)))
}
