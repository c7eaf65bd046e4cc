//! What a Terragrunt unit comes to, once its files have been evaluated.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::interface::written_keys;
use super::{Basis, Environment, Layer, SourceFile, StateLocation, folder_of};
use crate::syntax::{Expr, Ident, Name, Span};

pub const UNIT_FILE: &str = "terragrunt.hcl";

#[derive(Debug)]
pub struct Unit {
    pub file: Arc<SourceFile>,
    pub included: Vec<Arc<SourceFile>>,
    /// Those that `read_terragrunt_config` reads.
    pub configs_read: Vec<Arc<SourceFile>>,
    /// Value files, tables and templates.
    pub data_read: Vec<Arc<SourceFile>>,
    /// An `include` cannot be followed, so anything may be added.
    pub has_unknown_include: bool,
    pub source: UnitSource,
    pub layers: Vec<Layer>,
    pub generated: Vec<Arc<Generated>>,
    /// It adds code of which nothing is known.
    pub generates_unknown: bool,
    pub dependencies: BTreeMap<Name, Dependency>,
    pub state: Option<StateLocation>,
    pub problems: Vec<UnitProblem>,
}

#[derive(Debug, Default)]
pub struct UnitSource {
    /// The local modules that it runs, or may run.
    pub modules: Vec<PathBuf>,
    /// The local modules that a remote or computed source seems to name, at a version that may differ.
    pub namesakes: Vec<PathBuf>,
    /// It may also run something that is not in `modules`.
    pub has_others: bool,
}

/// A file that a unit adds to its module.
#[derive(Debug)]
pub struct Generated {
    pub name: Name,
    /// What cannot be known is blanked out. With a `written_in`, the offsets are those of that file.
    pub text: String,
    pub written_in: Option<Arc<SourceFile>>,
}

#[derive(Debug)]
pub struct Dependency {
    /// Of the other unit.
    pub folder: Option<PathBuf>,
    /// The outputs that it can have although the other unit lacks them. `None` if it can have any.
    pub stand_ins: Option<Vec<Name>>,
}

#[derive(Debug)]
pub struct UnitProblem {
    pub kind: UnitProblemKind,
    pub span: Span,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UnitProblemKind {
    MissingFile,
    MissingAttribute,
    InvalidValue,
}

impl SourceFile {
    /// The keys that a Terragrunt file spells out in its `inputs`, each with its value.
    pub fn written_inputs(&self) -> Vec<(Ident, &Expr)> {
        self.body().attribute("inputs").map(|inputs| written_keys(&inputs.value)).unwrap_or_default()
    }
}

/// A unit is evaluated anew when anything that it reads changes.
impl PartialEq for Unit {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Unit {
    pub fn folder(&self) -> &Path {
        folder_of(&self.file.path)
    }

    /// The files whose blocks and `inputs` are the unit's.
    pub fn own_files(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.included.iter().chain([&self.file])
    }

    /// The files that are in Terragrunt's language.
    pub fn configs(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.own_files().chain(&self.configs_read)
    }

    /// Whether all its values are known, and any that has this name is a key in the `inputs` of one of its own files.
    pub fn spells_out_input(&self, name: &str) -> bool {
        let may_set = |layer: &Layer| match layer {
            Layer::File(file) => file.body().attribute(name).is_some(),
            _ => *layer == Layer::Unknown,
        };
        !self.layers.iter().any(may_set) && !self.has_computed_input(name)
    }

    /// Whether it has an input of this name that is no key in the `inputs` of its own files.
    pub fn has_computed_input(&self, name: &str) -> bool {
        let written = self.own_files().flat_map(|file| file.written_inputs()).filter(|(key, _)| key.name == name);
        let written = Vec::from_iter(written.map(|(_, value)| value.span));
        let is_written = |span: Span| written.iter().any(|value| value.contains(span));
        let mut inputs =
            self.layers.iter().flat_map(|layer| if let Layer::Inputs(inputs) = layer { &inputs[..] } else { &[] });
        inputs.any(|input| input.name == name && !input.span.is_some_and(is_written))
    }

    /// Its name is its path from the last folder that it shares with the module.
    pub fn as_environment_of(&self, module: &Path) -> Environment {
        let folder = self.folder();
        let shared = folder.ancestors().skip(1).find(|above| module.starts_with(above)).unwrap_or(folder);
        let parts =
            Vec::from_iter(folder.strip_prefix(shared).unwrap_or(folder).iter().map(|part| part.to_string_lossy()));
        let inputs = self.file.body().attribute("inputs").map(|inputs| inputs.name.span);
        let place = inputs.or_else(|| Some(self.file.body().items.first()?.name().span));
        Environment {
            name: parts.join("/").into(),
            basis: Basis::Unit,
            may_be_unused: false,
            layers: self.layers.clone(),
            workspace: None,
            place,
        }
    }
}
