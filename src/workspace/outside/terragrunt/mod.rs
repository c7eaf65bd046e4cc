//! Searches Terragrunt's files, and the files that they read, for a module's names.

mod reach;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use regex::Regex;

use super::{END, Outside, output_read, outside_use, pattern, whole_outputs};
use crate::ide::rename::{Followed, OutsideUse};
use crate::module::{FileKind, LOCK_FILE, Module, SourceFile, Symbol, UNIT_FILE, is_configuration_file};
use crate::syntax::Span;
use crate::workspace::disk;
use crate::workspace::paths::folder_of;
use reach::{is_data, is_unit};

/// A search for one name of one module.
struct Search<'a> {
    outside: &'a Outside<'a>,
    files: &'a [Arc<SourceFile>],
    module: &'a Module,
    symbol: &'a Symbol,
    is_root: bool,
    /// Of every module in the workspace.
    folder_names: BTreeSet<String>,
    /// Finds Terraform code that reads or declares the name.
    in_code: Regex,
    as_input: Regex,
    /// Finds where the name is read from another file's `inputs`.
    as_read_input: Regex,
    as_output: Regex,
}

impl Outside<'_> {
    pub(super) fn in_terragrunt(&self, module: &Module, symbol: &Symbol, followed: &Followed) -> Option<OutsideUse> {
        let search = Search::new(self, module, symbol)?;
        let is_run = search.is_run();
        search
            .files
            .iter()
            .find_map(|file| search.in_file(file, is_run, followed))
            .or_else(|| search.as_computed_input())
    }

    /// Whether code that Terragrunt adds to the module has the name, and so may declare it.
    pub fn may_generate(&self, module: &Module, symbol: &Symbol) -> bool {
        let Some(search) = Search::new(self, module, symbol).filter(Search::is_run) else { return false };
        let mut concerned = search.files.iter().filter(|file| search.may_concern(file));
        concerned.any(|file| search.in_added_code(file).is_some())
    }

    /// Empty unless the workspace has a unit. Any other HCL file may then be included by one.
    fn terragrunt_files(&self) -> &[Arc<SourceFile>] {
        self.terragrunt_files.get_or_init(|| {
            let mut paths = self.paths_by_folder(|kind| kind == FileKind::Foreign).concat();
            paths.retain(|path| !path.ends_with(LOCK_FILE) && !path.ends_with(".tflint.hcl"));
            if !paths.iter().any(|path| path.ends_with(UNIT_FILE)) {
                return Vec::new();
            }
            paths.iter().filter_map(|path| self.workspace.file(path)).collect()
        })
    }

    fn module_folder_names(&self) -> BTreeSet<String> {
        let layout = self.workspace.layout();
        let modules = layout.folders().filter(|(_, summary)| summary.has_configuration());
        modules.filter_map(|(folder, _)| Some(folder.file_name()?.to_str()?.to_owned())).collect()
    }
}

