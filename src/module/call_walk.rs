//! Follows the module calls of one root, to find every module that it reaches.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Declaration, Loader, Module, StackKind, Unlinked};
use crate::syntax::Name;

/// A symbolic link can make an endless chain of folders whose paths all differ.
const MAX_CALL_DEPTH: usize = 32;

/// A module that a root reaches.
pub(super) struct Reached {
    pub module: Arc<Module>,
    /// Each call's name, with its child's index in the list of reached modules.
    pub children: Vec<(Name, usize)>,
    pub unlinked: BTreeMap<Name, Unlinked>,
    pub installed: bool,
}

/// Children come before their callers, so the root is last.
pub(super) fn reached_from(root: Arc<Module>, loader: &dyn Loader) -> Vec<Reached> {
    let (reached, indexes, keys) = Default::default();
    let mut walk = CallWalk { loader, root: &root.directory, reached, indexes, keys };
    walk.visit(root.clone(), loader.is_download(&root.directory));
    walk.reached
}

struct CallWalk<'a> {
    loader: &'a dyn Loader,
    root: &'a Path,
    /// The modules reached so far, children before their callers.
    reached: Vec<Reached>,
    /// Each folder's index in `reached`, or `None` while its calls are being followed.
    indexes: FxHashMap<PathBuf, Option<usize>>,
    /// The names of the calls from the root to the module being visited.
    keys: Vec<Name>,
}

impl CallWalk<'_> {
    fn visit(&mut self, module: Arc<Module>, installed: bool) -> usize {
        self.indexes.insert(module.directory.clone(), None);
        let (mut children, mut unlinked) = (Vec::new(), BTreeMap::new());
        for call in module.sourced() {
            let name = call.symbol.call_key();
            self.keys.push(name.clone());
            match self.follow(&module, call, installed) {
                Ok(index) => children.push((name, index)),
                Err(reason) => _ = unlinked.insert(name, reason),
            }
            self.keys.pop();
        }
        self.indexes.insert(module.directory.clone(), Some(self.reached.len()));
        self.reached.push(Reached { module, children, unlinked, installed });
        self.reached.len() - 1
    }

    /// Returns the child's index in the list of reached modules.
    fn follow(&mut self, caller: &Module, call: &Declaration, in_installed: bool) -> Result<usize, Unlinked> {
        let source = caller.constant_argument(call, "source").ok_or(Unlinked::OpenSource)?;
        let local = self.loader.local_folder(&caller.directory, &source);
        let is_local = local.is_some();
        let download = || {
            let version = caller.constant_argument(call, "version");
            self.loader.installed_module(self.root, &self.keys.join("."), &source, version.as_deref())
        };
        let directory = local.or_else(download).ok_or(Unlinked::NotInstalled)?;
        if self.keys.len() > MAX_CALL_DEPTH {
            return Err(Unlinked::TooDeep);
        }
        if let Some(known) = self.indexes.get(&directory) {
            return known.ok_or(Unlinked::Recursive);
        }
        let is_embedded = call.symbol.stack_kind() == Some(StackKind::EmbeddedStack);
        let has_code = if is_embedded { Module::has_components } else { Module::has_configuration };
        match self.loader.module(&directory).filter(|child| has_code(child)) {
            Some(child) => Ok(self.visit(child, in_installed || !is_local)),
            None if is_local => Err(self.loader.explain_absence(&caller.directory, &source)),
            None => Err(Unlinked::NotInstalled),
        }
    }
}
