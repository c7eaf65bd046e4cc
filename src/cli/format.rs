//! `tf-analyzer fmt`: formats files in place, or standard input.

use std::collections::{BTreeSet, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use ignore::WalkBuilder;
use rayon::prelude::*;

use super::COULD_NOT_RUN;
use super::concealed::{Concealed, Modules};
use super::overwrite::overwrite;
use super::project::kind_of;
use super::terminal::{self, one_line};
use crate::module::{FileKind, SourceFile};
use crate::syntax::{self, FileId, FormatStyle};
use crate::workspace::disk;

#[derive(clap::Args)]
#[command(
    args_override_self = true,
    after_help = "Terraform's spellings, such as `-check` and `-write=false`, work too.\n\n\
                  Exits with 1 if `--check` finds a file to change, and with 2 if a file could not be formatted."
)]
pub struct Arguments {
    /// Folders to search, files, or `-` for standard input
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Write nothing, and list the files that would change
    #[arg(long)]
    check: bool,
    /// Show the changes; add `--check` to leave the files alone
    #[arg(long)]
    diff: bool,
    /// Write nothing, but exit as if the files had been formatted
    #[arg(long)]
    no_write: bool,
    /// List no file names
    #[arg(long)]
    no_list: bool,
    /// Leave out the folders below those that are named
    #[arg(long)]
    no_recursive: bool,
}

struct Formatted {
    changed: bool,
    output: String,
}

/// A file that is not formatted yet, or is broken.
struct Unformatted {
    file: SourceFile,
    /// `None` if it cannot be formatted.
    new: Option<String>,
}

/// An edit that can be written, and what to print of it.
struct Change {
    old: String,
    new: String,
    output: String,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let (mut files, mut outcomes) = (BTreeSet::new(), Vec::new());
    for path in &arguments.paths {
        if path == Path::new("-") {
            outcomes.push(format_input(arguments).context("cannot format standard input"));
        } else if path.is_dir() {
            for found in files_under(path, arguments.no_recursive.then_some(1)) {
                match found {
                    Ok(file) => _ = files.insert(file),
                    Err(error) => outcomes.push(Err(error)),
                }
            }
        } else {
            files.insert(path.clone());
        }
    }
    outcomes.extend(format_files(files, arguments));

    let mut code = 0;
    for outcome in outcomes {
        match outcome {
            Ok(Formatted { changed, output }) => {
                terminal::print(&output)?;
                code = code.max(u8::from(changed && arguments.check));
            }
            Err(error) => {
                terminal::complain(&format!("{error:#}"));
                code = COULD_NOT_RUN;
            }
        }
    }
    Ok(code.into())
}

/// Nothing is written until all is read, since one file tells what is secret in another.
fn format_files(files: BTreeSet<PathBuf>, arguments: &Arguments) -> Vec<Result<Formatted>> {
    let modules = Modules::around(&files);
    let files = one_path_per_file(files);
    let unformatted: Vec<_> = files.par_iter().map(|path| read_if_unformatted(path)).collect();
    let changes = Vec::from_iter(unformatted.into_iter().map(|read| match read? {
        Some(unformatted) => change_of(unformatted, arguments, &modules).map(Some),
        None => Ok(None),
    }));
    let outcomes = files.par_iter().zip(changes).map(|(path, change)| {
        let outcome = change.and_then(|change| carry_out(path, change, arguments));
        outcome.with_context(|| format!("cannot format `{}`", path.display()))
    });
    outcomes.collect()
}

/// As in Terraform, hidden files and folders are skipped, and so is other tools' HCL.
fn files_under(top: &Path, max_depth: Option<usize>) -> impl Iterator<Item = Result<PathBuf>> {
    let is_ours = |path: &Path| {
        FileKind::of(path).is_some_and(|kind| kind.format_style() == FormatStyle::Terraform)
            && path.extension().is_some_and(|ending| ending != "json")
    };
    WalkBuilder::new(top).standard_filters(false).hidden(true).max_depth(max_depth).build().filter_map(move |entry| {
        match entry {
            Ok(entry) if is_ours(entry.path()) && !entry.path().is_dir() => {
                Some(Ok(entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned()))
            }
            Ok(_) => None,
            Err(error) => Some(Err(error.into())),
        }
    })
}

/// Links give a file several paths. The one that is kept has a name that we can format, and is no link if possible.
fn one_path_per_file(paths: BTreeSet<PathBuf>) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(paths);
    paths.sort_by_cached_key(|path| (FileKind::of(path).is_none(), path.is_symlink()));
    let mut seen = HashSet::new();
    // A path that leads nowhere stays, so that it is reported.
    paths.retain(|path| identity(path).map_or(true, |file| seen.insert(file)));
    paths.sort();
    paths
}

/// The inode is also the same for hard links.
#[cfg(unix)]
fn identity(path: &Path) -> io::Result<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    path.metadata().map(|metadata| (metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
fn identity(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

fn format_input(arguments: &Arguments) -> Result<Formatted> {
    let modules = Modules::around(&BTreeSet::new());
    let text = disk::read_stream(io::stdin().lock(), disk::MAX_SOURCE_MIB)?;
    let file = parse(Path::new("stdin.tf"), &text)?;
    let formatted = formatted(&file).with_context(|| why_unformatted(&file, &modules.input(&file)))?;
    let changed = formatted != text;
    let output = match (arguments.diff, arguments.check) {
        (true, _) => modules.input(&file).diff("stdin", &text, &formatted),
        (false, true) => String::new(),
        (false, false) => formatted,
    };
    Ok(Formatted { changed, output })
}

fn read_if_unformatted(path: &Path) -> Result<Option<Unformatted>> {
    let old = disk::read_text(path, disk::MAX_SOURCE_MIB)?;
    let file = parse(path, &old)?;
    let new = formatted(&file);
    Ok((new.as_ref() != Some(&old)).then_some(Unformatted { file, new }))
}

fn change_of(Unformatted { file, new }: Unformatted, arguments: &Arguments, modules: &Modules) -> Result<Change> {
    let Some(new) = new else { bail!(why_unformatted(&file, &modules.file(&file)?)) };
    let (name, old) = (one_line(&file.path.to_string_lossy()), file.tree.text.to_string());
    let output = match (arguments.diff, arguments.no_list) {
        (true, _) => modules.file(&file)?.diff(&name, &old, &new),
        (false, true) => String::new(),
        (false, false) => name + "\n",
    };
    Ok(Change { old, new, output })
}

fn carry_out(path: &Path, change: Option<Change>, arguments: &Arguments) -> Result<Formatted> {
    let Some(Change { old, new, output }) = change else {
        return Ok(Formatted { changed: false, output: String::new() });
    };
    if !arguments.check && !arguments.no_write {
        overwrite(path, old.as_bytes(), new.as_bytes())?;
    }
    Ok(Formatted { changed: true, output })
}

fn parse(path: &Path, text: &str) -> Result<SourceFile> {
    Ok(SourceFile::parse(FileId::default(), path.into(), kind_of(path)?, text))
}

pub fn formatted(file: &SourceFile) -> Option<String> {
    file.tree.errors.is_empty().then(|| syntax::format(&file.tree, file.format_style()))?
}

fn why_unformatted(file: &SourceFile, concealed: &Concealed) -> String {
    match file.tree.errors.first() {
        Some(error) => concealed.error(&file.tree.text, error),
        None => "JSON files are not formatted".into(),
    }
}
