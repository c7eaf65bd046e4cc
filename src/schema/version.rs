//! Versions, and the constraints that select among them.

use std::cmp::Ordering;
use std::fmt;

use anyhow::{Context, Result, bail};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::syntax::Name;

/// Stands for the newest release of a series, whichever that is: the `x` of `4.x`.
const NEWEST: u64 = u64::MAX;
/// `^` is no operator, but people who know other tools write it as one.
const OPERATOR_SIGNS: [char; 6] = ['=', '!', '<', '>', '~', '^'];

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Version {
    numbers: [u64; 3],
    prerelease: Option<Name>,
}

impl Version {
    /// A version above every release.
    pub const LATEST: Version = Version::new(NEWEST, NEWEST, NEWEST);

    pub const fn new(major: u64, minor: u64, patch: u64) -> Self {
        Self { numbers: [major, minor, patch], prerelease: None }
    }

    /// A series such as `4.x`.
    pub const fn newest_of(major: u64) -> Self {
        Self::new(major, NEWEST, NEWEST)
    }

    /// Absent numbers are zero. Numbers past the third and build metadata are dropped.
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_counting_numbers(text).map(|(version, _)| version)
    }

    pub fn major(&self) -> u64 {
        self.numbers[0]
    }

    pub fn is_stable(&self) -> bool {
        self.prerelease.is_none()
    }

    /// A constraint that admits this version, and the later ones that should not break it.
    pub fn compatible_range(&self) -> String {
        format!("~> {}.{}", self.numbers[0], self.numbers[1])
    }

    /// Whether this is one release, and not a series such as `4.x`.
    pub fn is_release(&self) -> bool {
        !self.numbers.contains(&NEWEST)
    }

    fn parse_counting_numbers(text: &str) -> Result<(Self, usize)> {
        let invalid = || format!("`{text}` is not a version such as `1.2.0`");
        let (rest, build) = split_suffix(text.strip_prefix('v').unwrap_or(text), '+');
        let (rest, prerelease) = split_suffix(rest, '-');
        let is_label = |label: &str| {
            !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte))
        };
        let parts: Vec<&str> = rest.split('.').collect();
        let has_only_numbers = parts.iter().all(|part| part.parse::<u64>().is_ok());
        if !has_only_numbers || !build.into_iter().chain(prerelease).all(is_label) {
            bail!(invalid());
        }
        let mut numbers = [0; 3];
        for (number, part) in numbers.iter_mut().zip(&parts) {
            *number = part.parse().ok().filter(|number| *number != NEWEST).with_context(invalid)?;
        }
        Ok((Self { numbers, prerelease: prerelease.map(Name::from) }, parts.len()))
    }

    /// The newest release below this version.
    fn predecessor(&self) -> Option<Self> {
        let position = self.numbers.iter().rposition(|number| *number > 0)?;
        let mut numbers = self.numbers;
        numbers[position] -= 1;
        numbers[position + 1..].fill(NEWEST);
        Some(Self { numbers, prerelease: None })
    }
}

fn split_suffix(text: &str, separator: char) -> (&str, Option<&str>) {
    text.split_once(separator).map_or((text, None), |(head, suffix)| (head, Some(suffix)))
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        // A numeric identifier sorts by its value, and before any other.
        fn identifiers(prerelease: &str) -> impl Iterator<Item = (u64, &str)> {
            prerelease.split('.').map(|identifier| (identifier.parse().unwrap_or(u64::MAX), identifier))
        }
        self.numbers.cmp(&other.numbers).then_with(|| match (&self.prerelease, &other.prerelease) {
            (Some(left), Some(right)) => identifiers(left).cmp(identifiers(right)),
            (left, right) => left.is_none().cmp(&right.is_none()),
        })
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.numbers {
            [NEWEST, _, _] => formatter.write_str("latest")?,
            [major, NEWEST, _] => write!(formatter, "{major}.x")?,
            [major, minor, NEWEST] => write!(formatter, "{major}.{minor}.x")?,
            [major, minor, patch] => write!(formatter, "{major}.{minor}.{patch}")?,
        }
        self.prerelease.iter().try_for_each(|prerelease| write!(formatter, "-{prerelease}"))
    }
}

