//! Answers a snapshot's questions from the store, and asks for what is missing.

use std::path::Path;
use std::sync::{Arc, Weak};

use super::Reader;
use super::wants::Want;
use crate::module::{LinkedModule, Offer, Package, Published, RegistryModule};
use crate::online::{PublicProvider, Request};
use crate::schema::manual::{ManualPage, PageList};
use crate::schema::{Address, Provider, ProviderBody, Version};
use crate::syntax::Name;
use crate::workspace::Workspace;

/// A snapshot may outlive its workspace.
struct FromWorkspace(Weak<Workspace>);

impl Workspace {
    pub(in crate::workspace) fn published(&self) -> Arc<dyn Published> {
        Arc::new(FromWorkspace(self.this.clone()))
    }

    /// This never causes a download: the linker sees every state of a source that is being typed.
    pub(in crate::workspace) fn registry_module(
        &self,
        caller: &Path,
        source: &str,
        version: Option<&str>,
    ) -> Option<RegistryModule> {
        let call = self.options().reads_downloads.then(|| self.public_call(caller, source, version))??;
        Reader::offline(&self.downloads.store, self.consent().service_url()).module(&call)
    }

    fn read_or_download<T>(&self, want: Want, read: impl FnOnce(&Reader) -> Option<T>) -> Option<T> {
        let consent = self.options().reads_downloads.then(|| self.consent())?;
        let reader = Reader::offline(&self.downloads.store, consent.service_url());
        let found = read(&reader);
        if reader.is_lacking.get() {
            self.download_first(want);
        }
        found
    }
}

impl FromWorkspace {
    fn one<T>(&self, request: Request, read: fn(&Reader, &Request) -> Option<T>) -> Option<T> {
        self.0.upgrade()?.read_or_download(Want::One(request.clone()), |reader| read(reader, &request))
    }
}

impl Published for FromWorkspace {
    fn may_grow(&self) -> bool {
        self.0.upgrade().is_some_and(|workspace| workspace.options().reads_downloads && workspace.consent().is_given())
    }

    fn manual_page(&self, user: &LinkedModule, provider: &Provider, body: &ProviderBody) -> Option<Arc<ManualPage>> {
        let workspace = self.0.upgrade()?;
        if let Some(folder) = workspace.manual_folder(user, provider) {
            return folder.page(body).map(Arc::new);
        }
        let manual = workspace.public_manual(user, provider)?;
        workspace.read_or_download(Want::Page(manual.clone(), body.clone()), |reader| reader.page(&manual, body))
    }

    fn manual_pages(&self, user: &LinkedModule, provider: &Provider) -> Option<Arc<PageList>> {
        let workspace = self.0.upgrade()?;
        if let Some(folder) = workspace.manual_folder(user, provider) {
            return folder.page_list().map(Arc::new);
        }
        let manual = workspace.public_manual(user, provider)?;
        workspace.read_or_download(Want::PageList(manual.clone()), |reader| Some(reader.page_list(&manual)?.1))
    }

    fn provider_releases(&self, address: &Address) -> Option<Arc<[Version]>> {
        self.one(Request::ProviderReleases(PublicProvider::of(address)?), |reader, request| reader.releases(request))
    }

    fn module_releases(&self, package: &Package) -> Option<Arc<[Version]>> {
        self.one(Request::ModuleReleases(package.clone()), |reader, request| reader.releases(request))
    }

    fn submodules(&self, package: &Package) -> Option<Vec<Name>> {
        self.0.upgrade()?.read_or_download(Want::Submodules(package.clone()), |reader| reader.submodules(package))
    }

    fn providers(&self) -> Option<Arc<[Offer]>> {
        self.one(Request::Providers, |reader, request| reader.offers(request))
    }

    fn modules(&self) -> Option<Arc<[Offer]>> {
        self.one(Request::Modules, |reader, request| reader.offers(request))
    }
}
