//! The text of a baseline: JSON Lines, with a header and then one line for each finding.
//!
//! Each line stands alone and their order means nothing, so Git can merge two versions of the file. Users commit it,
//! so every later release has to read each version that was ever written.

use std::path::Path;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::{Entry, Landmark};
use crate::syntax::Name;
use crate::workspace::paths::{normalize, shown_folder};

const FORMAT: &str = "tf-analyzer baseline";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Line {
    path: String,
    #[serde(rename = "in", default, skip_serializing_if = "String::is_empty")]
    address: String,
    code: Name,
    #[serde(rename = "at", default, skip_serializing_if = "String::is_empty")]
    words: String,
}

#[derive(Default)]
pub(super) struct Parsed {
    /// Each with its line number.
    pub entries: Vec<(usize, Entry)>,
    /// The numbers of the lines that are no entry, such as the markers of a merge conflict.
    pub bad_lines: Vec<usize>,
}

/// Paths in the text are relative to `base`.
pub(super) fn parse(text: &str, base: &Path) -> Result<Parsed> {
    let (mut parsed, mut has_header) = (Parsed::default(), false);
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        if let Ok(Line { path, address, code, words }) = serde_json::from_str(line) {
            let landmark = Landmark { path: normalize(&base.join(path)).into(), address, words };
            parsed.entries.push((number, Entry { landmark, code }));
            continue;
        }
        match serde_json::from_str::<Header>(line).ok().filter(|header| header.format == FORMAT) {
            Some(Header { version: VERSION, .. }) => has_header = true,
            Some(Header { version, .. }) => bail!("its format is version {version}, which needs a later tf-analyzer"),
            None => parsed.bad_lines.push(number),
        }
    }
    if !has_header && !text.trim().is_empty() {
        bail!("it is not a file that `--write-baseline` wrote");
    }
    Ok(parsed)
}

pub(super) fn print(entries: Vec<Entry>, base: &Path) -> Result<String> {
    let as_line = |Entry { landmark: Landmark { path, address, words }, code }| Line {
        path: shown_folder(&path, base),
        address,
        code,
        words,
    };
    let mut lines = Vec::from_iter(entries.into_iter().map(as_line));
    lines.sort();
    let mut text = serde_json::to_string(&Header { format: FORMAT.to_owned(), version: VERSION })? + "\n";
    for line in lines {
        text += &(serde_json::to_string(&line)? + "\n");
    }
    Ok(text)
}
