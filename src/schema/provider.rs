//! A provider as one module uses it: which schema applies, and how far to trust it.

use std::path::PathBuf;
use std::sync::Arc;

use super::fact_files::{self, Query};
use super::{Address, BlockSchema, Constraints, ProviderBody, ProviderSchema, TypeKind, Version, majors};
use crate::value::Confidence;

#[derive(Clone, Debug)]
pub struct Provider {
    pub address: Address,
    pub schema: Option<Arc<ProviderSchema>>,
    pub source: SchemaSource,
    /// This is `Mismatched` when there is no schema.
    pub confidence: Confidence,
    /// The version in use: the locked one, else the newest that the constraints allow, such as `4.x`.
    /// With no upper bound it is the bundle's if that is allowed, and absent when there is no bundle.
    pub version: Option<Version>,
    pub is_locked: bool,
    /// The bundle stands in for a later release or for the beta provider, which may take what the bundle refuses.
    pub is_ahead_of_bundle: bool,
    /// Nothing keeps `init` from installing a later major version than the schema's.
    pub admits_later_majors: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SchemaSource {
    Bundle,
    Installed,
    File(PathBuf),
    Absent,
}

#[derive(Clone, Debug)]
pub struct TypeSchema {
    pub block: Arc<BlockSchema>,
    /// This is higher than the provider's confidence where a fact file knows the type's shape in the version in use.
    pub confidence: Confidence,
}

/// Equal providers give equal answers.
impl PartialEq for Provider {
    fn eq(&self, other: &Self) -> bool {
        self.schema.as_ref().map(Arc::as_ptr) == other.schema.as_ref().map(Arc::as_ptr)
            && (&self.address, &self.source, &self.version) == (&other.address, &other.source, &other.version)
            && (self.confidence, self.is_locked) == (other.confidence, other.is_locked)
            && (self.is_ahead_of_bundle, self.admits_later_majors)
                == (other.is_ahead_of_bundle, other.admits_later_majors)
    }
}

impl Provider {
    /// Picks the schema. `exact` is that of the installed provider, or of a file that the user names.
    pub fn resolve(
        address: Address,
        constraints: &Constraints,
        locked: Option<&Version>,
        exact: Option<(Arc<ProviderSchema>, SchemaSource)>,
    ) -> Provider {
        // `init` has to replace a locked release that the constraints exclude, and the installed copy of it.
        let is_outdated = locked.is_some_and(|locked| !constraints.spans(locked));
        let locked = locked.filter(|_| !is_outdated);
        let exact = exact.filter(|(_, source)| !is_outdated || *source != SchemaSource::Installed);
        let of_exact = exact.as_ref().and_then(|(schema, _)| schema.version.clone());
        let bounded = locked.cloned().or(of_exact).or_else(|| constraints.newest());
        let bundle = majors::bundle_for(&address, constraints, bounded.as_ref());
        let bundled = bundle.as_ref().and_then(|bundle| bundle.version.clone());
        let admits_bundle = bundled.as_ref().is_some_and(|bundled| constraints.admits(bundled));
        let is_borrowed = bundle.as_ref().is_some_and(|bundle| bundle.address != address);
        let admits_later_majors = bounded.is_none() && exact.is_none();
        let version = match bounded {
            None if bundled.is_some() && !admits_bundle => Some(Version::newest_of(constraints.oldest().major())),
            bounded => bounded.or(bundled.clone()),
        };
        let pinned = constraints.newest().filter(|newest| *newest == constraints.oldest());
        let is_bundled_release = locked.or(pinned.as_ref()) == bundled.as_ref() && !is_borrowed;
        let may_match_bundle =
            locked.is_none() && admits_bundle || share_stable_major(version.as_ref(), bundled.as_ref());
        let (schema, source, confidence) = match (exact, bundle) {
            (Some((schema, source)), _) => (Some(schema), source, Confidence::Exact),
            (None, None) => (None, SchemaSource::Absent, Confidence::Mismatched),
            (None, bundle) if address.is_built_in() || is_bundled_release => {
                (bundle, SchemaSource::Bundle, Confidence::Exact)
            }
            (None, bundle) if may_match_bundle => (bundle, SchemaSource::Bundle, Confidence::Assumed),
            (None, bundle) => (bundle, SchemaSource::Bundle, Confidence::Mismatched),
        };
        let is_locked = locked.is_some();
        let is_later = version > bundled && (is_locked || !admits_bundle);
        let is_ahead_of_bundle = confidence == Confidence::Assumed && (is_later || is_borrowed);
        Provider { address, schema, source, confidence, version, is_locked, is_ahead_of_bundle, admits_later_majors }
    }

