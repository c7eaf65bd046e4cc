//! The provider schemas that are embedded in the binary.

use std::sync::{Arc, OnceLock};

use super::archive::Archive;
use super::{Address, ProviderSchema};

/// One major version of a provider. It is not opened before its schema is asked for.
struct Bundle {
    namespace: &'static str,
    name: &'static str,
    major: u64,
    bytes: &'static [u8],
    schema: OnceLock<Option<Arc<ProviderSchema>>>,
}

// `BUNDLES` is in order of name. Of a provider's bundles the default one comes first.
include!(concat!(env!("OUT_DIR"), "/bundle_index.rs"));

impl Bundle {
    const fn new(namespace: &'static str, name: &'static str, major: u64, bytes: &'static [u8]) -> Self {
        Self { namespace, name, major, bytes, schema: OnceLock::new() }
    }

    /// Skips the checksum, which a test verifies, so that only the pages in use are ever read.
    fn schema(&self) -> Option<Arc<ProviderSchema>> {
        let open = || Archive::open(self.bytes.into()).ok().map(ProviderSchema::new).map(Arc::new);
        self.schema.get_or_init(open).clone()
    }
}

fn of_provider(address: &Address) -> impl Iterator<Item = &'static Bundle> {
    let is_public = address.host.is_none() && address.namespace != "builtin";
    let candidates: &[Bundle] = if is_public || address.is_built_in() { &BUNDLES } else { &[] };
    candidates.iter().filter(|bundle| bundle.name == address.name && bundle.namespace == address.namespace)
}

/// The provider's default bundle: the one that the manifest marks, or else the newest.
pub fn get(address: &Address) -> Option<Arc<ProviderSchema>> {
    of_provider(address).next()?.schema()
}

/// The major versions of the provider that are bundled, oldest first. This opens none of them.
pub fn majors(address: &Address) -> Vec<u64> {
    let mut majors: Vec<_> = of_provider(address).map(|bundle| bundle.major).collect();
    majors.sort_unstable();
    majors
}

pub fn of_major(address: &Address, major: u64) -> Option<Arc<ProviderSchema>> {
    of_provider(address).find(|bundle| bundle.major == major)?.schema()
}

/// The provider that a beta provider extends: `google` for `google-beta`.
pub fn stable_sibling(address: &Address) -> Option<Address> {
    Some(Address { name: address.name.strip_suffix("-beta")?.into(), ..address.clone() })
}

/// The name under which facts about a bundled provider are filed. A namesake of it has none.
pub fn family(address: &Address) -> Option<&'static str> {
    Some(of_provider(stable_sibling(address).as_ref().unwrap_or(address)).next()?.name)
}

/// The default bundle of each name, in order of name.
pub fn all() -> impl Iterator<Item = Arc<ProviderSchema>> {
    BUNDLES.chunk_by(|left, right| left.name == right.name).filter_map(|namesakes| namesakes[0].schema())
}

/// The bundle that a module probably means by a local name that it does not declare.
pub fn for_local_name(local_name: &str) -> Option<Arc<ProviderSchema>> {
    BUNDLES.iter().find(|bundle| bundle.name == local_name)?.schema()
}

#[cfg(test)]
mod tests;
