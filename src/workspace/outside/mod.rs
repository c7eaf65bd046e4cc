//! Searches for a module's names in what we cannot follow: Terragrunt, scripts, and readers of its state.

mod terragrunt;

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use regex::{Regex, regex};

use super::paths::folder_of;
use super::{Workspace, disk};
use crate::ide::rename::{Followed, OutsideUse, Surroundings};
use crate::module::{FileKind, Module, SourceFile, Symbol, is_configuration_file};

const SCRIPT_ENDINGS: [&str; 17] = [
    ".sh",
    ".bash",
    ".zsh",
    ".ps1",
    ".bat",
    ".cmd",
    ".py",
    ".yml",
    ".yaml",
    ".mk",
    "Makefile",
    "justfile",
    "Justfile",
    "Jenkinsfile",
    "Dockerfile",
    ".groovy",
    ".env",
];
/// A file with no ending is a script in one of these.
const SCRIPT_FOLDERS: [&str; 3] = ["bin", "script", "scripts"];
const MAX_SCRIPT_MIB: u64 = 1;

/// Stands where a name ends. Unlike `\b`, it counts `-` as a letter.
const END: &str = r"(?:[^\w-]|$)";

/// Each kind of file is read when it is first needed, and once.
pub struct Outside<'a> {
    workspace: &'a Workspace,
    all_files: OnceCell<Vec<PathBuf>>,
    scripts: OnceCell<Vec<(PathBuf, String)>>,
    terragrunt_files: OnceCell<Vec<Arc<SourceFile>>>,
    /// The configuration of each folder that reads another root's state.
    state_readers: OnceCell<Vec<Vec<(PathBuf, String)>>>,
}

impl Workspace {
    pub fn outside(&self) -> Outside<'_> {
        let (all_files, scripts, terragrunt_files, state_readers) = Default::default();
        Outside { workspace: self, all_files, scripts, terragrunt_files, state_readers }
    }
}

impl Surroundings for Outside<'_> {
    fn use_of(&self, module: &Module, symbol: &Symbol, followed: &Followed) -> Option<OutsideUse> {
        let is_root = self.workspace.layout().is_root(&module.directory);
        let of_root = || self.in_scripts(module, symbol).or_else(|| self.in_state_readers(module, symbol, followed));
        self.in_terragrunt(module, symbol, followed).or_else(|| is_root.then(of_root)?)
    }

    fn obstacle_to_editing(&self, file: &SourceFile) -> Option<&'static str> {
        if file.is_generated {
            return Some("is code that Terragrunt generates");
        }
        // An editor that has the file open in its true encoding has no replacement character in its text.
        let may_be_lossy = file.tree.text.contains(char::REPLACEMENT_CHARACTER) || file.encoding_error.is_some();
        let saved = may_be_lossy.then(|| disk::read_decoded(&file.path, disk::MAX_SOURCE_MIB).ok())??.form;
        let is_open = self.workspace.opened_as(&file.path, &file.real).is_some();
        let is_lossy = saved.has_replacements || saved.encoding != encoding_rs::UTF_8 && !is_open;
        is_lossy.then_some("is not saved as UTF-8, so an edit would not keep its other bytes")
    }
}

