//! What says which releases run a module.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Range, Runtime, is_tofu_file};
use crate::module::file_kind::stand_in;
use crate::module::{FileKind, Layout, Module, Summary, relative};
use crate::schema::PUBLIC_REGISTRIES;
use crate::schema::releases::Tool;
use crate::syntax::{Attribute, Body, Name, Tree};

/// Of a module's roots, only the nearest are asked, so that an edit takes no longer for having many.
const MAX_ROOTS: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub enum Sign {
    /// The user's own word, which wins over the rest.
    Setting {
        tool: Tool,
        range: Option<Range>,
        written: Name,
    },
    /// A version manager's file. It has no range if it asks for the latest release or the like.
    VersionFile {
        name: &'static str,
        tool: Tool,
        range: Option<Range>,
        written: Name,
    },
    Required(RequiredVersion, ObeyedBy),
    LockFile(Tool),
    /// Something that only this tool reads: a `.tofu` file, or the file that one stands in for.
    OwnFile(Tool),
}

/// A `required_version`, or the `opentofu` of a `compatible_with` block.
#[derive(Clone, Debug, PartialEq)]
pub struct RequiredVersion {
    pub file: Arc<Path>,
    pub argument: Name,
    pub written: Name,
    pub range: Range,
}

/// Who obeys a [`RequiredVersion`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ObeyedBy {
    Only(Tool),
    /// Terraform, and OpenTofu before 1.12. Later releases of OpenTofu skip it in a `.tf` file.
    Shared,
}

/// The arguments at a file's top level that constrain the release.
fn version_arguments(top_level: &Body) -> impl Iterator<Item = &Arc<Attribute>> {
    let required = top_level.blocks_of("terraform").filter_map(|block| block.body.attribute("required_version"));
    let compatible = top_level.blocks_of("language").flat_map(|block| block.body.blocks_of("compatible_with"));
    required.chain(compatible.filter_map(|block| block.body.attribute("opentofu")))
}

impl RequiredVersion {
    pub fn read(file: &Arc<Path>, argument: &Attribute) -> Option<Self> {
        let written = argument.value.as_str()?.clone();
        let range = Range::of_constraints(&written)?;
        Some(Self { file: file.clone(), argument: argument.name.name.clone(), written, range })
    }

    pub fn all_in(file: &Arc<Path>, top_level: &Body) -> impl Iterator<Item = Self> {
        version_arguments(top_level).filter_map(|argument| Self::read(file, argument))
    }

    /// Those of a folder that count, each with who obeys it. One in an override file replaces those before it.
    fn in_force(all: &[Self], has_file: impl Fn(&Path) -> bool) -> impl Iterator<Item = (&Self, ObeyedBy)> {
        let overriding = all.iter().rfind(|required| FileKind::of(&required.file) == Some(FileKind::Override));
        overriding.map_or(all, std::slice::from_ref).iter().map(move |required| {
            let obeyed_by = match stand_in(&required.file) {
                _ if is_tofu_file(&required.file) || required.argument == "opentofu" => ObeyedBy::Only(Tool::OpenTofu),
                Some(stand_in) if has_file(&stand_in) => ObeyedBy::Only(Tool::Terraform),
                _ => ObeyedBy::Shared,
            };
            (required, obeyed_by)
        })
    }
}

impl Module {
    /// The constraints on the release that count, each with who obeys it and its argument.
    pub fn required_versions(&self) -> Vec<(RequiredVersion, ObeyedBy, &Attribute)> {
        let (mut all, mut arguments) = (Vec::new(), Vec::new());
        for file in self.files.iter().filter(|file| file.kind.is_configuration() && !file.is_generated) {
            for argument in version_arguments(file.body()) {
                let Some(required) = RequiredVersion::read(&file.path, argument) else { continue };
                all.push(required);
                arguments.push(&**argument);
            }
        }
        let has_file = |path: &Path| self.files.iter().any(|file| *file.path == *path);
        let with_argument = |(required, obeyed_by): (&RequiredVersion, ObeyedBy)| {
            Some((required.clone(), obeyed_by, arguments[all.element_offset(required)?]))
        };
        RequiredVersion::in_force(&all, has_file).filter_map(with_argument).collect()
    }
}

impl Sign {
    /// Each tool names its own registry in the lock file, unless a `source` spells out the other's.
    pub fn in_lock_file(tree: &Tree) -> Vec<Self> {
        let has_host = |host: &str| {
            tree.body.blocks_of("provider").any(|entry| entry.label(0).is_some_and(|it| it.starts_with(host)))
        };
        let [terraform, opentofu] = PUBLIC_REGISTRIES.map(has_host);
        let is_signed_by_opentofu = tree.comments().first().is_some_and(|&top| tree.slice(top).contains("tofu init"));
        let writers = [terraform && !is_signed_by_opentofu, opentofu || is_signed_by_opentofu];
        Tool::ALL.into_iter().filter(|&tool| writers[tool as usize]).map(Self::LockFile).collect()
    }

