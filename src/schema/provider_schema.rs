//! One version of a provider's schema, decoded a type at a time.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::archive::Archive;
use super::{Address, BlockSchema, NestedBlock, ProviderDescription, TypeKind, Version, bundles, fact_files, record};
use crate::syntax::Name;
use crate::value::Signature;

pub struct ProviderSchema {
    pub address: Address,
    pub version: Option<Version>,
    archive: Archive,
    configuration: OnceLock<Arc<BlockSchema>>,
    functions: OnceLock<BTreeMap<Name, Arc<Signature>>>,
    types: DashMap<(TypeKind, Name), DecodedType, FxBuildHasher>,
    /// The cache is kept here so that all the modules that use this schema share it.
    pub(super) curated: fact_files::CuratedCache,
}

/// A body that a provider describes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ProviderBody {
    Configuration,
    Type(TypeKind, Name),
}

struct DecodedType {
    block: Arc<BlockSchema>,
    learned: bool,
}

impl ProviderSchema {
    /// Fails if the archive has another format or is damaged.
    pub fn from_archive(bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self> {
        let bytes = bytes.into();
        Archive::verify(&bytes)?;
        Archive::open(bytes).map(Self::new)
    }

    pub(super) fn new(archive: Archive) -> Self {
        let (configuration, functions, types, curated) = Default::default();
        let (address, version) = (archive.index.address.clone(), archive.index.version.clone());
        Self { address, version, archive, configuration, functions, types, curated }
    }

    /// All that the archive holds, without what was adopted or learned since.
    pub fn describe(&self) -> Result<ProviderDescription> {
        self.archive.describe()
    }

    /// The body of a `provider` block.
    pub fn configuration(&self) -> Arc<BlockSchema> {
        let decode = || {
            let block = self.archive.read(self.archive.index.configuration, record::decode_block);
            let mut block = block.unwrap_or_else(|| Arc::new(BlockSchema { open: true, ..BlockSchema::default() }));
            if let Some(bundle) = self.probed_bundle() {
                adopt_facts(&mut block, &bundle.configuration());
            }
            block
        };
        self.configuration.get_or_init(decode).clone()
    }

    pub fn get(&self, kind: TypeKind, name: &str) -> Option<Arc<BlockSchema>> {
        let key = (kind, Name::from(name));
        if let Some(decoded) = self.types.get(&key) {
            return Some(decoded.block.clone());
        }
        let types = &self.archive.index.types;
        let position = types.binary_search_by(|entry| (entry.0, entry.1.as_str()).cmp(&(kind, name))).ok()?;
        let mut block = self.archive.read(types[position].2, record::decode_block)?;
        if let Some(probed) = self.probed_bundle().and_then(|bundle| bundle.get(kind, name)) {
            adopt_facts(&mut block, &probed);
        }
        Some(self.types.entry(key).or_insert(DecodedType { block, learned: false }).block.clone())
    }

    pub fn body(&self, body: &ProviderBody) -> Option<Arc<BlockSchema>> {
        match body {
            ProviderBody::Configuration => Some(self.configuration()),
            ProviderBody::Type(kind, name) => self.get(*kind, name),
        }
    }

    /// The names of the types of one kind, sorted.
    pub fn names(&self, kind: TypeKind) -> impl Iterator<Item = &Name> {
        self.archive.index.types.iter().filter(move |entry| entry.0 == kind).map(|entry| &entry.1)
    }

    pub fn function(&self, name: &str) -> Option<Arc<Signature>> {
        self.functions().get(name).cloned()
    }

    pub fn function_names(&self) -> impl Iterator<Item = &Name> {
        self.functions().keys()
    }

    /// Replaces a type with a copy that has its probed facts.
    pub fn learn(&self, kind: TypeKind, name: &str, block: BlockSchema) {
        self.types.insert((kind, name.into()), DecodedType { block: Arc::new(block), learned: true });
    }

    /// Whether probing the provider would add nothing to this type.
    pub fn is_probed(&self, kind: TypeKind, name: &str) -> bool {
        self.archive.index.probed
            || self.probed_bundle().is_some()
            || self.types.get(&(kind, name.into())).is_some_and(|decoded| decoded.learned)
    }

    fn functions(&self) -> &BTreeMap<Name, Arc<Signature>> {
        let decode = || self.archive.read(self.archive.index.functions, record::decode_functions).unwrap_or_default();
        self.functions.get_or_init(decode)
    }

    /// The bundle of this very version, if it has facts that this schema lacks.
    fn probed_bundle(&self) -> Option<Arc<ProviderSchema>> {
        if self.archive.index.probed {
            return None;
        }
        bundles::of_major(&self.address, self.version.as_ref()?.major())
            .filter(|bundle| bundle.archive.index.probed && bundle.version == self.version)
    }
}

impl fmt::Debug for ProviderSchema {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("ProviderSchema");
        fields.field("address", &self.address).field("version", &self.version).finish_non_exhaustive()
    }
}

