//! The build script. It indexes the data in `schemas/`, so that the program parses only what it needs.
//!
//! It goes by the lines of formatted files. Tests hold each index against what the parsers read.

mod bundles;
mod facts;
mod packed;
mod rules;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use packed::Packer;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=schemas");
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(out.join("bundle_index.rs"), bundles::index()?)?;
    let mut packer = Packer::default();
    fs::write(out.join("rule_index.rs"), rules::index(&mut packer)?)?;
    fs::write(out.join("fact_index.rs"), facts::index(&mut packer)?)?;
    fs::write(out.join("catalogue_texts.rs"), catalogues(&mut packer)?)?;
    packer.write(&out)?;
    fs::write(out.join("successor_texts.rs"), texts_by_name("schemas/successors", "toml")?)?;
    fs::write(out.join("document_texts.rs"), texts_by_name("schemas/documents", "toml")?)
}

/// An array of each catalogue's name and its place among the packed texts.
fn catalogues(packer: &mut Packer) -> io::Result<String> {
    let mut pairs = String::new();
    for path in files_in(Path::new("schemas/catalogues"), "txt")? {
        pairs +=
            &format!("({:?}, {:?}),", path.file_stem().unwrap_or_default(), packer.add(&fs::read_to_string(&path)?));
    }
    Ok(format!("[{pairs}]"))
}

/// An array of each file's name, without its extension, and its text.
fn texts_by_name(folder: &str, extension: &str) -> io::Result<String> {
    let pair = |path: &PathBuf| format!("({:?}, {}),", path.file_stem().unwrap_or_default(), included(path));
    Ok(format!("[{}]", files_in(Path::new(folder), extension)?.iter().map(pair).collect::<String>()))
}

/// The files at any depth, in order of path.
fn files_in(folder: &Path, extension: &str) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            paths.extend(files_in(&path, extension)?);
        } else if path.extension().is_some_and(|own| own == extension) {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

/// The expression that embeds a text file.
fn included(path: &Path) -> String {
    embedded("include_str", path)
}

fn embedded(with_macro: &str, path: &Path) -> String {
    format!(r#"{with_macro}!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {:?}))"#, with_slashes(path))
}

/// Each section runs from a line that starts with `opening` to the next such line.
fn sections(text: &str, opening: &str) -> Vec<Range<usize>> {
    let mut starts = Vec::new();
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        if line.starts_with(opening) {
            starts.push(offset);
        }
        offset += line.len();
    }
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    starts.iter().zip(ends).map(|(&start, end)| start..end).collect()
}

/// The strings of the list that follows `key`.
fn list_after<'t>(section: &'t str, key: &str) -> impl Iterator<Item = &'t str> + use<'t> {
    let rest = section.split_once(key).map_or("", |(_, rest)| rest);
    quoted(rest.split(']').next().unwrap_or_default())
}

fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.split('"').skip(1).step_by(2)
}
