//! Adds to a module the code that Terragrunt or another generator writes for it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Units;
use crate::module::{FileKind, Generated, Module, SourceFile, Unit, is_configuration_file};
use crate::workspace::Workspace;
use crate::workspace::paths::folder_of;

/// What generators add to a module.
#[derive(Clone, Default)]
pub(super) struct AddedCode {
    files: Vec<Arc<Generated>>,
    has_unknown: bool,
}

pub(super) struct Completed {
    own: Arc<Module>,
    additions: AddedCode,
    module: Arc<Module>,
}

impl Units {
    pub(super) fn note_additions(&mut self, unit: &Unit) {
        for module in unit.source.modules.iter().chain(&unit.source.namesakes) {
            let additions = self.additions.entry(module.clone()).or_default();
            additions.has_unknown |= unit.generates_unknown;
            for file in &unit.generated {
                if additions.files.iter().all(|known| known.text != file.text) {
                    additions.files.push(file.clone());
                }
            }
        }
        // Code that is only there to be copied lacks what the module has.
        let originals = unit.generated.iter().filter_map(|file| file.written_in.as_ref());
        for original in originals.filter(|file| is_configuration_file(&file.path)) {
            self.additions.entry(folder_of(&original.path).to_owned()).or_default().has_unknown = true;
        }
    }

    fn additions_beside(&self, module: &Path) -> Option<&AddedCode> {
        let is_beside = |other: &&PathBuf| other.parent() == module.parent() && !self.by_folder.contains_key(*other);
        self.additions.get(self.by_module.keys().filter(is_beside).min()?)
    }
}

impl Workspace {
    /// The module with what generators add to it. It is the same `Arc` for as long as both stay the same.
    pub(in crate::workspace) fn completed_module(&self, directory: &Path) -> Option<Arc<Module>> {
        let own = self.module(directory)?;
        if !own.has_configuration() {
            return Some(own);
        }
        let units = self.units();
        // A module that waits for its first unit is written for the same generated code as its neighbours.
        let is_waiting = || !own.configures_a_run() && self.layout().is_root(directory);
        let of_neighbours = || units.additions_beside(directory).filter(|_| is_waiting());
        let mut additions = units.additions.get(directory).or_else(of_neighbours).cloned().unwrap_or_default();
        additions.has_unknown |= self.settings(directory).has_generator_for(directory);
        if additions.files.is_empty() && !additions.has_unknown {
            return Some(own);
        }
        let is_current = |known: &Completed| {
            Arc::ptr_eq(&known.own, &own)
                && known.additions.has_unknown == additions.has_unknown
                && known.additions.files.iter().map(|file| &file.text).eq(additions.files.iter().map(|file| &file.text))
        };
        let known =
            self.units.completed.get(directory).filter(|known| is_current(known)).map(|known| known.module.clone());
        Some(known.unwrap_or_else(|| {
            let module = Arc::new(self.complete(&own, &additions));
            self.units.completed.insert(directory.to_owned(), Completed { own, additions, module: module.clone() });
            module
        }))
    }

    fn complete(&self, own: &Module, additions: &AddedCode) -> Module {
        let mut files = own.files.clone();
        for (position, generated) in additions.files.iter().enumerate() {
            // This name sorts last, so that the module's own declaration of a name is the one that counts.
            let path = own.directory.join(format!("~{position}_{}", generated.name.trim_start_matches("./")));
            let kind = FileKind::of(&path).unwrap_or(FileKind::Configuration);
            let file = SourceFile::parse(self.file_id(&path), path.into(), kind, &generated.text).generated();
            let real = generated.written_in.as_ref().map_or(&file.real, |original| &original.real).clone();
            if own.files.iter().all(|known| known.real != real || !known.kind.is_configuration()) {
                files.push(Arc::new(file.stored_as(real)));
            }
        }
        let mut module = Module::new(&own.directory, files);
        module.has_unknown_files = additions.has_unknown;
        module
    }
}