/// Gives `block` the facts and relations of `probed`, which has the same shape.
fn adopt_facts(block: &mut Arc<BlockSchema>, probed: &Arc<BlockSchema>) {
    Adoption::default().block(block, probed);
}

/// Remembers each pair of blocks it has merged, so that shared blocks stay shared.
#[derive(Default)]
struct Adoption {
    merged: BTreeMap<[*const BlockSchema; 2], Merged>,
}

struct Merged {
    /// This is kept alive, so that no other block takes its address.
    _original: Arc<BlockSchema>,
    result: Arc<BlockSchema>,
}

impl Adoption {
    fn block(&mut self, block: &mut Arc<BlockSchema>, probed: &Arc<BlockSchema>) {
        let key = [Arc::as_ptr(block), Arc::as_ptr(probed)];
        if let Some(merged) = self.merged.get(&key) {
            *block = merged.result.clone();
            return;
        }
        let mut result = BlockSchema { relations: probed.relations.clone(), ..BlockSchema::clone(block) };
        for (name, attribute) in &mut result.attributes {
            let Some(probed) = probed.attributes.get(name) else { continue };
            attribute.facts = probed.facts.clone();
            self.nested(attribute.nested.as_mut(), probed.nested.as_ref());
        }
        for (name, nested) in &mut result.blocks {
            self.nested(Some(nested), probed.blocks.get(name));
        }
        let original = std::mem::replace(block, Arc::new(result));
        self.merged.insert(key, Merged { _original: original, result: block.clone() });
    }

