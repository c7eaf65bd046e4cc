//! Indexes the rules in `schemas/rules/` by code and by type.

use std::ops::Range;
use std::path::Path;
use std::{fs, io};

use super::{Packer, files_in, list_after, quoted, sections, with_slashes};

struct IndexedRule {
    code: String,
    file: usize,
    bytes: Range<usize>,
    types: Vec<String>,
}

pub fn index(packer: &mut Packer) -> io::Result<String> {
    let paths = files_in(Path::new("schemas/rules"), "hcl")?;
    let (mut files, mut rules) = (String::new(), Vec::new());
    for (file, path) in paths.iter().enumerate() {
        let text = fs::read_to_string(path)?;
        let in_file = sections(&text, "rule \"");
        let header_end = in_file.first().map_or(text.len(), |first| first.start);
        files += &format!(
            "File {{ path: {:?}, bytes: {:?}, header_end: {header_end} }},\n",
            with_slashes(path),
            packer.add(&text)
        );
        for bytes in in_file {
            let rule = &text[bytes.clone()];
            let code = quoted(rule).next().unwrap_or_default().to_owned();
            rules.push(IndexedRule { code, file, bytes, types: list_after(rule, "\n  on ").map(From::from).collect() });
        }
    }
    rules.sort_by(|left, right| left.code.cmp(&right.code));

    let (mut entries, mut types) = (String::new(), Vec::new());
    for (position, IndexedRule { code, file, bytes, types: own_types }) in rules.iter().enumerate() {
        entries += &format!("Entry {{ code: {code:?}, file: {file}, bytes: {bytes:?} }},\n");
        types.extend(own_types.iter().map(|name| (name, position)));
    }
    types.sort();
    let (prefixes, exact): (Vec<_>, Vec<_>) = types.into_iter().partition(|(name, _)| name.ends_with('*'));
    Ok(format!(
        "const FILE_COUNT: usize = {};
        const RULE_COUNT: usize = {};
        static FILES: [File; FILE_COUNT] = [{files}];
        static ENTRIES: [Entry; RULE_COUNT] = [{entries}];
        static BY_TYPE: &[(&str, usize)] = &{exact:?};
        static BY_PREFIX: &[(&str, usize)] = &{prefixes:?};",
        paths.len(),
        rules.len(),
    ))
}