    /// The schema of a type, with the curated facts that hold for the version in use.
    pub fn block(&self, kind: TypeKind, type_name: &str) -> Option<TypeSchema> {
        self.curate(ProviderBody::Type(kind, type_name.into()))
    }

    /// Like [`Self::block`], for the body of a `provider` block.
    pub fn configuration(&self) -> Option<TypeSchema> {
        self.curate(ProviderBody::Configuration)
    }

    fn curate(&self, body: ProviderBody) -> Option<TypeSchema> {
        let version = self.version.clone().unwrap_or(Version::LATEST);
        let query = Query { body, version, is_stand_in: self.source == SchemaSource::Bundle };
        let curated = fact_files::curate(self.schema.as_ref()?, query)?;
        let confidence = if curated.is_reconstructed { Confidence::Exact } else { self.confidence };
        Some(TypeSchema { block: curated.block, confidence })
    }

    /// One sentence, in lower case and with no full stop, that says which schema is used and why.
    pub fn explain(&self) -> String {
        let address = &self.address;
        let schema_version = self.schema.as_ref().and_then(|schema| schema.version.as_ref());
        let release = schema_version.map(|version| format!(" {version}")).unwrap_or_default();
        match &self.source {
            SchemaSource::Absent => {
                format!("`{address}` has no schema, since it is neither bundled nor read from an installed provider")
            }
            SchemaSource::File(path) => format!("`{address}` uses the schema in `{}`", path.display()),
            SchemaSource::Installed => format!("`{address}` uses the schema of the installed provider{release}"),
            SchemaSource::Bundle if address.is_built_in() => format!("`{address}` is built into Terraform"),
            SchemaSource::Bundle
                if let Some(sibling) = self.schema.as_ref().filter(|schema| schema.address != *address) =>
            {
                format!("`{address}` borrows the bundled schema of `{}`{release}, and may add to it", sibling.address)
            }
            SchemaSource::Bundle => {
                let reason = self.reason_for_bundle(schema_version);
                match self.confidence {
                    Confidence::Exact | Confidence::Mismatched => {
                        format!("`{address}` uses the bundled schema of{release}, {reason}")
                    }
                    Confidence::Assumed => {
                        format!("`{address}` is assumed to match the bundled schema of{release}, {reason}")
                    }
                }
            }
        }
    }

    fn reason_for_bundle(&self, bundled: Option<&Version>) -> String {
        let selector = if self.is_locked { "the lock file selects" } else { "the constraints select" };
        let used = match &self.version {
            Some(version) if *version != Version::LATEST => version.to_string(),
            _ => "a later version".to_owned(),
        };
        match self.confidence {
            Confidence::Exact if self.is_locked => "which is the locked version".to_owned(),
            Confidence::Exact => "which is the only version that the constraints allow".to_owned(),
            Confidence::Assumed if self.is_ahead_of_bundle => {
                format!("since {selector} {used}, a later release of the same major version")
            }
            Confidence::Assumed if self.version.as_ref() >= bundled => "since no version is locked".to_owned(),
            Confidence::Assumed => format!("since {selector} {used}, an earlier release of the same major version"),
            Confidence::Mismatched => format!("but only for completion and hover, since {selector} {used}"),
        }
    }

    /// The page of a type in the public Terraform registry.
    pub fn documentation_url(&self, kind: TypeKind, type_name: &str) -> Option<String> {
        let Address { host: None, namespace, name } = &self.address else { return None };
        if !type_name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')) {
            return None;
        }
        let section = match kind {
            TypeKind::Resource => "resources",
            TypeKind::Data => "data-sources",
            TypeKind::Ephemeral => "ephemeral-resources",
            TypeKind::Action => "actions",
            TypeKind::List => "list-resources",
        };
        let page = type_name.split_once('_').map_or(type_name, |(_, page)| page);
        let release = self.version.as_ref().filter(|version| version.is_release());
        let release = release.or_else(|| self.schema.as_ref()?.version.as_ref());
        let release = release.map_or_else(|| "latest".to_owned(), Version::to_string);
        Some(format!("https://registry.terraform.io/providers/{namespace}/{name}/{release}/docs/{section}/{page}"))
    }
}

/// Major version 0 does not count, since any of its releases may break what the last one took.
fn share_stable_major(used: Option<&Version>, bundled: Option<&Version>) -> bool {
    used.zip(bundled).is_some_and(|(used, bundled)| used.major() == bundled.major() && used.major() > 0)
}

#[cfg(test)]
pub(super) mod tests {
    use expect_test::expect;

    use super::*;
    use crate::schema::json::tests::acme;

