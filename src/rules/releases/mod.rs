//! What depends on the release in use, and the parts of the language that only OpenTofu has.

mod raising;
pub(super) mod unsupported_feature;
mod version_conflict;

pack!(unsupported_feature, version_conflict);
