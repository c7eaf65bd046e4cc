//! One provider binary with its schema, and the facts that probing adds to it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Result;

use super::binary::Binary;
use crate::plugin::{Discoveries, Plugin, Timeouts};
use crate::schema::{BlockSchema, ProviderSchema, TypeKind};
use crate::syntax::Name;
use crate::workspace::cache::Cache;
use crate::workspace::memo::Memo;

const QUICK_COMPRESSION: i32 = 3;

pub struct Installed {
    /// This key stands for the package's content.
    pub key: String,
    pub schema: Arc<ProviderSchema>,
    pub plugin: Plugin,
    /// This is set from when the user hears of a failed start until the provider answers again.
    pub is_reported_down: AtomicBool,
    cache: Cache,
    /// The types that were tried. Each is tried once, however many modules use it, unless the provider could not be
    /// reached.
    probes: Memo<(TypeKind, Name), ()>,
}

impl Installed {
    pub fn recall(binary: &Binary, key: &str, cache: &Cache) -> Option<Self> {
        Self::from_entry(binary, key, cache, cache.read(&format!("{key} schema"))?).ok()
    }

    pub fn fetch(binary: &Binary, key: &str, cache: &Cache) -> Result<Self> {
        let plugin = Plugin::new(binary.program(), Timeouts::default());
        let mut entry =
            plugin.describe(binary.address.clone(), Some(binary.version.clone()))?.to_archive(QUICK_COMPRESSION);
        entry.push(plugin.skips_schema_call().into());
        entry.shrink_to_fit();
        // A large schema passes through tens of megabytes, which the allocator would keep.
        mimalloc::collect(true);
        cache.write(&format!("{key} schema"), &entry);
        Self::from_entry(binary, key, cache, entry)
    }

    /// An entry is an archive, and one byte that tells whether validation can do without a schema call.
    fn from_entry(binary: &Binary, key: &str, cache: &Cache, mut entry: Vec<u8>) -> Result<Self> {
        let plugin = Plugin::new(binary.program(), Timeouts::default());
        if entry.pop() == Some(1) {
            plugin.skip_schema_call();
        }
        let schema = Arc::new(ProviderSchema::from_archive(entry)?);
        Ok(Self {
            key: key.into(),
            schema,
            plugin,
            is_reported_down: false.into(),
            cache: cache.clone(),
            probes: Memo::default(),
        })
    }

    pub fn needs_probe(&self, kind: TypeKind, name: &Name) -> bool {
        !self.schema.is_probed(kind, name)
            && !self.probes.has(&(kind, name.clone()))
            && self.schema.get(kind, name).is_some()
    }

    /// Returns whether the cache had the type's facts.
    pub fn recall_facts(&self, kind: TypeKind, name: &str) -> bool {
        let stored = self.cache.read(&self.facts_key(kind, name));
        let discoveries = stored.and_then(|json| serde_json::from_slice(&json).ok());
        discoveries.is_some_and(|discoveries| self.learn(kind, name, &discoveries))
    }

    /// Returns whether the type has its facts now.
    pub fn probe(&self, kind: TypeKind, name: &Name) -> bool {
        let subject = (kind, name.clone());
        self.probes.get(&subject, || {
            let Some(block) = self.schema.get(kind, name) else { return };
            match self.plugin.probe(kind, name, &block) {
                Ok(discoveries) => {
                    self.cache
                        .write(&self.facts_key(kind, name), &serde_json::to_vec(&discoveries).unwrap_or_default());
                    self.learn(kind, name, &discoveries);
                }
                Err(error) if error.is_before_request() => self.probes.remove(&subject),
                Err(error) => tracing::warn!("cannot probe `{name}`: {error}"),
            }
        });
        self.schema.is_probed(kind, name)
    }

    fn learn(&self, kind: TypeKind, name: &str, discoveries: &Discoveries) -> bool {
        let Some(mut block) = self.schema.get(kind, name).map(|block| BlockSchema::clone(&block)) else { return false };
        discoveries.add_to(&mut block);
        self.schema.learn(kind, name, block);
        true
    }

    fn facts_key(&self, kind: TypeKind, name: &str) -> String {
        format!("{} facts {kind:?} {name}", self.key)
    }
}
