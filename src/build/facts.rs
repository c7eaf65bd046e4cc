//! Indexes the entries in `schemas/facts/` by type.

use std::path::Path;
use std::{fs, io};

use super::{Packer, files_in, list_after, sections};

const FOLDER: &str = "schemas/facts";

pub fn index(packer: &mut Packer) -> io::Result<String> {
    let mut paths = files_in(Path::new(FOLDER), "toml")?;
    // A later entry overrides an earlier one, so the generated files come first.
    paths.sort_by_key(|path| !path.file_name().unwrap_or_default().to_string_lossy().starts_with("generated-"));
    let (mut files, mut entries) = (String::new(), Vec::new());
    for (file, path) in paths.iter().enumerate() {
        let provider = path.iter().nth(2).and_then(|first| Path::new(first).file_stem()).unwrap_or_default();
        let text = fs::read_to_string(path)?;
        files += &format!("File {{ provider: {provider:?}, bytes: {:?} }},\n", packer.add(&text));
        for bytes in sections(&text, "[[entry]]") {
            let entry = &text[bytes.clone()];
            let mut types: Vec<&str> =
                ["\nresources ", "\ndata_sources "].iter().flat_map(|key| list_after(entry, key)).collect();
            if entry.contains("\nevery_resource ") || entry.contains("\nprovider_block ") {
                types = vec![""];
            }
            entries.extend(types.into_iter().map(|name| (name.to_owned(), file, bytes.start, bytes.end)));
        }
    }
    entries.sort();
    entries.dedup();

    // Offsets into one string need no work when the program is loaded, as thousands of pointers would.
    let (mut names, mut rows) = (String::new(), String::new());
    for same_type in entries.chunk_by(|left, right| left.0 == right.0) {
        let start = names.len();
        names += &same_type[0].0;
        for (_, file, from, to) in same_type {
            rows += &format!("Row {{ name: {start}..{}, file: {file}, bytes: {from}..{to} }},\n", names.len());
        }
    }
    Ok(format!("static FILES: &[File] = &[{files}]; static NAMES: &str = {names:?}; static ROWS: &[Row] = &[{rows}];"))
}
