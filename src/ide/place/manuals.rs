//! Adds what a provider's manual says to the schemas that hover and completion read.

use std::sync::Arc;

use super::Place;
use crate::module::{LinkedModule, Symbol};
use crate::schema::manual::ManualPage;
use crate::schema::{BlockSchema, ProviderBody};
use crate::syntax::Block;

impl Place<'_> {
    /// Only hover and completion show descriptions, so no other request pays for reading pages.
    pub fn with_manuals(self) -> Self {
        Self { reads_manuals: true, ..self }
    }

    /// The page about a resource or `provider` block.
    pub fn manual_page(&self, owner: &LinkedModule, block: &Block) -> Option<Arc<ManualPage>> {
        let published = self.snapshot.published.as_ref().filter(|_| self.reads_manuals)?;
        let body = match Symbol::type_kind(&block.kind.name) {
            Some(kind) => ProviderBody::Type(kind, block.label(0)?.clone()),
            None => ProviderBody::Configuration,
        };
        published.manual_page(owner, owner.provider_of(block)?, &body)
    }

    /// The schema of such a block, with the page's descriptions. A type that has no schema gets one from its page.
    pub fn documented_schema(&self, owner: &LinkedModule, block: &Block) -> Option<Arc<BlockSchema>> {
        let plain = owner.schema_of(block).map(|schema| schema.block);
        let Some(page) = self.manual_page(owner, block) else { return plain };
        Some(plain.map_or_else(|| page.as_schema(), |plain| page.describe(&plain)))
    }
}
