//! Holds the bundles against their manifest and their plain files.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;

use super::*;
use crate::schema::{ProviderDescription, TypeKind, Version};

#[derive(Deserialize)]
struct ManifestEntry {
    source: String,
    version: Option<String>,
    package: Option<String>,
    #[serde(default)]
    shape_only: bool,
    #[serde(default)]
    neighbours: Vec<String>,
}

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("schemas").join(path)).unwrap()
}

/// Each bundle with its name and its entry in the manifest.
fn listed() -> Vec<(String, &'static Bundle, ManifestEntry)> {
    let mut manifest: BTreeMap<String, ManifestEntry> = toml::from_str(&read("bundles/manifest.toml")).unwrap();
    assert_eq!(manifest.len(), BUNDLES.len(), "an entry of the manifest has no bundle");
    let with_entry = |bundle: &'static Bundle| {
        let (name, entry) = manifest.remove_entry(&format!("{}-{}", bundle.name, bundle.major)).unwrap();
        (name, bundle, entry)
    };
    BUNDLES.iter().map(with_entry).collect()
}

#[test]
fn every_bundle_is_what_the_manifest_says_and_holds_no_prose() {
    for (name, bundle, entry) in listed() {
        let description = ProviderDescription::from_archive(bundle.bytes.to_vec()).unwrap();
        let address = Address::parse(&entry.source).unwrap();
        let version = entry.version.map(|version| Version::parse(&version).unwrap());
        assert_eq!((&description.address, &description.version), (&address, &version), "{name}");
        assert!(version.as_ref().map_or(address.is_built_in(), |version| version.major() == bundle.major), "{name}");
        assert_eq!(of_major(&address, bundle.major).unwrap().version, version, "{name}");
        assert!(entry.package.is_none() || description.probed != entry.shape_only, "{name}");
        let roots = description.types.values().chain([&description.configuration]);
        let identities = description.types.values().filter_map(|block| block.identity.as_deref());
        for block in roots.chain(identities).flat_map(|root| root.distinct_blocks()) {
            let attributes = block.attributes.values().flat_map(|it| [&it.description, &it.deprecation]);
            assert!(attributes.chain([&block.description, &block.deprecation]).flatten().all(String::is_empty));
        }
        assert!(description.functions.values().all(|signature| signature.description.is_none()));
    }
}

#[test]
fn a_bundle_without_a_package_is_its_plain_file() {
    for (name, bundle, entry) in listed().into_iter().filter(|(_, _, entry)| entry.package.is_none()) {
        let bundled = bundle.schema().unwrap().describe().unwrap();
        let mut plain = ProviderDescription::read_text(&read(&format!("plain/{name}.txt"))).unwrap();
        // A neighbour may be a package, so the facts are the bundle's own, and only the shape is compared.
        if !entry.neighbours.is_empty() {
            plain.borrow_facts(&[bundled.clone(), bundled.clone()]);
        }
        assert!(plain == bundled, "`{name}` is out of date");
    }
}

#[test]
fn the_text_of_a_bundle_loses_nothing() {
    for name in ["aiven", "helm", "kubernetes", "time"] {
        let description = for_local_name(name).unwrap().describe().unwrap();
        let reread = ProviderDescription::read_text(&description.to_text()).unwrap();
        assert!(reread.to_archive(1) == description.to_archive(1), "{name}");
    }
}

#[test]
fn a_recursive_type_shares_its_blocks() {
    let acl = for_local_name("aws").unwrap().get(TypeKind::Resource, "aws_wafv2_web_acl").unwrap();
    assert!((50..1000).contains(&acl.distinct_blocks().len()));
}

#[test]
fn a_provider_has_one_default_among_its_majors() {
    let major = |bundle: Arc<ProviderSchema>| bundle.version.as_ref().unwrap().major();
    let aws = Address::implied("aws");
    assert_eq!(majors(&aws), [4, 5, 6]);
    assert_eq!((get(&aws).map(major), of_major(&aws, 5).map(major)), (Some(6), Some(5)));
    assert!(of_major(&aws, 3).is_none());
    assert_eq!(get(&Address::implied("azurerm")).map(major), Some(4));
    assert_eq!(all().filter(|bundle| bundle.address == aws).map(major).collect::<Vec<_>>(), [6]);
}

#[test]
fn a_namesake_has_no_bundle() {
    for source in ["example-corp/aws", "example.com/hashicorp/aws", "builtin/terraform"] {
        assert!(get(&Address::parse(source).unwrap()).is_none(), "{source}");
    }
    assert_eq!(for_local_name("kafka").unwrap().address.to_string(), "mongey/kafka");
}
