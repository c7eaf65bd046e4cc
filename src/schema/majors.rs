//! Chooses among a provider's bundles, and compares them.

use std::sync::Arc;

use super::fact_files::{deprecation_of, has_member};
use super::{Address, Constraints, Provider, ProviderBody, ProviderSchema, Version, bundles};

/// The nearest bundled major versions on either side of the one in use that have some name.
#[derive(Default)]
pub struct OtherMajors {
    pub earlier: Option<u64>,
    pub later: Option<u64>,
}

/// The bundle of the version's major, or else the nearest. Where nothing sets an upper bound, it is the provider's
/// default one, unless the constraints ask for a later one.
pub(super) fn bundle_for(
    address: &Address,
    constraints: &Constraints,
    version: Option<&Version>,
) -> Option<Arc<ProviderSchema>> {
    let wanted = match version {
        Some(version) => version.major(),
        None => {
            let default = bundles::get(address).or_else(|| bundles::get(&bundles::stable_sibling(address)?))?;
            default.version.as_ref().map_or(0, Version::major).max(constraints.oldest().major())
        }
    };
    let of_sibling = || bundles::of_major(&bundles::stable_sibling(address)?, wanted);
    let nearest =
        || bundles::of_major(address, bundles::majors(address).into_iter().min_by_key(|it| it.abs_diff(wanted))?);
    bundles::of_major(address, wanted).or_else(of_sibling).or_else(nearest)
}

impl Provider {
    /// Whether the schema in use has the type and, unless the dotted path is empty, that member of it.
    pub fn has(&self, body: &ProviderBody, path: &str) -> bool {
        self.schema.as_ref().is_some_and(|schema| has(schema, body, path))
    }

    /// Whether a name that the schema deprecates may still be current in the release in use, which is an earlier one.
    pub fn may_predate_deprecation(&self, body: &ProviderBody, path: &str) -> bool {
        let described = self.schema.as_ref().and_then(|schema| schema.version.as_ref());
        let Some(used) = self.version.as_ref().filter(|used| Some(*used) < described) else { return false };
        let earlier_major = used.major().checked_sub(1).and_then(|major| bundles::of_major(&self.address, major));
        earlier_major.and_then(|schema| schema.body(body)).is_none_or(|block| deprecation_of(&block, path).is_none())
    }

    pub fn other_majors_with(&self, body: &ProviderBody, path: &str) -> OtherMajors {
        let Some(own) = self.version.as_ref().map(Version::major) else { return OtherMajors::default() };
        let majors = bundles::majors(&self.address);
        let has_it =
            |major: &u64| bundles::of_major(&self.address, *major).is_some_and(|other| has(&other, body, path));
        OtherMajors {
            earlier: majors.iter().copied().rev().filter(|major| *major < own).find(has_it),
            later: majors.iter().copied().filter(|major| *major > own).find(has_it),
        }
    }
}

fn has(schema: &ProviderSchema, body: &ProviderBody, path: &str) -> bool {
    schema.body(body).is_some_and(|block| path.is_empty() || has_member(&block, path))
}
