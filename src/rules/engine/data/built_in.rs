//! The rules in `schemas/rules/`. Each is parsed when it is first asked for, so their number costs nothing at the start.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::DataRule;
use super::reading::Reader;
use super::rule::Preamble;
use crate::module::{FileKind, SourceFile};
use crate::rules::engine::type_name::TypeName;
use crate::schema::packed;
use crate::syntax::FileId;

struct File {
    path: &'static str,
    /// Among the packed texts.
    bytes: Range<usize>,
    /// Where its first rule starts.
    header_end: usize,
}

struct Entry {
    code: &'static str,
    file: usize,
    bytes: Range<usize>,
}

// `src/build/rules.rs` writes `FILES`, `ENTRIES` in order of code, and `BY_TYPE` and `BY_PREFIX` in order of type.
include!(concat!(env!("OUT_DIR"), "/rule_index.rs"));

static PREAMBLES: [OnceLock<Option<Arc<Preamble>>>; FILE_COUNT] = [const { OnceLock::new() }; FILE_COUNT];
static RULES: [OnceLock<Option<Box<DataRule>>>; RULE_COUNT] = [const { OnceLock::new() }; RULE_COUNT];

pub(in crate::rules) fn codes<'c>() -> impl Iterator<Item = &'c str> {
    ENTRIES.iter().map(|entry| entry.code)
}

pub(in crate::rules) fn has(code: &str) -> bool {
    position_of(code).is_some()
}

pub(in crate::rules) fn by_code(code: &str) -> Option<&'static DataRule> {
    rule_at(position_of(code)?)
}

pub(in crate::rules::engine) fn on(type_name: &TypeName) -> Vec<&'static DataRule> {
    let text = type_name.to_string();
    let first = BY_TYPE.partition_point(|(name, _)| **name < *text);
    let exact = BY_TYPE[first..].iter().take_while(|(name, _)| *name == text);
    let by_prefix = BY_PREFIX.iter().filter(|(prefix, _)| text.starts_with(prefix.trim_end_matches('*')));
    exact.chain(by_prefix).filter_map(|&(_, position)| rule_at(position)).collect()
}

fn position_of(code: &str) -> Option<usize> {
    ENTRIES.binary_search_by_key(&code, |entry| entry.code).ok()
}

fn rule_at(position: usize) -> Option<&'static DataRule> {
    let read = || {
        let Entry { file, bytes, .. } = &ENTRIES[position];
        let preamble = preamble_of(*file)?;
        let source = parse(&FILES[*file], bytes.clone());
        let rule = Reader::new(&source).rule(source.body().blocks().next()?, preamble)?;
        Some(Box::new(DataRule { is_built_in: true, ..rule }))
    };
    RULES[position].get_or_init(read).as_deref()
}

fn preamble_of(position: usize) -> Option<&'static Arc<Preamble>> {
    let file = &FILES[position];
    PREAMBLES[position].get_or_init(|| Reader::new(&parse(file, 0..file.header_end)).preamble().map(Arc::new)).as_ref()
}

fn parse(file: &File, bytes: Range<usize>) -> Arc<SourceFile> {
    let text = packed::text(file.bytes.start + bytes.start..file.bytes.start + bytes.end);
    Arc::new(SourceFile::parse(FileId::NONE, Path::new(file.path).into(), FileKind::Foreign, &text))
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::super::examples::{Strictness, failures_of};
    use super::*;
    use crate::module::Module;
    use crate::rules::{Pack, Registry};
    use crate::syntax::{FormatStyle, format};

    /// Each file as a user's pack would be read.
    fn packs() -> impl Iterator<Item = (&'static File, Arc<Pack>)> {
        FILES.iter().map(|file| {
            let folder = Module::new(Path::new("/"), vec![parse(file, 0..file.bytes.len())]);
            (file, Arc::new(Pack::read(Arc::new(folder))))
        })
    }

    #[test]
    fn the_files_are_faultless_and_formatted() {
        for (file, pack) in packs() {
            let (tree, faults) = (&pack.folder.files[0].tree, pack.faults(&Registry::new(vec![pack.clone()])));
            assert!(tree.errors.is_empty() && faults.is_empty(), "{}: {:#?} {faults:#?}", file.path, tree.errors);
            let on_disk = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(file.path)).ok();
            assert_eq!(format(tree, FormatStyle::LayoutOnly), on_disk, "{}", file.path);
        }
    }

    #[test]
    fn the_index_agrees_with_the_parser() {
        let mut count = 0;
        for (file, pack) in packs() {
            for rule in pack.rules() {
                let indexed = by_code(&rule.code).unwrap_or_else(|| panic!("`{}` is not indexed", rule.code));
                assert_eq!(indexed.describe().page, rule.describe().page);
                assert_eq!(indexed.preamble.constants.len(), rule.preamble.constants.len(), "{}", file.path);
                assert_eq!(indexed.preamble.providers, rule.preamble.providers, "{}", file.path);
                for type_name in &rule.on {
                    assert!(on(type_name).iter().any(|found| found.code == rule.code), "{type_name}: {}", rule.code);
                }
                count += 1;
            }
        }
        assert_eq!(count, RULE_COUNT);
    }

    #[test]
    fn every_example_holds() {
        let registry = Registry::built_in();
        let failures_in = |code| failures_of(by_code(code).unwrap(), &registry, Strictness::BuiltIn);
        let describe =
            |code| Vec::from_iter(failures_in(code).into_iter().map(|it| format!("`{code}`: {}", it.message)));
        let failures: Vec<String> = Vec::from_iter(codes()).into_par_iter().flat_map_iter(describe).collect();
        assert!(failures.is_empty(), "{failures:#?}");
    }
}