impl Outside<'_> {
    fn in_scripts(&self, module: &Module, symbol: &Symbol) -> Option<OutsideUse> {
        let name = regex::escape(symbol.name());
        let search = pattern(&match symbol {
            Symbol::Variable(_) => format!(r#"TF_VAR_{name}{END}|-var[ =]+\\?["']?{name}="#),
            Symbol::Output(_) => {
                format!(r"(?:terraform|terragrunt|tofu)\b.* output(?: +-\S+)* +{name}{END}|\.{name}\.value{END}")
            }
            Symbol::Resource { .. } | Symbol::Call(_) => {
                format!(r#"-(?:target|replace|exclude)[ =]+\\?["']?{}{END}"#, regex::escape(&symbol.to_string()))
            }
            _ => return None,
        })?;
        // A script that is about another root with such a variable does not name this one's folder.
        let has_rival = matches!(symbol, Symbol::Variable(_)) && self.is_declared_elsewhere(module, symbol);
        let folder_name = module.directory.file_name()?.to_string_lossy();
        for (path, text) in self.scripts() {
            let is_concerned = !has_rival || path.starts_with(&module.directory) || text.contains(&*folder_name);
            if let Some(found) = search.find(text).filter(|_| is_concerned) {
                return Some(outside_use("a script", path, text, found.start()));
            }
        }
        None
    }

    fn in_state_readers(&self, module: &Module, symbol: &Symbol, followed: &Followed) -> Option<OutsideUse> {
        let Symbol::Output(name) = symbol else { return None };
        let name = regex::escape(name);
        let direct = output_read(&name)?;
        let any_read = pattern(&format!(r#"\.{name}{END}|[\[,]\s*"{name}"\s*[\],)]"#))?;
        for files in self.state_readers() {
            // All the outputs may be kept in a local value, looked up by name, or given to a module.
            let (search, called) = match files.iter().find(|(_, text)| whole_outputs().is_match(text)) {
                Some((path, _)) => (&any_read, self.called_from(folder_of(path))),
                None => (&direct, Vec::new()),
            };
            for (path, text) in files.iter().chain(&called).filter(|(path, _)| folder_of(path) != module.directory) {
                if let Some(found) = search.find_iter(text).find(|found| !followed.has(path, found.range())) {
                    return Some(outside_use("a reader of remote state", path, text, found.start()));
                }
            }
        }
        None
    }

    fn is_declared_elsewhere(&self, module: &Module, variable: &Symbol) -> bool {
        let layout = self.workspace.layout();
        let holders = layout.holders_of(&module.directory);
        let mut others = layout.folders().filter(|(folder, _)| !holders.contains(folder));
        others.any(|(folder, summary)| summary.variables.contains(variable.name()) && layout.is_root(folder))
    }

    fn all_files(&self) -> &[PathBuf] {
        self.all_files.get_or_init(|| {
            let mut paths = Vec::new();
            for visited in self.workspace.walk_roots() {
                paths.extend(visited.files.iter().map(|name| visited.folder.join(name)));
            }
            paths
        })
    }

    fn scripts(&self) -> &[(PathBuf, String)] {
        self.scripts.get_or_init(|| {
            let mut scripts = Vec::new();
            for folder in self.workspace.surveyed_folders(|found| found.has_scripts) {
                let names = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
                for path in names.filter(|name| is_script(&folder, name)).map(|name| folder.join(name)) {
                    scripts.extend(disk::read_decoded(&path, MAX_SCRIPT_MIB).map(|script| (path, script.text)));
                }
            }
            scripts.sort();
            scripts
        })
    }

    /// The configuration of the local modules that a folder calls, at any depth.
    fn called_from(&self, folder: &Path) -> Vec<(PathBuf, String)> {
        let (mut pending, mut seen) = (vec![folder.to_owned()], BTreeSet::new());
        while let Some(caller) = pending.pop() {
            let callees = Vec::from_iter(self.workspace.layout().callees_of(&caller).map(Path::to_owned));
            pending.extend(callees.into_iter().filter(|callee| seen.insert(callee.clone())));
        }
        let mut paths = Vec::from_iter(seen.iter().flat_map(|callee| disk::source_files(callee).unwrap_or_default()));
        paths.retain(|path| is_configuration_file(path));
        paths.into_iter().filter_map(|path| self.workspace.current_text(&path).map(|text| (path, text))).collect()
    }

    fn state_readers(&self) -> &[Vec<(PathBuf, String)>] {
        self.state_readers.get_or_init(|| {
            let read = |path: &Arc<Path>| Some((path.to_path_buf(), self.workspace.current_text(path)?));
            let reads_state = |text: &str| text.contains("terraform_remote_state") || text.contains("tfe_outputs");
            let folders = self.paths_by_folder(FileKind::is_configuration).into_iter();
            let texts = folders.map(|paths| Vec::from_iter(paths.iter().filter_map(read)));
            texts.filter(|files| files.iter().any(|(_, text)| reads_state(text))).collect()
        })
    }

    fn paths_by_folder(&self, is_wanted: fn(FileKind) -> bool) -> Vec<Vec<Arc<Path>>> {
        let layout = self.workspace.layout();
        let wanted = layout.folders().map(|(_, summary)| summary.files.iter().filter(|file| is_wanted(file.kind)));
        wanted.map(|files| files.map(|file| file.path.clone()).collect()).collect()
    }
}

pub(super) fn is_script(folder: &Path, name: &OsStr) -> bool {
    let Some(name) = name.to_str() else { return false };
    let is_program = !name.contains('.') && SCRIPT_FOLDERS.iter().any(|usual| folder.ends_with(usual));
    is_program || name.starts_with(".env") || SCRIPT_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Finds where all of a root's outputs are taken as one value.
fn whole_outputs() -> &'static Regex {
    regex!(r"\.(?:outputs|nonsensitive_values)(?:[^\w.\[-]|$)")
}

/// `name` is escaped already.
fn output_read(name: &str) -> Option<Regex> {
    pattern(&format!(r#"\.(?:outputs|values|nonsensitive_values)(?:\.{name}{END}|[\[,]\s*"{name}")"#))
}

/// `None` only for a name too long to search for.
fn pattern(text: &str) -> Option<Regex> {
    Regex::new(text).ok()
}

fn outside_use(user: &'static str, path: &Path, text: &str, offset: usize) -> OutsideUse {
    OutsideUse { user, path: path.to_owned(), line: disk::line_number(text.as_bytes(), offset) }
}
