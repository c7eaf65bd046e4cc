//! Follows the service's lists to a page or an interface. Offline it reads the store alone, and notes what is lacking.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::store::{Store, Stored};
use crate::module::{ModuleReleases, Offer, Package, RegistryModule, normalize};
use crate::online::{PublicProvider, Reply, Request, Service};
use crate::schema::manual::{ManualPage, PageList};
use crate::schema::{Constraints, ProviderBody, Version};
use crate::syntax::Name;
use crate::workspace::cache;

/// After this, a list or a "not found" is asked for again. Until the answer comes, the old one serves.
const LIFETIME: Duration = Duration::from_secs(24 * 3600);
const INTERFACE_FILE: &str = "interface.tf";

/// One provider's manual.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Manual {
    pub provider: PublicProvider,
    /// The release or the series in use.
    pub version: Version,
}

/// One call of a public module.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PublicCall {
    pub package: Package,
    pub folder: String,
    pub constraints: Constraints,
}

pub struct Reader<'a> {
    store: &'a Store,
    url: &'a str,
    service: Option<&'a Service>,
    stale_before: SystemTime,
    /// Something that was needed is absent from the store, or is stale.
    pub is_lacking: Cell<bool>,
    pub download_count: Cell<usize>,
    pub write_error: RefCell<Option<std::io::Error>>,
}

impl<'a> Reader<'a> {
    pub fn offline(store: &'a Store, url: &'a str) -> Self {
        let (is_lacking, download_count, write_error) = Default::default();
        let stale_before = SystemTime::now().checked_sub(LIFETIME).unwrap_or(SystemTime::UNIX_EPOCH);
        Self { store, url, service: None, stale_before, is_lacking, download_count, write_error }
    }

    pub fn online(store: &'a Store, service: &'a Service) -> Self {
        Self { service: Some(service), ..Self::offline(store, &service.url) }
    }

    /// Asks again for every list that is older.
    pub fn since(self, stale_before: SystemTime) -> Self {
        Self { stale_before, ..self }
    }

    pub fn offers(&self, request: &Request) -> Option<Arc<[Offer]>> {
        if let Reply::Offers(offers) = &self.get(request)?.reply { Some(offers.clone()) } else { None }
    }

    pub fn releases(&self, request: &Request) -> Option<Arc<[Version]>> {
        if let Reply::Releases(releases) = &self.get(request)?.reply { Some(releases.clone()) } else { None }
    }

    /// Of the release in use or, if the service lacks that, of the last one before it.
    pub fn page_list(&self, manual: &Manual) -> Option<(Version, Arc<PageList>)> {
        let releases = self.releases(&Request::ProviderReleases(manual.provider.clone()))?;
        let fits =
            |release: &&Version| **release == manual.version || **release < manual.version && release.is_stable();
        let release = releases.iter().find(fits)?.clone();
        let stored = self.get(&Request::PageList(manual.provider.clone(), release.clone()))?;
        if let Reply::PageList(pages) = &stored.reply { Some((release, pages.clone())) } else { None }
    }

    /// Only a page that the service lists is asked for, so no word that the user has typed is sent.
    pub fn page_request(&self, manual: &Manual, body: &ProviderBody) -> Option<Request> {
        let (release, pages) = self.page_list(manual)?;
        let page = match body {
            ProviderBody::Configuration => None,
            ProviderBody::Type(kind, type_name) => Some(pages.page_of(*kind, type_name)?),
        };
        Some(Request::for_page(manual.provider.clone(), release, page))
    }

    pub fn page(&self, manual: &Manual, body: &ProviderBody) -> Option<Arc<ManualPage>> {
        let request = self.page_request(manual, body)?;
        let url = self.url_of(&request);
        if let Some(page) = self.store.pages.get(&url) {
            return Some(page.clone());
        }
        let Reply::Markdown(markdown) = &self.get(&request)?.reply else { return None };
        let page = Arc::new(ManualPage::parse(markdown, request.browser_url()));
        self.store.pages.insert(url, page.clone());
        Some(page)
    }

    pub fn module(&self, call: &PublicCall) -> Option<RegistryModule> {
        let all = self.releases(&Request::ModuleReleases(call.package.clone()))?;
        let releases = ModuleReleases::among(&call.package, &all, &call.constraints)?;
        let interface = releases.selected.as_ref().and_then(|release| self.interface(call, release));
        Some(RegistryModule { releases, interface })
    }

    pub fn submodules(&self, package: &Package) -> Option<Vec<Name>> {
        let all = self.releases(&Request::ModuleReleases(package.clone()))?;
        let newest = all.iter().find(|release| release.is_stable())?;
        let stored = self.get(&Request::Interfaces(package.clone(), newest.clone()))?;
        let Reply::Interfaces(by_folder) = &stored.reply else { return None };
        Some(by_folder.keys().filter(|folder| !folder.is_empty()).cloned().collect())
    }

    /// The interface is a file on disk, so that an editor can open its declarations.
    fn interface(&self, call: &PublicCall, release: &Version) -> Option<PathBuf> {
        let stored = self.get(&Request::Interfaces(call.package.clone(), release.clone()))?;
        let Reply::Interfaces(by_folder) = &stored.reply else { return None };
        let (own_folder, text) = by_folder.get_key_value(call.folder.as_str())?;
        let folder = cache::modules_folder()?.join(format!("registry/{}/{release}/{own_folder}", call.package));
        let folder = normalize(&folder);
        let written = cache::keep_file(&folder.join(INTERFACE_FILE), text);
        written.map_err(|error| self.write_error.replace(Some(error))).ok().map(|()| folder)
    }

    pub fn get(&self, request: &Request) -> Option<Arc<Stored>> {
        let url = self.url_of(request);
        let is_fresh = |stored: &Arc<Stored>| {
            stored.fetched_at >= self.stale_before || request.is_about_one_release() && stored.reply != Reply::Absent
        };
        let stored = self.store.read(&url);
        if stored.as_ref().is_some_and(is_fresh) {
            return stored;
        }
        let Some(reply) = self.service.and_then(|service| service.ask(request)) else {
            self.is_lacking.set(true);
            return stored;
        };
        self.download_count.update(|count| count + 1);
        let fresh = Arc::new(Stored { fetched_at: SystemTime::now(), reply });
        if let Err(error) = self.store.write(&url, &fresh) {
            self.write_error.replace(Some(error));
        }
        Some(fresh)
    }

    fn url_of(&self, request: &Request) -> String {
        format!("{}{}", self.url, request.path())
    }
}
