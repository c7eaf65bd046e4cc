//! Which folders may run their providers. The list lives with the user, never in a workspace.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{UserFile, Workspace};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Trust {
    /// The user's list decides.
    #[default]
    Listed,
    Everywhere,
    Nowhere,
}

/// The user's decisions. An entry covers the folders below it. Paths are canonical, so a symbolic link cannot borrow
/// trust.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TrustList {
    pub trusted: BTreeSet<PathBuf>,
    /// The user has asked not to be prompted about these.
    pub declined: BTreeSet<PathBuf>,
}

impl UserFile for TrustList {
    const NAME: &str = "trust.json";
    const NOUN: &str = "the trust list";
}

impl TrustList {
    pub fn allow(&mut self, folder: PathBuf) {
        self.declined.remove(&folder);
        self.trusted.insert(folder);
    }
}

/// The entry that covers a folder.
pub fn covering<'a>(entries: &'a BTreeSet<PathBuf>, folder: &Path) -> Option<&'a PathBuf> {
    fs::canonicalize(folder).ok()?.ancestors().find_map(|above| entries.get(above))
}

impl Workspace {
    /// Whether the providers installed in this root may run.
    pub fn is_trusted(&self, directory: &Path) -> bool {
        match self.options().trust {
            Trust::Listed => directory.is_absolute() && covering(&self.trust_list().trusted, directory).is_some(),
            Trust::Everywhere => true,
            Trust::Nowhere => false,
        }
    }

    pub fn has_declined_trust(&self, directory: &Path) -> bool {
        covering(&self.trust_list().declined, directory).is_some()
    }

    /// Records the user's answer to the question whether a folder's providers may run.
    pub fn decide_trust(&self, directory: &Path, allowed: bool) -> Result<()> {
        let folder = fs::canonicalize(directory).with_context(|| format!("cannot find `{}`", directory.display()))?;
        TrustList::update(|list| if allowed { list.allow(folder) } else { _ = list.declined.insert(folder) })?;
        self.changed_on_disk(&TrustList::path()?);
        Ok(())
    }

    fn trust_list(&self) -> Arc<TrustList> {
        let Ok(path) = TrustList::path() else { return Arc::default() };
        self.trust_lists.get(&path, || {
            self.watch_file(&path);
            Arc::new(TrustList::read().map_err(|error| self.notifier.problem(format!("{error:#}"))).unwrap_or_default())
        })
    }
}
