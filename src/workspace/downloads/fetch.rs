//! Fills the store for some folders, and waits for it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;

use super::wants::Want;
use super::{Consent, Reader};
use crate::online::Request;
use crate::workspace::Workspace;
use crate::workspace::user_files::UserFile;

/// How often and how long a rate limit is waited out.
const MAX_WAITS: usize = 3;
const MAX_WAIT: Duration = Duration::from_secs(60);

pub struct Fetched {
    pub service_url: String,
    pub download_count: usize,
    pub problems: BTreeSet<String>,
}

impl Workspace {
    /// Calling this is consent. With `all_pages` it takes whole manuals, not only the pages about the blocks in use.
    pub fn fetch(&self, folders: &BTreeSet<PathBuf>, manuals: bool, all_pages: bool) -> Result<Fetched> {
        let service = self.downloads.service_at(Consent::read()?.service_url());
        let reader = Reader::online(&self.downloads.store, &service).since(SystemTime::now());
        let _progress = self.notifier.begin_work("Downloading".to_owned());
        let mut wants = self.wants_in(folders);
        wants.retain(|want| manuals || matches!(want, Want::Module(_)));
        for waits_left in (0..=MAX_WAITS).rev() {
            wants.iter().for_each(|want| want.read_with(&reader));
            if all_pages {
                read_whole_manuals(&wants, &reader);
            }
            let limit = service.failures().into_iter().find(|failure| failure.is_rate_limit);
            match limit.map(|limit| limit.until.saturating_duration_since(Instant::now())) {
                Some(wait) if wait <= MAX_WAIT && waits_left > 0 => std::thread::sleep(wait),
                _ => break,
            }
        }
        reader.write_error.take().map_or(Ok(()), Err).context("cannot write to the cache")?;
        let download_count = reader.download_count.get();
        Ok(Fetched { service_url: service.url.clone(), download_count, problems: service.problems() })
    }

    /// A module is seen as the editor would see it, since its root decides which releases it uses.
    fn wants_in(&self, folders: &BTreeSet<PathBuf>) -> Vec<Want> {
        let (mut wants, mut seen) = (Vec::new(), FxHashSet::default());
        for folder in folders {
            let (snapshot, _) = self.link(&self.folders_to_link(folder));
            let own = snapshot.all().iter().filter(|linked| !linked.installed).flat_map(|linked| self.wants_of(linked));
            wants.extend(own.filter(|want| seen.insert(want.clone())));
        }
        wants
    }
}

fn read_whole_manuals(wants: &[Want], reader: &Reader) {
    let manuals: FxHashSet<_> =
        wants.iter().filter_map(|want| if let Want::Page(manual, _) = want { Some(manual) } else { None }).collect();
    for manual in manuals {
        let Some((release, list)) = reader.page_list(manual) else { continue };
        for page in list.0.iter().map(Some).chain([None]) {
            reader.get(&Request::for_page(manual.provider.clone(), release.clone(), page));
        }
    }
}
