//! The server's downloads, one at a time, on a thread that exists only while there is work.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};

use super::wants::Want;
use super::{Consent, Reader};
use crate::workspace::user_files::UserFile;
use crate::workspace::{STACK_BYTES, Workspace, lock};

/// Every pause in typing brings the same wants. One that was met is not looked at again for this long.
const REST: Duration = Duration::from_secs(600);

#[derive(Default)]
pub struct Queue {
    waiting: VecDeque<Want>,
    met_at: FxHashMap<Want, Instant>,
    has_worker: bool,
}

impl Workspace {
    /// Fetches what the module in this folder can use, or has the user asked first.
    pub fn download_for(&self, directory: &Path) {
        let (consent, snapshot) = (self.consent(), self.snapshot(directory));
        let Some(linked) = snapshot.module_at(directory).filter(|_| consent.allowed != Some(false)) else { return };
        let wants = self.wants_of(linked);
        if consent.is_given() {
            self.enqueue(wants, VecDeque::push_back);
        } else if !wants.is_empty() {
            self.notifier.consent_needed();
        }
    }

    /// For what a hover or a completion has just missed.
    pub(super) fn download_first(&self, want: Want) {
        if self.consent().is_given() {
            let mut queue = lock(&self.downloads.queue);
            queue.met_at.remove(&want);
            queue.waiting.retain(|other| *other != want);
            drop(queue);
            self.enqueue(vec![want], VecDeque::push_front);
        }
    }

    fn enqueue(&self, wants: Vec<Want>, push: fn(&mut VecDeque<Want>, Want)) {
        let mut queue = lock(&self.downloads.queue);
        queue.met_at.retain(|_, met_at| met_at.elapsed() < REST);
        let mut seen: FxHashSet<Want> = queue.waiting.iter().cloned().collect();
        for want in wants {
            if !queue.met_at.contains_key(&want) && seen.insert(want.clone()) {
                push(&mut queue.waiting, want);
            }
        }
        if let Some(workspace) = self.this.upgrade().filter(|_| !queue.has_worker && !queue.waiting.is_empty()) {
            let thread = std::thread::Builder::new().name("downloads".into()).stack_size(STACK_BYTES);
            queue.has_worker = thread.spawn(move || workspace.work_through_queue()).is_ok();
        }
    }

    fn work_through_queue(&self) {
        while let Some(want) = self.next_want() {
            _ = catch_unwind(AssertUnwindSafe(|| self.meet(want)));
        }
    }

    fn next_want(&self) -> Option<Want> {
        let mut queue = lock(&self.downloads.queue);
        queue.has_worker = !queue.waiting.is_empty();
        queue.waiting.pop_front()
    }

    fn meet(&self, want: Want) {
        // The file itself is read, so that a revocation holds even if no watch has seen it.
        let Some(consent) = Consent::read().ok().filter(Consent::is_given) else { return };
        let service = self.downloads.service_at(consent.service_url());
        let (reader, problems) = (Reader::online(&self.downloads.store, &service), service.problems());
        want.read_with(&reader);
        if let Some(error) = reader.write_error.take() {
            tracing::warn!("cannot write to the cache: {error}");
        }
        let has_module_news = matches!(want, Want::Module(_)) && reader.download_count.get() > 0;
        if !reader.is_lacking.get() {
            lock(&self.downloads.queue).met_at.insert(want, Instant::now());
        }
        // A module's inputs bear on findings, and a problem on the status.
        if has_module_news || service.problems() != problems {
            self.notifier.setup_changed();
        }
    }
}
