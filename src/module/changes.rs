//! Compares a module in two snapshots, to find the declarations that an edit can have affected.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::dependence::{has_marked_provider, spread_to_readers};
use super::{Declaration, FileKind, LinkedModule, Module, ModuleId, RegistryCall, Snapshot, Symbol};
use crate::syntax::Item;

/// A module as one snapshot has it.
#[derive(Clone, Copy)]
pub struct ModuleVersion<'a> {
    pub snapshot: &'a Snapshot,
    pub linked: &'a LinkedModule,
}

/// What an edit has done to a module.
pub struct Effects {
    /// For each declaration, whether it differs itself.
    pub is_edited: Vec<bool>,
    /// The same, or whether anything does that it reads at any distance.
    pub is_affected: Vec<bool>,
    /// A resource or a call is gone, or a called module has changed and may have lost one.
    pub may_have_lost_resources: bool,
}

/// `None` if something has changed that bears on the whole module. `old` must have no syntax error.
pub fn effects(old: ModuleVersion, new: ModuleVersion) -> Option<Effects> {
    if !has_same_surroundings(old, new) {
        return None;
    }
    let (before, module) = (&*old.linked.module, &*new.linked.module);
    let mut children = Children { old: old.snapshot, new: new.snapshot, compared: FxHashMap::default() };
    let mut is_edited = vec![false; module.declarations.len()];
    let mut readings: Vec<(usize, usize)> = Vec::new();
    let mut may_have_lost_resources = before.declarations.iter().any(|earlier| {
        matches!(earlier.symbol, Symbol::Resource { .. } | Symbol::Call(_)) && counterpart(earlier, module).is_none()
    });
    for declaration in &module.declarations {
        let mut differs = !is_written_alike(before, module, declaration);
        if let Symbol::Call(name) = &declaration.symbol {
            let has_other_child = !children.are_alike(old.linked.children.get(name), new.linked.children.get(name))
                || old.linked.unlinked.get(name) != new.linked.unlinked.get(name)
                || old.linked.registry_calls.get(name).map(RegistryCall::identity)
                    != new.linked.registry_calls.get(name).map(RegistryCall::identity);
            differs |= has_other_child;
            may_have_lost_resources |= has_other_child;
        }
        differs |= declaration.symbol.is_remote_state() && !children.have_same_state(&module.directory, declaration);
        for symbol in module.references_of(declaration).filter_map(|reference| reference.symbol()) {
            match module.declaration(symbol) {
                Some(read) => readings.push((read.id.0, declaration.id.0)),
                None => differs |= before.declaration(symbol).is_some(),
            }
        }
        is_edited[declaration.id.0] = differs;
    }
    let mut is_affected = is_edited.clone();
    spread_to_readers(&mut is_affected, readings);
    if has_marked_provider(module, &is_affected) {
        return None;
    }
    Some(Effects { is_edited, is_affected, may_have_lost_resources })
}

/// The same declaration in another version of its module. Most edits leave it in its position.
fn counterpart<'m>(declaration: &Declaration, other: &'m Module) -> Option<&'m Declaration> {
    let in_position = other.declarations.get(declaration.id.0).filter(|found| found.symbol == declaration.symbol);
    in_position.or_else(|| other.declaration(&declaration.symbol))
}

