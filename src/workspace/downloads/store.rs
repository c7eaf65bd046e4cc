//! The service's replies, on disk and in memory.

use std::io;
use std::sync::Arc;
use std::time::SystemTime;

use dashmap::DashMap;
use serde::{Deserialize, Serialize};

use crate::online::Reply;
use crate::schema::manual::ManualPage;
use crate::workspace::cache::Cache;

#[derive(Serialize, Deserialize)]
pub struct Stored {
    pub fetched_at: SystemTime,
    pub reply: Reply,
}

/// Each key is a URL.
pub struct Store {
    cache: Cache,
    /// A miss is not remembered, since another process may fill the cache.
    replies: DashMap<String, Arc<Stored>>,
    /// Kept in place of their Markdown.
    pub pages: DashMap<String, Arc<ManualPage>>,
}

impl Default for Store {
    fn default() -> Self {
        Self { cache: Cache::named("downloads"), replies: DashMap::new(), pages: DashMap::new() }
    }
}

impl Store {
    pub fn read(&self, url: &str) -> Option<Arc<Stored>> {
        let in_memory = self.replies.get(url).map(|stored| stored.clone());
        in_memory.or_else(|| self.read_from_disk(url))
    }

    fn read_from_disk(&self, url: &str) -> Option<Arc<Stored>> {
        let stored = Arc::new(postcard::from_bytes::<Stored>(&self.cache.read(url)?).ok()?);
        if !matches!(stored.reply, Reply::Markdown(_)) {
            self.replies.insert(url.to_owned(), stored.clone());
        }
        Some(stored)
    }

    /// A reply that cannot be written still serves this process.
    pub fn write(&self, url: &str, stored: &Arc<Stored>) -> io::Result<()> {
        let bytes = postcard::to_extend(&**stored, Vec::new()).map_err(io::Error::other);
        let written = bytes.and_then(|bytes| self.cache.try_write(url, &bytes));
        if written.is_ok() && matches!(stored.reply, Reply::Markdown(_)) {
            self.replies.remove(url);
        } else {
            self.replies.insert(url.to_owned(), stored.clone());
        }
        written
    }
}
