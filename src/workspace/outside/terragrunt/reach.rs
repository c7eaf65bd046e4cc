//! Which files a Terragrunt file may read, and which modules it may run.
//!
//! Nothing is evaluated, so a path that is computed may lead to any file that its text allows.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use regex::regex;

use super::Search;
use crate::module::{SourceFile, UNIT_FILE, local_source};
use crate::syntax::{Body, Expr, ExprKind, Span};
use crate::workspace::paths::{folder_of, normalize};

/// The first argument of each is the path of a file to read.
const READERS: [&str; 4] = ["file", "read_tfvars_file", "sops_decrypt_file", "templatefile"];

/// A path that tells nothing of its file may lead to any file with one of these endings.
const CODE_ENDINGS: [&str; 2] = [".tf", ".tofu"];

const DATA_ENDINGS: [&str; 4] = [".json", ".tfvars", ".yaml", ".yml"];

impl Search<'_> {
    /// Each with the place where its path is written.
    pub(super) fn files_read_by(&self, file: &SourceFile) -> Vec<(Span, PathBuf)> {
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

    pub(super) fn dependency_may_run(&self, file: &SourceFile, name: &str) -> bool {
        let dependency = file.body().blocks_of("dependency").find(|block| block.label(0).is_some_and(|it| it == name));
        let path = dependency.and_then(|block| block.body.attribute("config_path"));
        let Some(folders) = path.and_then(|path| self.resolve(file, &path.value)) else { return true };
        let is_named = |unit: &&Arc<SourceFile>| is_unit(unit) && folders.iter().any(|it| it == folder_of(&unit.path));
        let units = Vec::from_iter(self.files.iter().filter(is_named));
        units.is_empty() || units.iter().any(|unit| self.unit_may_run(unit))
    }

    pub(super) fn is_run(&self) -> bool {
        self.files.iter().any(|file| self.may_run(file))
    }

    /// A file with no source may be included by any unit.
    pub(super) fn may_concern(&self, file: &SourceFile) -> bool {
        unit_source(file).is_none() || self.may_run(file)
    }

    /// A unit with no source of its own may take one from a file that it includes.
    pub(super) fn unit_may_run(&self, unit: &SourceFile) -> bool {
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

pub(super) fn is_unit(file: &SourceFile) -> bool {
    file.path.ends_with(UNIT_FILE)
}

pub(super) fn is_data(path: &Path) -> bool {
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