/// Conditions that a version must all meet. The default admits every release.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Constraints(Vec<(Operator, Version)>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Operator {
    Equal,
    NotEqual,
    Above,
    AtLeast,
    Below,
    AtMost,
}

impl Constraints {
    /// Reads a list such as `>= 4.2, != 4.5.0, ~> 4.0`.
    pub fn parse(text: &str) -> Result<Self> {
        let mut conditions = Vec::new();
        if text.trim().is_empty() {
            return Ok(Self(conditions));
        }
        for condition in text.split(',').map(str::trim) {
            let version = condition.trim_start_matches(OPERATOR_SIGNS);
            let symbol = &condition[..condition.len() - version.len()];
            if version.is_empty() {
                bail!("a version is missing in the constraint `{text}`");
            }
            let (version, count) = Version::parse_counting_numbers(version.trim_start())?;
            let operator = match symbol {
                "" | "=" => Operator::Equal,
                "!=" => Operator::NotEqual,
                ">" => Operator::Above,
                ">=" => Operator::AtLeast,
                "<" => Operator::Below,
                "<=" => Operator::AtMost,
                "~>" => {
                    let [major, minor, _] = version.numbers;
                    let minor = if count >= 3 { minor } else { NEWEST };
                    conditions.push((Operator::AtMost, Version::new(major, minor, NEWEST)));
                    Operator::AtLeast
                }
                _ => bail!("`{symbol}` is not a version operator: use `=`, `!=`, `>`, `>=`, `<`, `<=` or `~>`"),
            };
            conditions.push((operator, version));
        }
        Ok(Self(conditions))
    }

    /// Like [`Self::parse`], but a provider's version has no `v` and at most three numbers.
    pub fn parse_for_provider(text: &str) -> Result<Self> {
        let constraints = Self::parse(text)?;
        for condition in text.split(',').map(str::trim) {
            let version = condition.trim_start_matches(OPERATOR_SIGNS).trim();
            if version.starts_with('v') || Version::parse_counting_numbers(version).is_ok_and(|(_, count)| count > 3) {
                bail!("`{version}` is not a provider version such as `1.2.0`");
            }
        }
        Ok(constraints)
    }

    pub fn names_prerelease(&self) -> bool {
        self.0.iter().any(|(_, bound)| bound.prerelease.is_some())
    }

    /// Whether any version meets every condition. If one does, the oldest is at a bound or just above one.
    pub fn is_satisfiable(&self) -> bool {
        let near_bounds = self.0.iter().flat_map(|(_, bound)| {
            let [major, minor, patch] = bound.numbers;
            [bound.clone(), Version::new(major, minor, patch), Version::new(major, minor, patch.saturating_add(1))]
        });
        near_bounds.chain([Version::new(0, 0, 0)]).any(|version| self.spans(&version))
    }

    /// As in Terraform, a prerelease is admitted only where it is named exactly.
    pub fn admits(&self, version: &Version) -> bool {
        let is_named = || self.0.iter().any(|(operator, _)| *operator == Operator::Equal);
        self.spans(version) && (version.prerelease.is_none() || is_named())
    }

    /// Whether the version meets every condition, prerelease or not.
    pub fn spans(&self, version: &Version) -> bool {
        self.0.iter().all(|(operator, bound)| match operator {
            Operator::Equal => version == bound,
            Operator::NotEqual => version != bound,
            Operator::Above => version > bound,
            Operator::AtLeast => version >= bound,
            Operator::Below => version < bound,
            Operator::AtMost => version <= bound,
        })
    }

    /// The constraints that admit what both admit.
    pub fn intersection(&self, other: &Constraints) -> Constraints {
        Self([self.0.as_slice(), &other.0].concat())
    }

    /// The oldest version that the lower bounds allow.
    pub fn oldest(&self) -> Version {
        let bounds = self.0.iter().filter_map(|(operator, bound)| match (operator, bound.numbers) {
            (Operator::Equal | Operator::AtLeast, _) => Some(bound.clone()),
            (Operator::Above, [major, minor, patch]) => Some(Version::new(major, minor, patch + 1)),
            _ => None,
        });
        bounds.max().unwrap_or(Version::new(0, 0, 0))
    }

