//! What authors have published about providers and modules, as far as it is at hand. Nothing here waits for a network.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{LinkedModule, ModuleId, Package};
use crate::schema::manual::{ManualPage, PageList};
use crate::schema::{Address, Constraints, Provider, ProviderBody, Version};
use crate::syntax::Name;

/// Serves hover and completion only, so a new answer outdates no finding. What is missing may come later.
pub trait Published: Send + Sync {
    /// Whether what is missing will be downloaded.
    fn may_grow(&self) -> bool;
    fn manual_page(&self, user: &LinkedModule, provider: &Provider, body: &ProviderBody) -> Option<Arc<ManualPage>>;
    fn manual_pages(&self, user: &LinkedModule, provider: &Provider) -> Option<Arc<PageList>>;
    /// The newest first.
    fn provider_releases(&self, address: &Address) -> Option<Arc<[Version]>>;
    /// The newest first.
    fn module_releases(&self, package: &Package) -> Option<Arc<[Version]>>;
    /// The folders of the submodules of the newest release.
    fn submodules(&self, package: &Package) -> Option<Vec<Name>>;
    /// The most popular first.
    fn providers(&self) -> Option<Arc<[Offer]>>;
    /// The most popular first.
    fn modules(&self) -> Option<Arc<[Offer]>>;
}

/// A provider or module in a registry's list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub source: Name,
    pub description: String,
}

/// What the registry says of the module that a call names.
#[derive(Clone, Debug, PartialEq)]
pub struct ModuleReleases {
    pub package: Package,
    pub newest: Version,
    /// The newest release that the call admits, which `init` would fetch.
    pub selected: Option<Version>,
    /// The call admits no other release, not even one that is yet to come.
    pub is_pinned: bool,
}

/// As a loader gives it.
#[derive(Clone)]
pub struct RegistryModule {
    pub releases: ModuleReleases,
    /// A folder that declares the inputs and outputs of the selected release, and nothing else.
    pub interface: Option<PathBuf>,
}

/// As a linked module holds it.
#[derive(Clone, Debug)]
pub struct RegistryCall {
    pub releases: ModuleReleases,
    /// Stands in for a child that is not installed, wherever only inputs and outputs matter.
    pub interface: Option<ModuleId>,
}

impl RegistryCall {
    /// What can be compared across snapshots.
    pub(super) fn identity(&self) -> (&ModuleReleases, bool) {
        (&self.releases, self.interface.is_some())
    }
}

impl ModuleReleases {
    /// `all` has the newest first.
    pub fn among(package: &Package, all: &[Version], constraints: &Constraints) -> Option<Self> {
        let selected = all.iter().find(|release| constraints.admits(release)).cloned();
        let newest = all.iter().find(|release| release.is_stable()).or(all.first())?.clone();
        let is_pinned = selected.is_some() && constraints.newest() == selected;
        Some(Self { package: package.clone(), newest, selected, is_pinned })
    }

    /// Such as "acme/net/aws 5.1.0".
    pub fn describe_selected(&self) -> Option<String> {
        Some(format!("{} {}", self.package, self.selected.as_ref()?))
    }

    /// The same, if `init` may yet fetch a release that we have not heard of.
    pub fn assumption(&self) -> Option<String> {
        self.describe_selected().filter(|_| !self.is_pinned)
    }
}
