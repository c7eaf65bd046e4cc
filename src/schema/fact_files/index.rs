//! Finds the entries about a type, and parses no others.

use std::ops::Range;

use serde::Deserialize;

use super::entry::FactEntry;
use crate::schema::packed;

pub(super) struct File {
    /// The name of its provider's bundle.
    pub provider: &'static str,
    /// Where it is among the packed texts.
    pub bytes: Range<usize>,
}

/// One entry, for one of its types.
struct Row {
    /// Where the type's name is in `NAMES`. It is empty for an entry about every resource or the `provider` block.
    name: Range<u32>,
    file: u32,
    bytes: Range<u32>,
}

// `src/build/facts.rs` writes `FILES` in the order in which they apply, `NAMES`, and `ROWS` in order of name.
include!(concat!(env!("OUT_DIR"), "/fact_index.rs"));

/// The entries that may be about a type, in the order in which they apply. The `provider` block has no name.
pub(super) fn entries(provider: &str, type_name: Option<&str>) -> Vec<FactEntry> {
    let mut rows: Vec<&Row> = type_name.into_iter().chain([""]).flat_map(rows_named).collect();
    rows.retain(|row| FILES[row.file as usize].provider == provider);
    rows.sort_by_key(|row| (row.file, row.bytes.start));
    let read = |row: &Row| {
        let start = FILES[row.file as usize].bytes.start;
        let text = packed::text(start + row.bytes.start as usize..start + row.bytes.end as usize);
        parse(&text).expect("tests read every fact file")
    };
    rows.into_iter().flat_map(read).collect()
}

fn rows_named(name: &str) -> impl Iterator<Item = &'static Row> {
    let first = ROWS.partition_point(|row| slice(NAMES, &row.name) < name);
    ROWS[first..].iter().take_while(move |row| slice(NAMES, &row.name) == name)
}

fn slice(text: &'static str, range: &Range<u32>) -> &'static str {
    &text[range.start as usize..range.end as usize]
}

pub(super) fn parse(text: &str) -> Result<Vec<FactEntry>, toml::de::Error> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Entries {
        entry: Vec<FactEntry>,
    }
    Ok(toml::from_str::<Entries>(text)?.entry)
}

#[cfg(test)]
pub(super) fn files() -> &'static [File] {
    FILES
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_index_agrees_with_the_parser() {
        let mut row_count = 0;
        for (position, file) in FILES.iter().enumerate() {
            for entry in
                parse(&packed::text(file.bytes.clone())).unwrap_or_else(|error| panic!("{}: {error}", file.provider))
            {
                let names = match entry.every_resource || entry.provider_block {
                    true => BTreeSet::from([""]),
                    false => entry.resources.iter().chain(&entry.data_sources).map(|name| name.as_str()).collect(),
                };
                for name in names {
                    assert!(rows_named(name).any(|row| row.file as usize == position), "{name}");
                    row_count += 1;
                }
            }
        }
        assert_eq!(row_count, ROWS.len());
    }
}
