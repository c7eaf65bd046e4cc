//! Which releases of Terraform and OpenTofu must run a module, and what of the language it uses that some lack.
//!
//! Each [`Sign`] says something of them. The signs of a module and of one root that calls it make a [`Runtime`].

mod range;
mod runtime;
mod signs;
mod uses;
mod version_files;

pub use range::Range;
pub use runtime::Runtime;
pub use signs::{ObeyedBy, RequiredVersion, Sign};
pub use uses::FeatureUse;
pub(super) use uses::collect as collect_uses;
pub use version_files::VERSION_FILES;

use super::file_kind::is_tofu_file;
use super::{Snapshot, SourceFile, folder_of};
use crate::schema::Version;
use crate::schema::releases::{Since, Tool};

/// The releases that must run one file.
#[derive(Clone, Copy)]
pub struct Releases<'a> {
    runtimes: &'a [Runtime],
    /// The one tool that reads the file, if the other skips it.
    pub reader: Option<Tool>,
}

/// Why something may not be used, from worst to mildest.
#[derive(Debug, PartialEq)]
pub enum Lack {
    /// No release that one of the roots admits has it. `reason` is a clause that says what rules them out.
    AllReleases { reason: String, is_sure: bool, is_for_every_root: bool },
    /// Both tools run the code, and this one has it in no admitted release.
    OneTool(Tool),
    /// The oldest admitted release of this tool lacks it.
    OldestRelease(Tool, Version),
}

/// Something admits none of the releases that a constraint does.
pub struct Conflict {
    /// A clause that says what.
    pub reason: String,
    /// False for a version file, which a pipeline may never read.
    pub is_binding: bool,
}

impl Snapshot {
    /// Every release is admitted in a folder that the snapshot was not asked for.
    pub fn releases_for(&self, file: &SourceFile) -> Releases<'_> {
        let runtimes = self.relations.get(folder_of(&file.path)).map_or(&[][..], |own| &own.runtimes);
        let is_behind_tofu_file = || self.module_of(file.id()).is_some_and(|own| own.module.is_behind_tofu_file(file));
        let reader = match is_tofu_file(&file.path) {
            true => Some(Tool::OpenTofu),
            false => is_behind_tofu_file().then_some(Tool::Terraform),
        };
        Releases { runtimes, reader }
    }
}

impl Releases<'_> {
    /// Whether nothing says which releases run the file.
    pub fn are_open(&self) -> bool {
        self.reader.is_none() && self.runtimes.iter().all(Runtime::is_open)
    }

    /// Whether the tool may be one that runs the file. Both may when nothing says.
    pub fn may_be(&self, tool: Tool) -> bool {
        match self.reader {
            Some(reader) => reader == tool,
            None => self.runtimes.is_empty() || self.runtimes.iter().any(|runtime| runtime.may_be(tool)),
        }
    }

    /// False for a file that only one tool reads, where the setting names just the other.
    pub fn admit_reader(&self) -> bool {
        self.reader.is_none_or(|reader| self.runtimes.iter().all(|runtime| runtime.may_be(reader)))
    }

    /// Whether some admitted release has it.
    pub fn may_have(&self, since: &Since) -> bool {
        !matches!(self.lack_of(since), Some(Lack::AllReleases { is_for_every_root: true, .. }))
    }

    /// `None` if every admitted release has it, or nothing says.
    pub fn lack_of(&self, since: &Since) -> Option<Lack> {
        let open = [Runtime::default()];
        let runtimes = if self.runtimes.is_empty() { &open[..] } else { self.runtimes };
        let refusing = Vec::from_iter(runtimes.iter().filter(|runtime| !runtime.may_have(since, self.reader)));
        let Some(first) = refusing.first() else {
            return runtimes.iter().find_map(|runtime| runtime.partial_lack_of(since, self.reader));
        };
        Some(Lack::AllReleases {
            reason: first.reason_against(since, self.reader),
            is_sure: refusing.iter().all(|runtime| runtime.surely_lacks(since, self.reader)),
            is_for_every_root: refusing.len() == runtimes.len(),
        })
    }

    /// The tool whose `required_version` has to rise for this, if nothing else holds it down.
    pub fn tool_to_raise(&self, since: &Since) -> Option<Tool> {
        let [runtime] = self.runtimes else { return None };
        runtime.tool_to_raise(since, self.reader)
    }

    /// A binding conflict, if there is one, and otherwise any.
    pub fn conflict_with(&self, required: &RequiredVersion, obeyed_by: ObeyedBy) -> Option<Conflict> {
        let conflicts = self.runtimes.iter().filter_map(|runtime| runtime.conflict_with(required, obeyed_by));
        conflicts.min_by_key(|conflict| !conflict.is_binding)
    }

    /// Whether the module runs only when a root calls it.
    pub fn are_of_callers(&self) -> bool {
        !self.runtimes.is_empty() && self.runtimes.iter().all(Runtime::is_of_caller)
    }
}
