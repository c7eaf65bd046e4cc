//! Published lists of names, such as regions and IAM actions, from `schemas/catalogues/`.
//!
//! A list ages, so a name that it lacks is doubted only where it is near a listed one or its family is closed.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use dashmap::DashMap;
use globset::GlobBuilder;
use regex::Regex;
use serde::Deserialize;

use super::{nearest, packed};
use crate::syntax::Name;

/// No listed name is longer, and comparing long texts is slow.
const MAX_NAME_BYTES: usize = 200;
/// The cache of doubts is emptied at this size, since each keystroke in a name adds to it.
const MAX_REMEMBERED: usize = 2_000;

static TEXTS: &[(&str, Range<usize>)] = &include!(concat!(env!("OUT_DIR"), "/catalogue_texts.rs"));
static CATALOGUES: LazyLock<BTreeMap<Name, Catalogue>> = LazyLock::new(|| {
    let mut all: BTreeMap<Name, Catalogue> =
        toml::from_str(include_str!("../../schemas/catalogues/index.toml")).expect("tests read the index");
    for (name, bytes) in TEXTS {
        all.entry(Name::new_static(name)).and_modify(|catalogue| catalogue.bytes = bytes.clone());
    }
    all
});

/// `schemas/README.md` describes the fields.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Catalogue {
    pub noun: String,
    ignore_case: bool,
    ignore_spaces: bool,
    wildcards: bool,
    closed: bool,
    edits: usize,
    skip: Option<String>,
    family: Option<String>,
    core: Option<String>,
    /// Where its names are among the packed texts.
    #[serde(skip)]
    bytes: Range<usize>,
    #[serde(skip)]
    names: OnceLock<Vec<&'static str>>,
    #[serde(skip)]
    patterns: OnceLock<[Option<Regex>; 3]>,
    #[serde(skip)]
    doubts: DashMap<Name, Option<Doubt>>,
}

/// A name that the catalogue should have if it were right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Doubt {
    pub meant: Option<&'static str>,
}

pub fn get(name: &str) -> Option<&'static Catalogue> {
    CATALOGUES.get(name)
}

impl Catalogue {
    /// The names in alphabetical order, ignoring case.
    pub fn names(&self) -> &[&'static str] {
        // A catalogue lives as long as the program does.
        self.names.get_or_init(|| {
            packed::text(self.bytes.clone()).leak().lines().filter(|line| !line.starts_with('#')).collect()
        })
    }

    /// The names that have this start, ignoring case.
    pub fn starting_with(&self, start: &str) -> &[&'static str] {
        let order = |name: &&str| compare(&name.as_bytes()[..name.len().min(start.len())], start.as_bytes());
        let names = self.names();
        &names[names.partition_point(|name| order(name).is_lt())..names.partition_point(|name| order(name).is_le())]
    }

    pub fn doubt(&self, text: &str) -> Option<Doubt> {
        if text.is_empty() || text.len() > MAX_NAME_BYTES || self.has(text) {
            return None;
        }
        if let Some(known) = self.doubts.get(text) {
            return *known;
        }
        if self.doubts.len() >= MAX_REMEMBERED {
            self.doubts.clear();
        }
        let doubt = self.judge_unlisted(text);
        self.doubts.insert(text.into(), doubt);
        doubt
    }

    /// Whether two spellings are one name to the service.
    pub fn are_alike(&self, left: &str, right: &str) -> bool {
        self.ignore_spaces && left.replace(' ', "").eq_ignore_ascii_case(&right.replace(' ', ""))
    }

    fn has(&self, text: &str) -> bool {
        let text = if self.ignore_spaces { text.replace(' ', "") } else { text.to_owned() };
        let mut alike = self.starting_with(&text).iter().take_while(|name| name.len() == text.len());
        alike.any(|name| self.ignore_case || *name == text)
    }

    fn judge_unlisted(&self, text: &str) -> Option<Doubt> {
        let compile = |regex: &Option<String>| Regex::new(regex.as_ref()?).ok();
        let [skip, family, core] = self.patterns.get_or_init(|| [&self.skip, &self.family, &self.core].map(compile));
        if skip.as_ref().is_some_and(|skip| skip.is_match(text)) {
            return None;
        }
        let family = family.as_ref().and_then(|family| family.find(text));
        let relatives = family.map(|family| self.starting_with(family.as_str())).unwrap_or_default();
        if self.wildcards && text.contains(['*', '?']) {
            let glob = GlobBuilder::new(text).case_insensitive(self.ignore_case).build().ok()?.compile_matcher();
            let matches_nothing = !relatives.is_empty() && !relatives.iter().any(|name| glob.is_match(name));
            return matches_nothing.then_some(Doubt { meant: None });
        }
        if !relatives.is_empty() {
            return Some(Doubt { meant: nearest(text, relatives.iter().copied()) });
        }
        let meant = self.misspelt_as(text).or_else(|| self.sharing_core(text, core.as_ref()?));
        match meant {
            None if self.closed => Some(Doubt { meant: nearest(text, self.names().iter().copied()) }),
            _ => meant.map(|meant| Doubt { meant: Some(meant) }),
        }
    }

