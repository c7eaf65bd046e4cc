//! Builds a module: sorts its files by their part in it, and gathers their declarations.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Module;
use crate::module::file_kind::stand_in;
use crate::module::secrecy::{has_secret_flag, may_hide_flag};
use crate::module::{Declaration, DeclarationId, FileKind, SourceFile, Symbol, overrides, requirements};
use crate::syntax::{Attribute, Block, Item, Name, Span};

impl Module {
    pub fn new(directory: &Path, mut files: Vec<Arc<SourceFile>>) -> Self {
        files.sort_by(|left, right| left.path.cmp(&right.path));
        let exists = |path: PathBuf| files.binary_search_by(|file| (*file.path).cmp(&path)).is_ok();
        let all_configuration = files.iter().filter(|file| file.kind.is_configuration()).cloned();
        let (behind, configuration): (Vec<_>, Vec<_>) =
            all_configuration.partition(|file| stand_in(&file.path).is_some_and(exists));
        let block_count = configuration.iter().map(|file| file.body().items.len()).sum();
        let mut module = Self {
            directory: directory.to_owned(),
            declarations: Vec::with_capacity(block_count),
            duplicates: Vec::new(),
            stray_overrides: Vec::new(),
            unnamed_blocks: Vec::new(),
            requirements: BTreeMap::new(),
            arguments: OnceLock::new(),
            has_unknown_files: false,
            by_symbol: FxHashMap::with_capacity_and_hasher(block_count, FxBuildHasher),
            by_file: files.iter().enumerate().map(|(index, file)| (file.id(), index)).collect(),
            configuration_files: configuration.clone(),
            query_files: files.iter().filter(|file| file.kind == FileKind::Query).cloned().collect(),
            stack_files: files.iter().filter(|file| file.kind.is_of_stack()).cloned().collect(),
            behind_tofu_files: behind.iter().map(|file| file.id()).collect(),
            broken_files: configuration
                .iter()
                .filter(|file| !file.tree.errors.is_empty() && !file.is_generated)
                .cloned()
                .collect(),
            overridden: Vec::new(),
            size: OnceLock::new(),
            has_ephemeral_declarations: OnceLock::new(),
            read: OnceLock::new(),
            automatic_values: automatic_values(&files),
            files,
        };
        for kind in [FileKind::Configuration, FileKind::Override] {
            for file in configuration.iter().filter(|file| file.kind == kind) {
                file.body().blocks().for_each(|block| module.add_block(block, kind));
            }
        }
        module.overridden.sort();
        for file in [module.query_files.clone(), module.stack_files.clone()].concat() {
            let own = file
                .body()
                .blocks()
                .filter(|it| file.kind.schema().is_some_and(|top| top.blocks.contains_key(&it.kind.name)));
            own.for_each(|block| module.add_block(block, file.kind));
        }
        module.requirements = requirements::read(&module);
        module
    }

    fn add_block(&mut self, block: &Arc<Block>, kind: FileKind) {
        if block.kind.name == "locals" {
            for local in block.body.attributes() {
                let symbol = Symbol::local_in(kind, local.name.name.clone());
                self.add(symbol, local.name.span, Item::Attribute(local.clone()), kind);
            }
        } else if let Some(symbol) = Symbol::declared_in(kind, block) {
            if matches!(symbol, Symbol::Check(_)) {
                block.body.blocks_of("data").for_each(|scoped| self.add_block(scoped, kind));
            }
            let label = symbol.name_label();
            self.add(symbol, block.labels[label].name_span, Item::Block(block.clone()), kind);
        } else if block.labels.is_empty() && kind.is_configuration() {
            self.unnamed_blocks.push(block.clone());
        }
    }

    fn add(&mut self, symbol: Symbol, name_span: Span, item: Item, kind: FileKind) {
        let is_default_provider = matches!(symbol, Symbol::Provider { alias: None, .. });
        let flagged = item.as_block().filter(|_| symbol.is_any_variable() || symbol.is_any_output());
        let may_be_secret =
            flagged.zip(self.file(name_span.file)).is_some_and(|(block, file)| may_hide_flag(file, block));
        match (self.by_symbol.get(&symbol), kind) {
            (Some(&id), FileKind::Override) => {
                let declaration = &mut self.declarations[id.0];
                declaration.has_overrides = true;
                declaration.may_be_secret |= may_be_secret;
                let before: Vec<Span> = declaration.parts().map(Item::span).collect();
                declaration.item = match (&declaration.item, &item) {
                    (Item::Block(base), Item::Block(block)) => Item::Block(Arc::new(overrides::merge(base, block))),
                    _ => item,
                };
                let kept: FxHashSet<Span> = declaration.parts().map(Item::span).collect();
                self.overridden.extend(before.into_iter().filter(|part| !kept.contains(part)));
            }
            (Some(&id), _) => {
                self.declarations[id.0].may_be_secret |=
                    may_be_secret || flagged.is_some_and(|block| has_secret_flag(block));
                self.duplicates.push((name_span, id));
            }
            (None, FileKind::Override) if !is_default_provider => self.stray_overrides.push((name_span, symbol)),
            (None, _) => {
                let id = DeclarationId(self.declarations.len());
                self.by_symbol.insert(symbol.clone(), id);
                self.declarations.push(Declaration {
                    id,
                    symbol,
                    name_span,
                    item,
                    has_overrides: false,
                    is_for_query: kind == FileKind::Query,
                    declared_type: OnceLock::new(),
                    plain_default: OnceLock::new(),
                    may_be_secret,
                });
            }
        }
    }
}

/// `terraform.tfvars` is loaded first, then the `.auto.tfvars` files by name.
fn automatic_values(files: &[Arc<SourceFile>]) -> FxHashMap<Name, Arc<Attribute>> {
    let mut loaded = Vec::from_iter(files.iter().filter(|file| file.is_loaded_automatically()));
    loaded
        .sort_by_key(|file| !file.path.ends_with("terraform.tfvars") && !file.path.ends_with("terraform.tfvars.json"));
    let given = loaded.into_iter().flat_map(|file| file.body().attributes());
    given.map(|attribute| (attribute.name.name.clone(), attribute.clone())).collect()
}
