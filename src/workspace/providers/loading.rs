//! Gets a binary's schema: from memory, from the cache, or by running it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::binary::Binary;
use super::installed::Installed;
use super::{Providers, background};
use crate::workspace::lock;

/// A binary that has changed within this time may still be being unpacked.
const SETTLING_TIME: Duration = Duration::from_millis(300);

impl Providers {
    /// Unless it `waits`, a binary that has to be run gives `None` now, and an event when its schema is there.
    pub(super) fn load(self: &Arc<Self>, binary: &Binary, waits: bool) -> Option<Arc<Installed>> {
        let slot = self.by_binary.get(binary, || {
            let known = self.cached(binary);
            if known.is_some() || waits {
                return Arc::new(Mutex::new(known.or_else(|| self.fetch(binary))));
            }
            let slot = Arc::new(Mutex::new(None));
            let (providers, binary, filled) = (self.clone(), binary.clone(), slot.clone());
            background::spawn(move || {
                std::thread::sleep(SETTLING_TIME.saturating_sub(binary.age()));
                if let Some(installed) = binary.is_unchanged().then(|| providers.fetch(&binary)).flatten() {
                    *lock(&filled) = Some(installed);
                    providers.notifier.setup_changed();
                } else if !binary.is_unchanged() {
                    // It may come back as it was.
                    providers.by_binary.remove(&binary);
                }
            });
            slot
        });
        lock(&slot).clone()
    }

    /// Neither runs nor reads the binary.
    fn cached(&self, binary: &Binary) -> Option<Arc<Installed>> {
        let key = String::from_utf8(self.cache.read(&binary.stamp_key())?).ok()?;
        let shared = lock(&self.all).iter().find(|installed| installed.key == key).cloned();
        shared.or_else(|| {
            let installed = Installed::recall(binary, &key, &self.cache)?;
            self.by_content.get(&key, || Ok(self.register(installed))).ok()
        })
    }

    fn fetch(&self, binary: &Binary) -> Option<Arc<Installed>> {
        let subject = format!("{} {}", binary.address, binary.version);
        let _progress = self.notifier.begin_work(format!("Reading the schema of {subject}"));
        let fetched = binary.content_key().map_err(|error| error.to_string()).and_then(|key| {
            let installed = self.by_content.get(&key, || {
                let known = Installed::recall(binary, &key, &self.cache);
                let installed = known.map_or_else(|| Installed::fetch(binary, &key, &self.cache), Ok);
                installed.map(|installed| self.register(installed)).map_err(|error| error.to_string())
            });
            // The same content may yet run, from another place or once it is made executable.
            installed.inspect_err(|_| self.by_content.remove(&key))
        });
        if !binary.is_unchanged() {
            return None;
        }
        let report = |error: &String| {
            self.notifier
                .problem(format!("cannot read the schema of {subject} from `{}`: {error}", binary.path.display()));
        };
        fetched
            .inspect_err(report)
            .ok()
            .inspect(|installed| self.cache.write(&binary.stamp_key(), installed.key.as_bytes()))
    }

    fn register(&self, installed: Installed) -> Arc<Installed> {
        let installed = Arc::new(installed);
        lock(&self.all).push(installed.clone());
        installed
    }
}