/// Of all that a declaration can depend on without referring to it.
fn has_same_surroundings(old: ModuleVersion, new: ModuleVersion) -> bool {
    let (before, after) = (&*old.linked.module, &*new.linked.module);
    let role = |ModuleVersion { snapshot, linked }| {
        let (is_called, is_root) =
            (snapshot.callers_of(linked).next().is_some(), snapshot.is_root(&linked.module.directory));
        (is_called, is_root, linked.module.has_unknown_files)
    };
    let (root, old_snapshot, new_snapshot) = (&after.directory, old.snapshot, new.snapshot);
    let keeps_environments = old_snapshot.environments_of(root) == new_snapshot.environments_of(root)
        && old_snapshot.chosen_environment(root) == new_snapshot.chosen_environment(root);
    let keeps_providers =
        new.linked.providers.iter().all(|(local_name, provider)| {
            old.linked.providers.get(local_name).is_none_or(|earlier| earlier == provider)
        });
    let keeps_files = before.files.len() == after.files.len()
        && before.files.iter().zip(&after.files).all(|(earlier, file)| {
            let is_compared = matches!(file.kind, FileKind::Configuration | FileKind::Test) && !file.tree.is_json();
            earlier.id() == file.id() && (is_compared || earlier.tree.text == file.tree.text)
        });
    // Asking again also hands the questions on, for the comparison with the next snapshot.
    let keeps_data =
        || old.snapshot.data_files.agree_with(|path, question| new.snapshot.data_files.ask(path, question));
    let runtimes = |snapshot: &Snapshot| snapshot.relations.get(root).map(|own| own.runtimes.clone());
    keeps_providers
        && runtimes(old_snapshot) == runtimes(new_snapshot)
        && keeps_files
        && keeps_environments
        && keeps_data()
        && role(old) == role(new)
        && settings(before).eq(settings(after))
}

/// The text of the blocks that change how others are read. A `check` block hides its data source from the rest.
fn settings(module: &Module) -> impl Iterator<Item = &str> {
    let blocks = module.configuration_files().flat_map(|file| file.body().blocks());
    blocks
        .filter(|block| matches!(block.kind.name.as_str(), "terraform" | "provider" | "import" | "check"))
        .map(|block| module.text(block.span))
}

/// Equal text is read alike unless it is broken: recovery looks at the lines around it.
fn is_written_alike(before: &Module, module: &Module, declaration: &Declaration) -> bool {
    let Some(earlier) = counterpart(declaration, before) else { return false };
    let is_shared = match (&earlier.item, &declaration.item) {
        (Item::Block(old), Item::Block(new)) => Arc::ptr_eq(old, new),
        (Item::Attribute(old), Item::Attribute(new)) => Arc::ptr_eq(old, new),
        _ => false,
    };
    let has_same_text = || {
        let (old, new) = (earlier.item.span(), declaration.item.span());
        old.file == new.file && before.text(old) == module.text(new)
    };
    (is_shared || has_same_text()) && !is_broken(module, &declaration.item)
}

fn is_broken(module: &Module, item: &Item) -> bool {
    let has_error = module.file(item.span().file).is_some_and(|file| file.tree.has_error_at(item.span()));
    has_error || item.as_block().is_some_and(|block| block.body.damaged)
}

/// Compares called modules, each pair once.
struct Children<'a> {
    old: &'a Snapshot,
    new: &'a Snapshot,
    compared: FxHashMap<(ModuleId, ModuleId), bool>,
}

impl Children<'_> {
    /// Of the root that a `terraform_remote_state` reads.
    fn have_same_state(&self, folder: &Path, reader: &Declaration) -> bool {
        let key = (folder.to_owned(), reader.symbol.clone());
        let owner =
            |snapshot: &Snapshot| Some(Arc::as_ptr(&snapshot.module_at(snapshot.state_owners.get(&key)?)?.module));
        owner(self.old) == owner(self.new)
    }

    fn are_alike(&mut self, old: Option<&ModuleId>, new: Option<&ModuleId>) -> bool {
        let (Some(&old_id), Some(&new_id)) = (old, new) else { return old.is_none() && new.is_none() };
        if let Some(&known) = self.compared.get(&(old_id, new_id)) {
            return known;
        }
        let (old, new) = (self.old.get(old_id), self.new.get(new_id));
        let are_alike = Arc::ptr_eq(&old.module, &new.module)
            && (&old.providers, old.installed) == (&new.providers, new.installed)
            && old.children.len() == new.children.len()
            && new.children.iter().all(|(call, child)| self.are_alike(old.children.get(call), Some(child)));
        self.compared.insert((old_id, new_id), are_alike);
        are_alike
    }
}
