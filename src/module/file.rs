//! A parsed file, classified by its name.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::releases::{FeatureUse, collect_uses};
use super::{RealFile, Reference, json, path_words, references};
use crate::schema::{BlockSchema, language};
use crate::syntax::{Body, FileId, FormatStyle, Name, Span, SyntaxError, Tree, is_identifier};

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

#[derive(Debug)]
pub struct SourceFile {
    /// The path by which its module reaches the file. A file that several modules hold is one `SourceFile` in each.
    pub path: Arc<Path>,
    pub real: RealFile,
    pub kind: FileKind,
    pub tree: Tree,
    /// Why Terraform refuses the file's bytes. Its text is analysed all the same.
    pub encoding_error: Option<SyntaxError>,
    /// It cannot be read in this clone, though nothing may be wrong with it.
    pub is_encrypted: bool,
    /// Terragrunt adds it to the module. Its declarations count, but it is neither checked nor edited.
    pub is_generated: bool,
    /// For JSON, the tree with the language's blocks made out of its properties.
    lifted: Option<Body>,
    references: OnceLock<Vec<Reference>>,
    loose_names: OnceLock<FxHashSet<Name>>,
    path_words: OnceLock<Vec<Name>>,
    feature_uses: OnceLock<Vec<FeatureUse>>,
}

impl SourceFile {
    pub fn new(path: Arc<Path>, kind: FileKind, tree: Tree) -> Self {
        let lifted = kind.schema().filter(|_| is_json(&path)).map(|schema| json::lift(&tree.body, schema));
        let real = RealFile::at(path.clone());
        let (references, loose_names, path_words) = Default::default();
        Self {
            path,
            real,
            kind,
            tree,
            encoding_error: None,
            is_encrypted: false,
            is_generated: false,
            lifted,
            references,
            loose_names,
            path_words,
            feature_uses: OnceLock::new(),
        }
    }

    /// The file after an edit, which has given `tree`.
    pub fn edited(&self, tree: Tree) -> Self {
        let edited = Self::new(self.path.clone(), self.kind, tree);
        if self.references.get().is_some() {
            edited.references.get_or_init(|| references::collect_again(&edited, self));
        }
        edited
    }

    pub fn stored_as(self, real: RealFile) -> Self {
        Self { real, ..self }
    }

    pub fn generated(self) -> Self {
        Self { is_generated: true, ..self }
    }

    pub fn refused_for(self, encoding_error: Option<SyntaxError>) -> Self {
        Self { encoding_error, ..self }
    }

    /// Parses `text` in the syntax that the file's name calls for.
    pub fn parse(id: FileId, path: Arc<Path>, kind: FileKind, text: &str) -> Self {
        let tree = match (is_json(&path), kind) {
            (_, FileKind::Data) => Tree::plain(id, text),
            (false, _) => Tree::parse(id, text),
            (true, FileKind::Values) => Tree::parse_json_literal(id, text),
            (true, _) => Tree::parse_json(id, text),
        };
        Self::new(path, kind, tree)
    }

    pub fn id(&self) -> FileId {
        self.tree.file
    }

    pub fn is_json(&self) -> bool {
        is_json(&self.path)
    }

    pub fn format_style(&self) -> FormatStyle {
        self.kind.format_style()
    }

    pub fn body(&self) -> &Body {
        self.lifted.as_ref().unwrap_or(&self.tree.body)
    }

    /// The file's references, in source order.
    pub fn references(&self) -> &[Reference] {
        self.references.get_or_init(|| references::collect(self))
    }

    pub fn references_in(&self, span: Span) -> &[Reference] {
        let all = self.references();
        let first = all.partition_point(|reference| reference.span.start < span.start);
        let count = all[first..].partition_point(|reference| reference.span.start < span.end);
        &all[first..first + count]
    }

    /// What it uses that some release lacks, in source order.
    pub fn feature_uses(&self) -> &[FeatureUse] {
        self.feature_uses.get_or_init(|| collect_uses(self))
    }

    pub(super) fn path_words(&self) -> &[Name] {
        self.path_words
            .get_or_init(|| if self.kind.is_configuration() { path_words(&self.tree.text) } else { Vec::new() })
    }

    /// Whether the file, which is broken, has the name where a label or an argument would stand.
    pub(super) fn may_hide(&self, name: &str) -> bool {
        let declared_names = self.loose_names.get_or_init(|| {
            let text = &self.tree.text;
            let line_starts = text.lines().filter_map(|line| line.trim_start().split([' ', '\t', '=']).next());
            text.split('"').chain(line_starts).filter(|word| is_identifier(word)).map(Name::from).collect()
        });
        self.tree.text.is_empty() || declared_names.contains(name)
    }

    /// Whether Terraform reads this file's values without being told to.
    pub fn is_loaded_automatically(&self) -> bool {
        is_loaded_automatically(&self.path)
    }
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

pub fn is_configuration_file(path: &Path) -> bool {
    FileKind::of(path).is_some_and(FileKind::is_configuration)
}

pub fn is_loaded_automatically(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.strip_suffix(".json").unwrap_or(&name);
    name == "terraform.tfvars" || name.ends_with(".auto.tfvars")
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "json")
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