    pub fn resolve(source: &str, constraints: &str, locked: Option<&str>) -> Provider {
        let locked = locked.map(|version| Version::parse(version).unwrap());
        let constraints = Constraints::parse(constraints).unwrap();
        Provider::resolve(Address::parse(source).unwrap(), &constraints, locked.as_ref(), None)
    }

    #[test]
    fn trusts_a_bundle_as_far_as_the_version_allows() {
        let cases = [
            ("azurerm", "", Some("4.74.0")),
            ("azurerm", "", None),
            ("azurerm", "= 4.74.0", None),
            ("azurerm", "<= 4.74.0", None),
            ("azurerm", "~> 4.10", None),
            ("azurerm", "~> 4.10.0", None),
            ("azurerm", "~> 4.10", Some("4.20.0")),
            ("azurerm", "~> 4.10", Some("4.75.0")),
            ("azurerm", "~> 4.80", None),
            ("azurerm", "~> 3.80", None),
            ("azurerm", ">= 5", None),
            ("harness/harness", "0.44.0", None),
            ("terraform.io/builtin/terraform", "", None),
            ("example-corp/aws", "", None),
            ("google-beta", "", Some("7.33.0")),
        ];
        let lines = cases.map(|(source, constraints, locked)| {
            let provider = resolve(source, constraints, locked);
            let version = provider.version.as_ref().map_or("-".to_owned(), Version::to_string);
            format!("{:?} {version}: {}\n", provider.confidence, provider.explain())
        });
        expect![[r#"
            Exact 4.74.0: `hashicorp/azurerm` uses the bundled schema of 4.74.0, which is the locked version
            Assumed 4.74.0: `hashicorp/azurerm` is assumed to match the bundled schema of 4.74.0, since no version is locked
            Exact 4.74.0: `hashicorp/azurerm` uses the bundled schema of 4.74.0, which is the only version that the constraints allow
            Assumed 4.74.0: `hashicorp/azurerm` is assumed to match the bundled schema of 4.74.0, since no version is locked
            Assumed 4.x: `hashicorp/azurerm` is assumed to match the bundled schema of 4.74.0, since no version is locked
            Assumed 4.10.x: `hashicorp/azurerm` is assumed to match the bundled schema of 4.74.0, since the constraints select 4.10.x, an earlier release of the same major version
            Assumed 4.20.0: `hashicorp/azurerm` is assumed to match the bundled schema of 4.74.0, since the lock file selects 4.20.0, an earlier release of the same major version
            Assumed 4.75.0: `hashicorp/azurerm` is assumed to match the bundled schema of 4.74.0, since the lock file selects 4.75.0, a later release of the same major version
            Assumed 4.x: `hashicorp/azurerm` is assumed to match the bundled schema of 4.74.0, since the constraints select 4.x, a later release of the same major version
            Assumed 3.x: `hashicorp/azurerm` is assumed to match the bundled schema of 3.117.1, since no version is locked
            Assumed 5.2.0: `hashicorp/azurerm` is assumed to match the bundled schema of 5.2.0, since no version is locked
            Mismatched 0.44.0: `harness/harness` uses the bundled schema of 0.45.1, but only for completion and hover, since the constraints select 0.44.0
            Exact -: `terraform.io/builtin/terraform` is built into Terraform
            Mismatched -: `example-corp/aws` has no schema, since it is neither bundled nor read from an installed provider
            Exact 7.33.0: `hashicorp/google-beta` uses the bundled schema of 7.33.0, which is the locked version
        "#]].assert_eq(&lines.concat());
    }

    #[test]
    fn an_exact_schema_wins() {
        let schema = Arc::new(ProviderSchema::from_archive(acme().to_archive(1)).unwrap());
        let exact = Some((schema, SchemaSource::File("acme.json".into())));
        let provider = Provider::resolve(Address::implied("aws"), &Constraints::default(), None, exact);
        assert_eq!(provider.block(TypeKind::Resource, "acme_anvil").unwrap().confidence, Confidence::Exact);
        assert_eq!(provider.explain(), "`hashicorp/aws` uses the schema in `acme.json`");
    }

    #[test]
    fn links_to_the_documentation_of_the_version_in_use() {
        let url = |provider: Provider, name| provider.documentation_url(TypeKind::Data, name);
        assert_eq!(
            url(resolve("aws", "", Some("5.1.0")), "aws_iam_role").unwrap(),
            "https://registry.terraform.io/providers/hashicorp/aws/5.1.0/docs/data-sources/iam_role"
        );
        assert_eq!(url(resolve("example.com/corp/aws", "", None), "aws_vpc"), None);
        assert_eq!(url(resolve("aws", "", None), "aws_x) [y]("), None);
    }
}
