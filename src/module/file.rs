//! A parsed file, with what has been worked out from its text.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::file_kind::{FileKind, is_json, is_loaded_automatically};
use super::releases::{FeatureUse, collect_uses};
use super::{RealFile, Reference, json, path_words, references};
use crate::syntax::{Body, FileId, FormatStyle, Name, Span, SyntaxError, Tree, is_identifier};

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
