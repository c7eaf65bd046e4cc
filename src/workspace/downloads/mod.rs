//! Manuals and registry modules: the user's consent, what was downloaded, and the downloads themselves.
//!
//! A snapshot reads only what is at hand. The server fetches the rest in the background, and `fetch` waits for it.

mod background;
mod consent;
mod fetch;
mod manual_folders;
mod published;
mod reader;
mod store;
mod wants;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

pub use consent::Consent;

use super::memo::Memo;
use super::{Workspace, lock};
use crate::online::Service;
use reader::Reader;
use store::Store;

#[derive(Default)]
pub(super) struct Downloads {
    store: Store,
    pub(super) consents: Memo<PathBuf, Arc<Consent>>,
    /// It is made for the first download.
    service: Mutex<Option<Arc<Service>>>,
    queue: Mutex<background::Queue>,
}

impl Workspace {
    /// Why the latest downloads have failed.
    pub fn download_problems(&self) -> Vec<String> {
        let service = lock(&self.downloads.service).clone().filter(|_| self.consent().is_given());
        service.map(|service| Vec::from_iter(service.problems())).unwrap_or_default()
    }
}

impl Downloads {
    fn service_at(&self, url: &str) -> Arc<Service> {
        let mut service = lock(&self.service);
        let kept = service.take().filter(|service| service.url == url);
        service.insert(kept.unwrap_or_else(|| Arc::new(Service::new(url.to_owned())))).clone()
    }
}
