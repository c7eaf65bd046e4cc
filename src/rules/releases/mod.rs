//! What depends on the release in use, and the parts of the language that only OpenTofu has.

pub(super) mod enabled;
pub(super) mod encryption;
pub(super) mod provider_instances;
mod raising;
pub(super) mod unsupported_feature;
mod version_conflict;

pack!(unsupported_feature, version_conflict, encryption);
