//! Tells principals and clusters apart, also where they are named by ids that only the apply gives.

use super::dialect::Dialect;
use crate::rules::view::{Instances, Realm, View};
use crate::value::{GAP, Supplier, Type, Value};

/// A string: some known text, and then perhaps a value that is not known. Equal terms are equal strings.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Term<'a> {
    pub text: &'a str,
    /// Where the rest is read from, and by which path.
    pub rest: Option<(&'a Supplier, &'a str)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Principal<'a> {
    /// It starts with `User:`, which `name` then leaves out.
    pub is_user: bool,
    pub name: Term<'a>,
}

/// A provider configuration, and what a resource says to pick a cluster within it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cluster<'a> {
    realm: Realm,
    names: [Option<Term<'a>>; 2],
}

impl<'a> Term<'a> {
    pub const fn known(text: &'a str) -> Self {
        Self { text, rest: None }
    }

    /// `None` if there is no telling what the value is equal to.
    pub fn of(value: &'a Value) -> Option<Self> {
        if let Some(text) = value.as_str() {
            return Some(Self::known(text));
        }
        let (text, rest) = match value.as_template() {
            Some((outline, _)) => {
                let text = outline.strip_suffix(GAP).filter(|text| !text.contains(GAP))?;
                // The gap of a directive holds its condition or its collection, and not its text.
                (text, value.first_gap().filter(|gap| gap.ty() == Type::String)?)
            }
            None => ("", value),
        };
        let reading = rest.provenance.as_ref()?.readings().last().filter(|reading| reading.is_exact())?;
        Some(Self { text, rest: Some((&reading.supplier, &reading.path)) })
    }

    pub fn is_known(self) -> bool {
        self.rest.is_none()
    }

    pub fn is_id(self) -> bool {
        matches!(self.rest, Some((Supplier::Instance(_), ".id")))
    }

    /// Two known texts can be told apart, and the ids of two instances are taken to differ.
    fn differs_from(self, other: Self) -> bool {
        self != other && (self.is_known() && other.is_known() || self.is_id() && other.is_id())
    }
}

impl<'a> Principal<'a> {
    pub const EVERYONE: Self = Self { is_user: true, name: Term::known("*") };

    pub fn of(value: &'a Value) -> Option<Self> {
        let whole = Term::of(value)?;
        let user = whole.text.strip_prefix("User:");
        Some(Self { is_user: user.is_some(), name: Term { text: user.unwrap_or(whole.text), ..whole } })
    }
}

impl<'a> Cluster<'a> {
    /// The cluster of an ACL or a topic. `None` if the resource may not exist, or its cluster cannot be told.
    pub fn of(resource: View<'a>, dialect: Dialect, instances: &Instances) -> Option<Self> {
        let term = |block: View<'a>, name| Term::of(block.given(name)?.value());
        let names = match dialect {
            Dialect::Kafka => [None, None],
            // The provider configuration names the cluster then.
            Dialect::Confluent if resource.lacks("kafka_cluster") => [None, None],
            Dialect::Confluent => [Some(term(resource.present("kafka_cluster").next()?, "id")?), None],
            Dialect::Aiven => [Some(term(resource, "project")?), Some(term(resource, "service_name")?)],
        };
        Some(Self { realm: instances.realm_of(resource)?, names })
    }

    /// Clusters that are neither equal nor different may be one cluster under two names.
    pub fn differs_from(self, other: Self) -> bool {
        let mut pairs = self.names.into_iter().zip(other.names).filter_map(|(own, other)| own.zip(other));
        self.realm != other.realm || pairs.any(|(own, other)| own.differs_from(other))
    }
}