impl<'a> Search<'a> {
    /// `None` if the workspace has no unit.
    fn new(outside: &'a Outside<'a>, module: &'a Module, symbol: &'a Symbol) -> Option<Self> {
        let files = Some(outside.terragrunt_files()).filter(|files| !files.is_empty())?;
        let name = regex::escape(symbol.name());
        let is_root = outside.workspace.layout().is_root(&module.directory);
        Some(Self {
            outside,
            files,
            module,
            symbol,
            is_root,
            folder_names: outside.module_folder_names(),
            in_code: code_mention(symbol)?,
            as_input: pattern(&format!(r#"(?:^|[^\w.-]){name}"?\s*[=:][^=]"#))?,
            as_read_input: pattern(&format!(r#"\.inputs(?:\.{name}{END}|[\[,]\s*"{name}")"#))?,
            as_output: output_read(&name)?,
        })
    }

    /// `is_run` says whether any unit may run the module.
    fn in_file(&self, file: &SourceFile, is_run: bool, followed: &Followed) -> Option<OutsideUse> {
        let is_concerned = is_run && self.may_concern(file);
        let found = match self.symbol {
            Symbol::Variable(_) if is_run && let Some(read) = self.as_read_input.find(&file.tree.text) => {
                Some(use_at(&file.path, &file.tree.text, read.start()))
            }
            Symbol::Variable(_) if is_concerned && !self.is_settled(file) => self.as_input(file, followed),
            Symbol::Output(_) if is_run => self.as_output_of_dependency(file, followed),
            _ => None,
        };
        found.or_else(|| self.in_copy_of_module(file)).or_else(|| is_concerned.then(|| self.in_added_code(file))?)
    }

    fn as_input(&self, file: &SourceFile, followed: &Followed) -> Option<OutsideUse> {
        let key = self.as_input.find_iter(&file.tree.text).find(|key| !followed.has(&file.path, key.range()));
        let data_files = self.files_read_by(file).into_iter().map(|(_, path)| path).filter(|path| is_data(path));
        key.map(|key| use_at(&file.path, &file.tree.text, key.start() + 1))
            .or_else(|| self.find_in_files(&self.as_input, data_files))
            .or_else(|| self.as_input_from_dependency(file))
    }

    /// A key that is worked out, as by a `for`, matches no text.
    fn as_computed_input(&self) -> Option<OutsideUse> {
        let Symbol::Variable(name) = self.symbol else { return None };
        let units = self.outside.workspace.units();
        let unit = units.running(&self.module.directory).iter().find(|unit| unit.has_computed_input(name))?;
        let inputs = unit.file.body().attribute("inputs").map_or(0, |inputs| inputs.span.start as usize);
        Some(use_at(&unit.file.path, &unit.file.tree.text, inputs))
    }

    /// Whether the evaluation of the units that read the file has shown all that it gives the variable, so that its other
    /// words need no search.
    fn is_settled(&self, file: &SourceFile) -> bool {
        let units = self.outside.workspace.units();
        let readers = units
            .with_files_in(folder_of(&file.path))
            .iter()
            .filter(|unit| unit.configs().any(|it| it.id() == file.id()));
        let readers = Vec::from_iter(readers);
        !readers.is_empty()
            && readers.iter().all(|unit| !unit.source.modules.is_empty() && unit.spells_out_input(self.symbol.name()))
    }

    /// With `inputs = dependency.a.outputs`, each output sets the variable of its name.
    fn as_input_from_dependency(&self, file: &SourceFile) -> Option<OutsideUse> {
        let passed = whole_outputs().find(&file.tree.text)?;
        let output = code_mention(&Symbol::Output(self.symbol.name().clone()))?;
        let paths = self.outside.paths_by_folder(FileKind::is_configuration).concat();
        let mut texts = paths.iter().filter_map(|path| self.outside.workspace.current_text(path));
        texts.any(|text| output.is_match(&text)).then(|| use_at(&file.path, &file.tree.text, passed.start()))
    }

    fn as_output_of_dependency(&self, file: &SourceFile, followed: &Followed) -> Option<OutsideUse> {
        let text = &file.tree.text;
        let unfollowed = self.as_output.find_iter(text).filter(|read| !followed.has(&file.path, read.range()));
        let mut reads = unfollowed.chain(whole_outputs().find_iter(text));
        let read = reads.find(|read| {
            let owner = text[..read.start()].rsplit(|it: char| !it.is_alphanumeric() && !"_-.".contains(it)).next();
            let dependency = owner.and_then(|owner| owner.strip_prefix("dependency."));
            dependency.is_none_or(|name| self.dependency_may_run(file, name))
        })?;
        Some(use_at(&file.path, text, read.start()))
    }

    /// A copy of one of the module's own files takes the name to every unit that gets it.
    fn in_copy_of_module(&self, file: &SourceFile) -> Option<OutsideUse> {
        let has_name = |path: &Path| {
            let real = disk::real_file(path);
            self.module
                .configuration_files()
                .any(|own| !own.is_generated && own.real == real && self.in_code.is_match(&own.tree.text))
        };
        let (written, _) = self.files_read_by(file).into_iter().find(|(_, path)| has_name(path))?;
        Some(use_at(&file.path, &file.tree.text, written.start as usize))
    }

    /// Terragrunt adds what `generate` blocks say or copy, and the files of the unit's own folder.
    fn in_added_code(&self, file: &SourceFile) -> Option<OutsideUse> {
        let mut added = Vec::from_iter(self.files_read_by(file).into_iter().map(|(_, path)| path));
        added.retain(|path| !is_data(path) || is_configuration_file(path));
        let folder = folder_of(&file.path);
        if is_unit(file) && folder != self.module.directory && self.unit_may_run(file) {
            let beside = disk::source_files(folder).unwrap_or_default().into_iter();
            added.extend(beside.filter(|path| is_configuration_file(path)));
        }
        let inline = file.body().blocks_of("generate").find_map(|block| find(&self.in_code, file, block.span));
        inline.or_else(|| self.find_in_files(&self.in_code, added))
    }

    fn find_in_files(&self, search: &Regex, paths: impl IntoIterator<Item = PathBuf>) -> Option<OutsideUse> {
        paths.into_iter().find_map(|path| {
            let text = self.outside.workspace.current_text(&path)?;
            Some(use_at(&path, &text, search.find(&text)?.start() + 1))
        })
    }
}

/// The code may stand in a string, with its quotes escaped.
fn code_mention(symbol: &Symbol) -> Option<Regex> {
    let name = regex::escape(symbol.name());
    let labelled = |before: &str| format!(r#"{before}\\?"?\s+\\?"?{name}{END}"#);
    let declaration = match symbol {
        Symbol::Variable(_) => labelled("variable"),
        Symbol::Output(_) => labelled("output"),
        Symbol::Call(_) => labelled("module"),
        Symbol::Check(_) => labelled("check"),
        Symbol::Resource { type_name, .. } => labelled(&regex::escape(type_name)),
        Symbol::Stack { .. } => return None,
        Symbol::Provider { .. } => labelled(r"alias\s*="),
        Symbol::Local(_) => format!(r"locals\s*\{{(?s:.*[^\w.-])?{name}\s*=[^=]"),
    };
    pattern(&format!(r"(?:^|[^\w.-]|\\n)(?:{}{END}|{declaration})", regex::escape(&symbol.to_string())))
}

fn find(search: &Regex, file: &SourceFile, within: Span) -> Option<OutsideUse> {
    let found = search.find(file.tree.slice(within))?;
    // A match starts one character before the name, which may be on the line above.
    Some(use_at(&file.path, &file.tree.text, within.start as usize + found.start() + 1))
}

fn use_at(path: &Path, text: &str, offset: usize) -> OutsideUse {
    outside_use("Terragrunt", path, text, offset)
}