    fn nested(&mut self, nested: Option<&mut NestedBlock>, probed: Option<&NestedBlock>) {
        if let (Some(nested), Some(probed)) = (nested, probed) {
            nested.facts = probed.facts.clone();
            self.block(&mut nested.block, &probed.block);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::json::tests::acme;
    use crate::schema::{Facts, Relation, RelationKind};

    fn probed_anvil() -> BlockSchema {
        let mut anvil = acme().without_descriptions().types[&(TypeKind::Resource, "acme_anvil".into())].clone();
        let parts = anvil.attributes.get_mut("parts").unwrap().nested.as_mut().unwrap();
        let facts = Facts { range: Some(toml::from_str("min = 1").unwrap()), ..Facts::default() };
        Arc::make_mut(&mut parts.block).attributes.get_mut("size").unwrap().facts = Some(Arc::new(facts));
        let others = vec!["horn".into()];
        anvil.relations.push(Relation { kind: RelationKind::ConflictsWith, subject: "mass".into(), others });
        anvil
    }

    #[test]
    fn an_archive_gives_back_its_description() {
        let mut description = ProviderDescription { version: Some(Version::new(1, 2, 3)), probed: true, ..acme() };
        description.types.insert((TypeKind::Resource, "acme_probed".into()), probed_anvil());
        let schema = ProviderSchema::from_archive(description.to_archive(1)).unwrap();
        assert_eq!((&schema.address, &schema.version), (&description.address, &description.version));
        assert_eq!(*schema.configuration(), description.configuration);
        for ((kind, name), block) in &description.types {
            assert_eq!(schema.get(*kind, name).as_deref(), Some(block));
            assert!(schema.is_probed(*kind, name));
        }
        assert!(schema.names(TypeKind::Resource).eq(["acme_anvil", "acme_probed"]));
        assert!(schema.function_names().eq(["weigh"]));
        assert_eq!(schema.function("weigh").as_deref(), description.functions.get("weigh"));
        assert_eq!(schema.get(TypeKind::Data, "acme_key"), None);
    }

    #[test]
    fn equal_blocks_are_decoded_once() {
        let schema = ProviderSchema::from_archive(acme().to_archive(1)).unwrap();
        let anvil = schema.get(TypeKind::Resource, "acme_anvil").unwrap();
        assert!(Arc::ptr_eq(&anvil.blocks["horn"].block, &anvil.blocks["heel"].block));
        assert!(Arc::ptr_eq(&anvil, &schema.get(TypeKind::Resource, "acme_anvil").unwrap()));
    }

    #[test]
    fn any_damage_is_an_error() {
        let archive = acme().to_archive(1);
        for position in 0..archive.len() {
            let mut damaged = archive.clone();
            damaged[position] ^= 0x10;
            assert!(ProviderSchema::from_archive(damaged).is_err());
            assert!(ProviderSchema::from_archive(archive[..position].to_vec()).is_err());
        }
    }

    #[test]
    fn learns_a_type() {
        let schema = ProviderSchema::from_archive(acme().to_archive(1)).unwrap();
        assert!(schema.get(TypeKind::Resource, "acme_anvil").unwrap().relations.is_empty());
        schema.learn(TypeKind::Resource, "acme_anvil", probed_anvil());
        assert_eq!(*schema.get(TypeKind::Resource, "acme_anvil").unwrap(), probed_anvil());
        assert!(schema.is_probed(TypeKind::Resource, "acme_anvil") && !schema.is_probed(TypeKind::Data, "acme_anvil"));
    }

    #[test]
    fn adopts_facts_and_keeps_descriptions_and_sharing() {
        let schema = ProviderSchema::from_archive(acme().to_archive(1)).unwrap();
        let mut anvil = schema.get(TypeKind::Resource, "acme_anvil").unwrap();
        let probed = record::decode_block(&record::encode_block(&probed_anvil())).unwrap();
        adopt_facts(&mut anvil, &probed);
        let parts = &anvil.attributes["parts"].nested.as_ref().unwrap().block;
        assert!(parts.attributes["size"].facts.is_some() && parts.attributes["name"].description.is_some());
        assert_eq!(anvil.relations, probed.relations);
        assert!(Arc::ptr_eq(&anvil.blocks["horn"].block, &anvil.blocks["heel"].block));
    }

    #[test]
    fn only_the_bundled_version_gains_the_bundled_facts() {
        let bundle = bundles::for_local_name("tls").unwrap();
        let (kind, name) = (TypeKind::Resource, "tls_private_key");
        let mut plain = BlockSchema::clone(&bundle.get(kind, name).unwrap());
        let bundled_facts = plain.attributes.get_mut("algorithm").unwrap().facts.take();
        let installed = |version| {
            let mut description = ProviderDescription::new(bundle.address.clone(), version);
            description.types.insert((kind, name.into()), plain.clone());
            let schema = ProviderSchema::from_archive(description.to_archive(1)).unwrap();
            (schema.get(kind, name).unwrap().attributes["algorithm"].facts.clone(), schema.is_probed(kind, name))
        };
        assert_eq!(installed(bundle.version.clone()), (bundled_facts, bundle.is_probed(kind, name)));
        assert_eq!(installed(Some(Version::new(3, 0, 0))), (None, false));
    }
}