    /// The tool that it shows to be in use.
    pub(super) fn tool(&self) -> Option<Tool> {
        match self {
            Self::Setting { tool, .. } | Self::VersionFile { tool, .. } => Some(*tool),
            Self::LockFile(tool) | Self::OwnFile(tool) | Self::Required(_, ObeyedBy::Only(tool)) => Some(*tool),
            Self::Required(_, ObeyedBy::Shared) => None,
        }
    }

    /// The releases to which it holds every release of the tool.
    pub(super) fn range_for(&self, wanted: Tool) -> Option<&Range> {
        match self {
            Self::Setting { tool, range, .. } | Self::VersionFile { tool, range, .. } => {
                range.as_ref().filter(|_| *tool == wanted)
            }
            Self::Required(required, ObeyedBy::Only(tool)) => (*tool == wanted).then_some(&required.range),
            Self::Required(required, ObeyedBy::Shared) => (wanted == Tool::Terraform).then_some(&required.range),
            Self::LockFile(_) | Self::OwnFile(_) => None,
        }
    }

    fn in_folder(summary: &Summary) -> Vec<Self> {
        let has_file = |path: &Path| summary.files.iter().any(|file| *file.path == *path);
        let required = RequiredVersion::in_force(&summary.required_versions, has_file);
        let mut signs =
            Vec::from_iter(required.map(|(required, obeyed_by)| Self::Required(required.clone(), obeyed_by)));
        let configuration = || summary.files.iter().filter(|file| file.kind.is_configuration());
        if configuration().any(|file| is_tofu_file(&file.path)) {
            signs.push(Self::OwnFile(Tool::OpenTofu));
            if configuration().any(|file| stand_in(&file.path).is_some_and(|stand_in| has_file(&stand_in))) {
                signs.push(Self::OwnFile(Tool::Terraform));
            }
        }
        signs
    }
}

impl fmt::Display for Sign {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Setting { written, .. } => write!(formatter, "the setting `runtime` is `{written}`"),
            Self::VersionFile { name, tool, range: Some(_), written } => {
                write!(formatter, "`{name}` names {tool} {written}")
            }
            Self::VersionFile { name, tool, .. } => write!(formatter, "`{name}` names {tool}"),
            Self::Required(required, _) => write!(formatter, "`{}` is `{}`", required.argument, required.written),
            Self::LockFile(tool) => write!(formatter, "the lock file is {tool}'s"),
            Self::OwnFile(tool) => write!(formatter, "there are files that only {tool} reads"),
        }
    }
}

/// What a layout knows of one way to run a module. Asking the disk for the rest must wait until its lock is released.
pub struct PartialRuntime {
    root: PathBuf,
    /// The path from the module to the root, if they differ.
    caller: Option<PathBuf>,
    own: Vec<Sign>,
    of_root: Vec<Sign>,
}

impl PartialRuntime {
    /// `around` gives the signs of a root's lock file and version files.
    pub fn finish(mut self, setting: &[Sign], around: impl Fn(&Path) -> Vec<Sign>) -> Runtime {
        self.own.extend_from_slice(setting);
        if self.caller.is_some() { &mut self.of_root } else { &mut self.own }.extend(around(&self.root));
        Runtime::new(self.own, self.caller, self.of_root)
    }
}

impl Layout {
    /// One for each root that runs the module which a folder holds or tests.
    pub fn partial_runtimes(&self, folder: &Path) -> Vec<PartialRuntime> {
        let Some(module) = self.nearest_module(folder) else { return Vec::new() };
        let signs_in = |folder: &Path| self.summary(folder).map(Sign::in_folder).unwrap_or_default();
        let callers = self.callers_of(module);
        let mut roots = Vec::from_iter(callers.into_iter().filter(|caller| self.is_root(caller)).take(MAX_ROOTS));
        if roots.is_empty() || self.is_root(module) {
            roots.insert(0, module.to_owned());
        }
        let own = signs_in(module);
        let partial = |root: PathBuf| match root == module {
            true => PartialRuntime { root, caller: None, own: own.clone(), of_root: Vec::new() },
            false => PartialRuntime {
                caller: Some(relative(&root, module)),
                own: own.clone(),
                of_root: signs_in(&root),
                root,
            },
        };
        roots.into_iter().map(partial).collect()
    }
}
