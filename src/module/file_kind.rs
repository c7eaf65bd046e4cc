//! What a file's name says of it.

use std::path::Path;

use crate::schema::{BlockSchema, language};
use crate::syntax::FormatStyle;

pub const LOCK_FILE: &str = ".terraform.lock.hcl";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Configuration,
    /// Configuration that is merged into the blocks of the other files.
    Override,
    /// A `.tfvars` file.
    Values,
    Test,
    Mock,
    /// A `.tfquery.hcl` file, which adds to the configuration for `terraform query` alone.
    Query,
    /// A stack's `.tfcomponent.hcl` file.
    Components,
    /// A stack's `.tfdeploy.hcl` file.
    Deployments,
    /// Any other HCL, such as Terragrunt's or a lock file. Only its syntax is checked.
    Foreign,
    /// A text that a function reads, such as a table or a template. No name gives a file this kind.
    Data,
}

impl FileKind {
    /// Returns `None` for a file that is not HCL, and for editors' hidden and backup files, which Terraform skips.
    pub fn of(path: &Path) -> Option<Self> {
        let full_name = path.file_name()?.to_string_lossy();
        let name = full_name.strip_suffix(".json").unwrap_or(&full_name);
        let is_json = name.len() < full_name.len();
        let (stem, extension) = name.rsplit_once('.')?;
        // The ending before `.hcl` or `.json` that tells one of Terraform's other languages.
        let inner = match (extension, is_json) {
            ("hcl", false) => stem.rsplit_once('.').map_or("", |(_, inner)| inner),
            (inner, true) => inner,
            _ => "",
        };
        match inner {
            "tftest" | "tofutest" | "tfquery" if name.starts_with('.') => return None,
            "tftest" | "tofutest" => return Some(FileKind::Test),
            "tfquery" => return Some(FileKind::Query),
            "tfmock" => return Some(FileKind::Mock),
            "tfcomponent" | "tfstack" => return Some(FileKind::Components),
            "tfdeploy" => return Some(FileKind::Deployments),
            _ => {}
        }
        match (extension, is_json) {
            ("tf" | "tofu", _) if name.starts_with('.') => None,
            ("tf" | "tofu", _) if stem == "override" || stem.ends_with("_override") => Some(FileKind::Override),
            ("tf" | "tofu", _) => Some(FileKind::Configuration),
            ("tfvars", _) => Some(FileKind::Values),
            ("hcl" | "nomad", false) => Some(FileKind::Foreign),
            _ => None,
        }
    }

    pub fn is_configuration(self) -> bool {
        matches!(self, FileKind::Configuration | FileKind::Override)
    }

    pub fn is_of_tests(self) -> bool {
        matches!(self, FileKind::Test | FileKind::Mock)
    }

    pub fn is_of_stack(self) -> bool {
        matches!(self, FileKind::Components | FileKind::Deployments)
    }

    /// Whether the file's blocks are among the declarations of its folder.
    pub fn declares(self) -> bool {
        self.is_configuration() || self.is_of_stack() || self == FileKind::Query
    }

    pub fn format_style(self) -> FormatStyle {
        if self == FileKind::Foreign { FormatStyle::LayoutOnly } else { FormatStyle::Terraform }
    }

    /// The shape of the file's top level.
    pub fn schema(self) -> Option<&'static BlockSchema> {
        match self {
            FileKind::Configuration | FileKind::Override => Some(language::configuration()),
            FileKind::Test => Some(language::test_file()),
            FileKind::Mock => Some(language::mock_file()),
            FileKind::Query => Some(language::query_file()),
            FileKind::Components => Some(language::component_file()),
            FileKind::Deployments => Some(language::deployment_file()),
            FileKind::Values | FileKind::Foreign | FileKind::Data => None,
        }
    }
}

pub fn is_configuration_file(path: &Path) -> bool {
    FileKind::of(path).is_some_and(FileKind::is_configuration)
}

pub fn is_loaded_automatically(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.strip_suffix(".json").unwrap_or(&name);
    name == "terraform.tfvars" || name.ends_with(".auto.tfvars")
}

pub(super) fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "json")
}

/// The `x.tofu` that would stand in for `x.tf`.
pub(super) fn stand_in(path: &Path) -> Option<std::path::PathBuf> {
    let name = path.file_name()?.to_str()?;
    let (stem, ending) = match name.strip_suffix(".tf.json") {
        Some(stem) => (stem, "tofu.json"),
        None => (name.strip_suffix(".tf")?, "tofu"),
    };
    Some(path.with_file_name(format!("{stem}.{ending}")))
}

/// Whether only OpenTofu reads a file of this name.
pub(super) fn is_tofu_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    [".tofu", ".tofu.json", ".tofutest.hcl", ".tofutest.json"].iter().any(|ending| name.ends_with(ending.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classifies_files_by_name() {
        for (name, kind) in [
            ("main.tf", Some(FileKind::Configuration)),
            ("main.tofu.json", Some(FileKind::Configuration)),
            ("nooverride.tf", Some(FileKind::Configuration)),
            ("override.tf.json", Some(FileKind::Override)),
            ("main_override.tofu", Some(FileKind::Override)),
            ("prod.auto.tfvars.json", Some(FileKind::Values)),
            ("plan.tofutest.hcl", Some(FileKind::Test)),
            ("aws.tfmock.hcl", Some(FileKind::Mock)),
            ("plan.tftest.json", Some(FileKind::Test)),
            ("find.tfquery.hcl", Some(FileKind::Query)),
            (".draft.tftest.hcl", None),
            ("main.tfcomponent.hcl", Some(FileKind::Components)),
            ("main.tfstack.json", Some(FileKind::Components)),
            ("prod.tfdeploy.hcl", Some(FileKind::Deployments)),
            ("tfdeploy.hcl", Some(FileKind::Foreign)),
            ("terragrunt.hcl", Some(FileKind::Foreign)),
            (".terraform.lock.hcl", Some(FileKind::Foreign)),
            (".#main.tf", None),
            ("main.tf~", None),
            ("package.json", None),
        ] {
            assert_eq!(FileKind::of(Path::new(name)), kind, "{name}");
        }
    }
}
