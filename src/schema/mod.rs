//! The language's own schema and the providers' schemas with their facts, as data.

mod address;
mod archive;
mod block;
pub mod bundles;
pub mod catalogues;
mod description;
pub mod documents;
mod fact_files;
mod facts;
mod json;
pub mod language;
mod lock_file;
mod majors;
pub mod manual;
mod nearest;
pub mod packed;
mod pattern;
mod provider;
mod provider_schema;
mod record;
pub mod releases;
pub mod scalers;
pub mod successors;
mod text;
mod version;
mod violation;

pub use address::{Address, PUBLIC_REGISTRIES, check_local_name};
pub use block::*;
pub use description::ProviderDescription;
pub use facts::*;
pub use lock_file::{LockFile, Selection};
pub use nearest::nearest;
pub use pattern::broken_by_parts;
pub use provider::{Provider, SchemaSource, TypeSchema};
pub use provider_schema::{ProviderBody, ProviderSchema};
pub use version::{Constraints, Version};
