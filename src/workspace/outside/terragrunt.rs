//! Searches Terragrunt's files, and the files that they read, for a module's names.
//!
//! Nothing is evaluated, so a path that is computed may lead to any file that its text allows.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use regex::{Regex, regex};

use super::{END, Outside, output_read, outside_use, pattern, whole_outputs};
use crate::ide::rename::{Followed, OutsideUse};
use crate::module::{FileKind, LOCK_FILE, Module, SourceFile, Symbol, UNIT_FILE, is_configuration_file, local_source};
use crate::syntax::{Body, Expr, ExprKind, Span};
use crate::workspace::disk;
use crate::workspace::paths::{folder_of, normalize};

/// The first argument of each is the path of a file to read.
const READERS: [&str; 4] = ["file", "read_tfvars_file", "sops_decrypt_file", "templatefile"];

/// A path that tells nothing of its file may lead to any file with one of these endings.
const CODE_ENDINGS: [&str; 2] = [".tf", ".tofu"];
const DATA_ENDINGS: [&str; 4] = [".json", ".tfvars", ".yaml", ".yml"];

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

    /// Each with the place where its path is written.
    fn files_read_by(&self, file: &SourceFile) -> Vec<(Span, PathBuf)> {
        let (mut arguments, mut files) = (Vec::new(), Vec::new());
        collect_read_paths(file.body(), &mut arguments);
        for argument in arguments {
            files.extend(self.files_at(file, argument).into_iter().map(|path| (argument.span, path)));
        }
        files
    }

    /// The files that a path which is written in `file` may name.
    fn files_at(&self, file: &SourceFile, path: &Expr) -> Vec<PathBuf> {
        if let Some(paths) = self.resolve(file, path) {
            return paths;
        }
        let file_names_in = |span: Span| {
            let found = regex!(r#"([\w.-]*\.\w+)""#).captures_iter(file.tree.slice(span));
            Vec::from_iter(found.filter_map(|found| Some(found.get(1)?.as_str())))
        };
        let mut endings = file_names_in(path.span);
        if endings.is_empty() {
            let is_generated = file.body().blocks_of("generate").any(|block| block.span.contains(path.span));
            endings.extend(if is_generated { &CODE_ENDINGS[..] } else { &DATA_ENDINGS });
            endings.extend(file.body().blocks_of("locals").flat_map(|locals| file_names_in(locals.span)));
        }
        let fits = |path: &&PathBuf| endings.iter().any(|ending| path.to_string_lossy().ends_with(ending));
        self.outside.all_files().iter().filter(fits).cloned().collect()
    }

    /// `None` if the path is computed from more than the folder of a Terragrunt file.
    fn resolve(&self, file: &SourceFile, path: &Expr) -> Option<Vec<PathBuf>> {
        let from_own_folder = regex!(r#"^"\$\{get_(?:parent_)?terragrunt_dir\(\)\}/([^"$%\\]*)"$"#);
        let relative = match path.as_str() {
            Some(literal) => literal.as_str(),
            None => from_own_folder.captures(file.tree.slice(path.span))?.get(1)?.as_str(),
        };
        Some(self.starting_folders(file).iter().map(|folder| normalize(&folder.join(relative))).collect())
    }

    /// A relative path starts from its own file's folder, or from that of a unit which includes the file.
    fn starting_folders(&self, file: &SourceFile) -> BTreeSet<PathBuf> {
        let includers = self.files.iter().map(|unit| &**unit).filter(|unit| may_include(unit, file));
        includers.chain([file]).map(|unit| folder_of(&unit.path).to_owned()).collect()
    }

    fn dependency_may_run(&self, file: &SourceFile, name: &str) -> bool {
        let dependency = file.body().blocks_of("dependency").find(|block| block.label(0).is_some_and(|it| it == name));
        let path = dependency.and_then(|block| block.body.attribute("config_path"));
        let Some(folders) = path.and_then(|path| self.resolve(file, &path.value)) else { return true };
        let is_named = |unit: &&Arc<SourceFile>| is_unit(unit) && folders.iter().any(|it| it == folder_of(&unit.path));
        let units = Vec::from_iter(self.files.iter().filter(is_named));
        units.is_empty() || units.iter().any(|unit| self.unit_may_run(unit))
    }

    fn is_run(&self) -> bool {
        self.files.iter().any(|file| self.may_run(file))
    }

    /// A file with no source may be included by any unit.
    fn may_concern(&self, file: &SourceFile) -> bool {
        unit_source(file).is_none() || self.may_run(file)
    }

    /// A unit with no source of its own may take one from a file that it includes.
    fn unit_may_run(&self, unit: &SourceFile) -> bool {
        let gives_source = |file: &SourceFile| unit_source(file).is_some() && may_include(unit, file);
        self.may_run(unit)
            || unit_source(unit).is_none() && self.files.iter().any(|file| gives_source(file) && self.may_run(file))
    }

    /// Whether the file's source, or else its own folder, may be the module.
    fn may_run(&self, file: &SourceFile) -> bool {
        let directory = &self.module.directory;
        let Some(source) = unit_source(file) else { return folder_of(&file.path) == directory };
        if let Some(literal) = source.as_str() {
            let leads_there = |from: &PathBuf| local_source(from, &format!("{literal}/")).as_ref() == Some(directory);
            return self.starting_folders(file).iter().any(leads_there);
        }
        // A computed source may still end in the name of a module's folder. If not, it may be any root.
        let last_words = regex!(r#"([\w.-]*[\w-])[/.]*["?]"#).captures_iter(file.tree.slice(source.span));
        let mut named = Vec::from_iter(last_words.filter_map(|found| Some(found.get(1)?.as_str())));
        named.retain(|word| self.folder_names.contains(*word));
        if named.is_empty() { self.is_root } else { named.iter().any(|word| directory.ends_with(word)) }
    }
}

fn is_unit(file: &SourceFile) -> bool {
    file.path.ends_with(UNIT_FILE)
}

fn is_data(path: &Path) -> bool {
    DATA_ENDINGS.iter().any(|ending| path.to_string_lossy().ends_with(ending))
}

fn unit_source(file: &SourceFile) -> Option<&Expr> {
    file.body().blocks_of("terraform").find_map(|settings| Some(&settings.body.attribute("source")?.value))
}

/// An `include` may lead to any file unless it names another one. Of other units, only those above are included.
fn may_include(unit: &SourceFile, file: &SourceFile) -> bool {
    if !is_unit(unit) || is_unit(file) && !unit.path.starts_with(folder_of(&file.path)) {
        return false;
    }
    unit.body().blocks_of("include").any(|include| {
        let named = regex!(r#"["/]([\w.-]+\.hcl)""#).captures_iter(unit.tree.slice(include.span));
        let names = Vec::from_iter(named);
        names.is_empty() || names.iter().any(|name| file.path.ends_with(&name[1]))
    })
}

fn collect_read_paths<'a>(body: &'a Body, paths: &mut Vec<&'a Expr>) {
    for attribute in body.attributes() {
        attribute.value.walk(&mut |part, _| {
            if let ExprKind::Call(call) = &part.kind
                && READERS.contains(&call.function())
            {
                paths.extend(call.arguments.first());
            }
            true
        });
    }
    body.blocks().for_each(|block| collect_read_paths(&block.body, paths));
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
