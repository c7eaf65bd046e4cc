//! A run of releases with no gap.

use crate::schema::{Constraints, Version};

/// Both ends count. It is empty if they are the wrong way round.
#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    pub oldest: Version,
    pub newest: Version,
}

impl Default for Range {
    fn default() -> Self {
        Self::from(Version::new(0, 0, 0))
    }
}

impl From<Version> for Range {
    /// That release and all later ones.
    fn from(oldest: Version) -> Self {
        Self { oldest, newest: Version::LATEST }
    }
}

impl Range {
    /// Reads constraints such as `>= 1.5, < 2.0`.
    pub fn of_constraints(text: &str) -> Option<Self> {
        let constraints = Constraints::parse(text).ok()?;
        Some(Self { oldest: constraints.oldest(), newest: constraints.newest().unwrap_or(Version::LATEST) })
    }

    /// Reads a release such as `1.9.8`, or a series such as `1.9`. A prerelease counts as its release.
    pub fn of_release(text: &str) -> Option<Self> {
        let numbers = text.split('-').next()?;
        match numbers.split('.').count() {
            3 => Self::of_constraints(&format!("= {numbers}")),
            _ => Self::of_constraints(&format!("~> {numbers}.0")),
        }
    }

    pub fn intersection(&self, other: &Self) -> Self {
        Self {
            oldest: Ord::max(&self.oldest, &other.oldest).clone(),
            newest: Ord::min(&self.newest, &other.newest).clone(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.oldest > self.newest
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        !self.intersection(other).is_empty()
    }
}