    /// A listed name that is a few edits away. Its digits must be the same, since another number makes another size or
    /// generation, which may be newer than the list.
    fn misspelt_as(&self, text: &str) -> Option<&'static str> {
        let digits = |name| str::bytes(name).filter(u8::is_ascii_digit);
        let similar = self.names().iter().copied().filter(|name| digits(name).eq(digits(text)));
        let wanted = letters(text);
        let is_near = |name: &&str| {
            name.len().abs_diff(text.len()) <= self.edits + 3
                && strsim::osa_distance(&letters(name), &wanted) <= self.edits
        };
        let near: Vec<&str> = similar.filter(is_near).collect();
        nearest(text, near.iter().copied()).or(near.first().copied())
    }

    /// The only name that differs just in its prefix.
    fn sharing_core(&self, text: &str, core: &Regex) -> Option<&'static str> {
        let core_of = |name| Some(core.captures(name)?.get(1)?.as_str());
        let wanted = core_of(text)?.to_lowercase();
        let candidates = self.names().iter().copied().filter(|name| name.to_lowercase().ends_with(&wanted));
        let mut found = candidates.filter(|name| core_of(name).is_some_and(|own| own.len() == wanted.len()));
        found.next().filter(|_| found.next().is_none())
    }
}

fn compare(left: &[u8], right: &[u8]) -> Ordering {
    left.iter().map(u8::to_ascii_lowercase).cmp(right.iter().map(u8::to_ascii_lowercase))
}

/// The name in lower case and without separators.
fn letters(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    #[test]
    fn every_catalogue_has_a_sorted_list_that_names_its_source() {
        assert_eq!(CATALOGUES.len(), TEXTS.len());
        for (name, catalogue) in CATALOGUES.iter() {
            assert!(packed::text(catalogue.bytes.clone()).starts_with("# ") && !catalogue.noun.is_empty(), "{name}");
            assert!(catalogue.names().is_sorted_by(|a, b| compare(a.as_bytes(), b.as_bytes()).is_le()), "{name}");
            for regex in [&catalogue.skip, &catalogue.family, &catalogue.core].into_iter().flatten() {
                Regex::new(regex).unwrap();
            }
        }
    }

    #[test]
    fn doubts_what_is_near_or_in_a_closed_family_and_not_what_may_be_new() {
        let cases = [
            ("aws-iam-actions", "S3:getobject s3:Get* *:List* s3:HeadObject s3:Gett* s33:GetObject newservice:Launch"),
            ("aws-iam-actions", "cloudwatchlogs:PutRetentionPolicy"),
            ("aws-regions", "eu-west-1 eu-west1 eu-west-1a EU-WEST-1 eu-west-9 auto"),
            ("aws-instance-types", "t3.micro t3.mirco t2.4xlarge t3-micro m19g.large"),
            (
                "aws-managed-policies",
                "arn:aws:iam::aws:policy/AWSLambdaBasicExecutionRole arn:aws:iam::123456789012:policy/x",
            ),
            ("azure-locations", "WestEurope westeurop west-europe newplace"),
            ("azure-vm-sizes", "standard_b2s B2s Standard_D2s_v99"),
            ("google-roles", "storage.admin roles/storage.admn projects/p/roles/own roles/newservice.admin"),
        ];
        let mut shown = String::new();
        for (name, texts) in cases {
            for text in texts.split(' ') {
                let verdict = get(name).unwrap().doubt(text).map_or("-", |doubt| doubt.meant.unwrap_or("doubted"));
                shown += &format!("{text}: {verdict}\n");
            }
        }
        expect![[r#"
            S3:getobject: -
            s3:Get*: -
            *:List*: -
            s3:HeadObject: s3:GetObject
            s3:Gett*: doubted
            s33:GetObject: -
            newservice:Launch: -
            cloudwatchlogs:PutRetentionPolicy: -
            eu-west-1: -
            eu-west1: eu-west-1
            eu-west-1a: eu-west-1
            EU-WEST-1: eu-west-1
            eu-west-9: -
            auto: -
            t3.micro: -
            t3.mirco: t3.micro
            t2.4xlarge: t2.2xlarge
            t3-micro: t3.micro
            m19g.large: -
            arn:aws:iam::aws:policy/AWSLambdaBasicExecutionRole: arn:aws:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole
            arn:aws:iam::123456789012:policy/x: -
            WestEurope: -
            westeurop: westeurope
            west-europe: westeurope
            newplace: -
            standard_b2s: -
            B2s: Standard_B2s
            Standard_D2s_v99: -
            storage.admin: roles/storage.admin
            roles/storage.admn: roles/storage.admin
            projects/p/roles/own: -
            roles/newservice.admin: -
        "#]].assert_eq(&shown);
    }
}
