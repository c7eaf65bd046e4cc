//! `check --fix` and `check --diff`: makes the safe fixes in memory, and then writes or shows them.
//!
//! One fix can make room for another, so this goes in rounds. Each round checks the last one's work, and undoes it if a
//! module has gained an error or a warning.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::concealed::Modules;
use super::format::formatted;
use super::overwrite::overwrite;
use super::report::counted;
use super::terminal::{self, one_line, shown_path};
use crate::module::{Snapshot, SourceFile};
use crate::rules::{Diagnostic, Fix, may_follow_a_safe_fix, safe_fix};
use crate::syntax::{FileId, TextEdit};
use crate::workspace::{Workspace, disk};

/// Only a longer chain of unused values needs more rounds, and a second `--fix` goes on with it.
const MAX_ROUNDS: usize = 50;

/// The fixes that have passed their trial, by the path of their file.
#[derive(Default)]
pub struct Fixes(BTreeMap<PathBuf, Change>);

struct Change {
    old: Arc<SourceFile>,
    new: String,
    titles: Vec<String>,
}

/// What one check of a folder has found to do.
struct Round {
    fault_count: usize,
    changes: Vec<Change>,
}

impl Fixes {
    /// `wanted` picks the findings of a folder that are to be fixed. Afterwards the workspace has the fixed texts.
    pub fn find(
        workspace: &Workspace,
        folders: &BTreeSet<PathBuf>,
        wanted: impl Fn(&Snapshot, &Path, Vec<Diagnostic>) -> Vec<Diagnostic> + Sync,
    ) -> Self {
        let plan = |snapshot: &Snapshot, directory: &Path, found: Vec<Diagnostic>| {
            let fault_count = found.iter().filter(|finding| !may_follow_a_safe_fix(finding)).count();
            let (linked, policy) = (snapshot.module_at(directory), workspace.policy_in(directory));
            let found = wanted(snapshot, directory, found);
            let fixes = found.iter().filter_map(|finding| safe_fix(snapshot, linked?, &policy, finding));
            (directory.to_owned(), Round { fault_count, changes: changes_of(snapshot, fixes) })
        };
        let (mut fixes, mut folders) = (Self::default(), folders.clone());
        let mut on_trial: BTreeMap<PathBuf, Round> = BTreeMap::new();
        for number in 0..=MAX_ROUNDS {
            for (folder, round) in workspace.check_folders(&folders, plan) {
                match on_trial.remove(&folder) {
                    Some(last) if round.fault_count > last.fault_count => {
                        last.changes.iter().for_each(|change| change.undo(workspace));
                        continue;
                    }
                    Some(last) => last.changes.into_iter().for_each(|change| fixes.add(change)),
                    None => {}
                }
                if number < MAX_ROUNDS && !round.changes.is_empty() {
                    round.changes.iter().for_each(|change| workspace.open(&change.old.path, &change.new));
                    on_trial.insert(folder, round);
                }
            }
            folders = on_trial.keys().cloned().collect();
            if folders.is_empty() {
                break;
            }
        }
        fixes
    }

    fn add(&mut self, mut change: Change) {
        if let Some(earlier) = self.0.remove(&*change.old.path) {
            change = Change { old: earlier.old, new: change.new, titles: [earlier.titles, change.titles].concat() };
        }
        self.0.insert(change.old.path.to_path_buf(), change);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Prints a diff of each file, without its secrets.
    pub fn show(&self, workspace: &Workspace, working_directory: &Path) -> Result<()> {
        let modules = Modules::around(&self.0.keys().cloned().collect());
        for (path, change) in &self.0 {
            let name = one_line(&shown_path(path, working_directory));
            match disk::read_text(path, disk::MAX_SOURCE_MIB) {
                Ok(_) => terminal::print(&modules.file(&change.old)?.diff(&name, &change.old.tree.text, &change.new))?,
                Err(error) => change.give_up(workspace, &name, error.into()),
            }
        }
        Ok(())
    }

    pub fn write(&self, workspace: &Workspace, working_directory: &Path) {
        let (mut fix_count, mut file_count) = (0, 0);
        for (path, change) in &self.0 {
            let name = shown_path(path, working_directory);
            // This refuses a file whose bytes its text would not give back, and says why.
            let is_text = disk::read_text(path, disk::MAX_SOURCE_MIB).map_err(anyhow::Error::from);
            match is_text.and_then(|_| overwrite(path, change.old.tree.text.as_bytes(), change.new.as_bytes())) {
                Ok(()) => {
                    change.titles.iter().for_each(|title| terminal::inform(&format!("{name}: {title}")));
                    (fix_count, file_count) = (fix_count + change.titles.len(), file_count + 1);
                }
                Err(error) => change.give_up(workspace, &name, error),
            }
        }
        terminal::inform(&format!("Fixed {} in {}", counted(fix_count, "finding"), counted(file_count, "file")));
    }
}

impl Change {
    fn undo(&self, workspace: &Workspace) {
        workspace.open(&self.old.path, &self.old.tree.text);
    }

    fn give_up(&self, workspace: &Workspace, name: &str, error: anyhow::Error) {
        self.undo(workspace);
        workspace.notifier().problem(format!("cannot fix `{name}`: {error:#}"));
    }
}

/// Makes the fixes that do not touch an earlier one. The others wait for the next round.
fn changes_of(snapshot: &Snapshot, fixes: impl Iterator<Item = Fix>) -> Vec<Change> {
    let mut edits_by_file: BTreeMap<FileId, Vec<TextEdit>> = BTreeMap::new();
    let mut titles_by_file: BTreeMap<FileId, Vec<String>> = BTreeMap::new();
    for Fix { title, edits, .. } in fixes {
        let is_blocked = |edit: &TextEdit| {
            let mut taken = edits_by_file.get(&edit.span.file).into_iter().flatten();
            taken.any(|other| other.span.start <= edit.span.end && edit.span.start <= other.span.end)
        };
        if edits.is_empty() || edits.iter().any(is_blocked) {
            continue;
        }
        titles_by_file.entry(edits[0].span.file).or_default().push(title);
        for edit in edits {
            edits_by_file.entry(edit.span.file).or_default().push(edit);
        }
    }
    let mut changes = Vec::new();
    for (file, edits) in edits_by_file {
        let Some(old) = snapshot.file(file) else { continue };
        let titles = titles_by_file.remove(&file).unwrap_or_default();
        changes.push(Change { old: old.clone(), new: edited(old, edits), titles });
    }
    changes
}

/// A file that was formatted stays so, although an edit may change what has to be aligned.
fn edited(file: &SourceFile, mut edits: Vec<TextEdit>) -> String {
    let mut text = file.tree.text.to_string();
    edits.sort_by_key(|edit| edit.span);
    edits.iter().rev().for_each(|edit| text.replace_range(edit.span.range(), &edit.text));
    // Removing the last block leaves the blank line before it.
    for newline in ["\n", "\r\n"] {
        if text.ends_with(&newline.repeat(2)) && !file.tree.text.ends_with(&newline.repeat(2)) {
            text.truncate(text.len() - newline.len());
        }
    }
    if formatted(file).as_deref() != Some(&*file.tree.text) {
        return text;
    }
    formatted(&SourceFile::parse(file.id(), file.path.clone(), file.kind, &text)).unwrap_or(text)
}