    /// The newest version that the upper bounds allow, if there are any: `4.x` for `~> 4.80`.
    pub fn newest(&self) -> Option<Version> {
        let bounds = self.0.iter().filter_map(|(operator, bound)| match operator {
            Operator::Equal | Operator::AtMost => Some(bound.clone()),
            Operator::Below => bound.predecessor(),
            Operator::NotEqual | Operator::Above | Operator::AtLeast => None,
        });
        let excluded: FxHashSet<&Version> =
            self.0.iter().filter(|(operator, _)| *operator == Operator::NotEqual).map(|(_, bound)| bound).collect();
        std::iter::successors(bounds.min(), Version::predecessor).find(|version| !excluded.contains(version))
    }
}

impl TryFrom<String> for Constraints {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        Self::parse(&text)
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    fn version(text: &str) -> Version {
        Version::parse(text).unwrap()
    }

    #[test]
    fn orders_releases_and_prereleases() {
        let ascending = ["0.9.0", "0.10.0", "1.0.0-alpha", "1.0.0-alpha.2", "1.0.0-alpha.10", "1.0.0-beta1", "1.0.0"];
        assert!(ascending.map(version).is_sorted_by(|left, right| left < right));
        assert_eq!(ascending.map(|text| version(text).to_string()), ascending);
        assert_eq!(version("v1.2+build.5"), Version::new(1, 2, 0));
    }

    #[test]
    fn admits_what_terraform_would_install() {
        for (constraints, admitted, refused) in [
            ("", "9.9.9", "1.0.0-rc1"),
            ("1.2", "1.2.0", "1.2.1"),
            ("~> 4", "4.9.0", "5.0.0"),
            ("~> 4.80", "4.85.1", "4.79.0"),
            ("~>4.80.1", "4.80.9", "4.81.0"),
            ("> 1, <= 2, != 1.5.0", "2.0.0", "1.5.0"),
            (">= 1, < 2", "1.0.0", "2.0.0-rc1"),
            ("= 2.0.0-rc1", "2.0.0-rc1", "2.0.0"),
        ] {
            let parsed = Constraints::parse(constraints).unwrap();
            assert!(parsed.admits(&version(admitted)) && !parsed.admits(&version(refused)), "{constraints}");
        }
    }

    #[test]
    fn finds_the_newest_version_allowed() {
        let newest = |text| Constraints::parse(text).unwrap().newest().map(|version| version.to_string());
        assert_eq!(newest(">= 4.0"), None);
        for (constraints, expected) in [
            ("~> 4.80", "4.x"),
            ("~> 0.30.0", "0.30.x"),
            ("< 5.12", "5.11.x"),
            ("< 5.12.3, ~> 5.0", "5.12.2"),
            ("<= 0.2.1, != 0.2.1", "0.2.0"),
        ] {
            assert_eq!(newest(constraints).as_deref(), Some(expected));
        }
    }

    #[test]
    fn tells_whether_any_version_is_left() {
        let is_satisfiable = |text: &&str| Constraints::parse(text).unwrap().is_satisfiable();
        let met = ["", "< 1", ">= 1.0.0.0", "~> 3.0, > 3.9", "> 1.0.0, != 1.0.1, < 1.0.3", "= 2.0.0-rc1, < 2"];
        let unmet = ["~> 2.0, ~> 3.0", "> 1.0.0, < 1.0.1", "1.2, != 1.2.0", "~> 1.2.0, >= 1.3", "1.0.0, 1.0.1"];
        assert!(met.iter().all(is_satisfiable) && !unmet.iter().any(is_satisfiable));
    }

    #[test]
    fn names_the_fault_in_a_constraint() {
        let errors = ["=> 1.0", "^1.2", "1.x", ">= 1.0 < 2.0", ">= 1,", "latest"]
            .map(|text| format!("{}\n", Constraints::parse(text).unwrap_err()));
        expect![[r#"
            `=>` is not a version operator: use `=`, `!=`, `>`, `>=`, `<`, `<=` or `~>`
            `^` is not a version operator: use `=`, `!=`, `>`, `>=`, `<`, `<=` or `~>`
            `1.x` is not a version such as `1.2.0`
            `1.0 < 2.0` is not a version such as `1.2.0`
            a version is missing in the constraint `>= 1,`
            `latest` is not a version such as `1.2.0`
        "#]]
        .assert_eq(&errors.concat());
    }
}
