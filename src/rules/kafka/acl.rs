//! An ACL of any of the three providers: as it is written, and as Kafka stores it.

use super::dialect::{Dialect, Field, operations_on};
use super::identity::{Cluster, Principal};
use crate::rules::view::{Instances, Text, View};
use crate::syntax::{TextEdit, quote};

#[derive(Clone, Copy)]
pub struct Acl<'a> {
    pub view: View<'a>,
    pub dialect: Dialect,
}

/// An ACL that surely exists and can be compared with others. It holds words, not spellings.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Binding<'a> {
    pub audience: Audience<'a>,
    pub name: &'a str,
    pub is_prefix: bool,
    pub permission: &'a str,
}

/// Who does what, on which kind of resource in which cluster.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Audience<'a> {
    pub cluster: Cluster<'a>,
    pub resource_type: &'a str,
    pub principal: Principal<'a>,
    pub host: &'a str,
    pub operation: &'a str,
}

/// The ACLs of all three providers, placeholders included.
pub(super) fn acls<'a>(instances: &'a Instances) -> impl Iterator<Item = Acl<'a>> {
    Dialect::ALL.into_iter().flat_map(|dialect| acls_in(instances, dialect))
}

fn acls_in<'a>(instances: &'a Instances, dialect: Dialect) -> impl Iterator<Item = Acl<'a>> {
    instances.of(dialect.acl()).map(move |view| Acl { view, dialect })
}

/// The known principals, but for Confluent's. Those are ids, and the `confluent-` rules judge them more strictly.
pub(super) fn named_principals<'a>(instances: &'a Instances) -> impl Iterator<Item = (Acl<'a>, Text<'a>)> {
    let acls = acls_in(instances, Dialect::Kafka).chain(acls_in(instances, Dialect::Aiven));
    acls.filter_map(|acl| Some((acl, acl.text(Field::Principal)?)))
}

/// The known values of one field, in every ACL.
pub(super) fn values_of<'a>(instances: &'a Instances, field: Field) -> impl Iterator<Item = (Acl<'a>, Text<'a>)> {
    acls(instances).filter_map(move |acl| Some((acl, acl.text(field)?)))
}

pub(super) fn bindings<'a>(instances: &'a Instances) -> impl Iterator<Item = (Acl<'a>, Binding<'a>)> {
    acls(instances).filter_map(|acl| Some((acl, acl.binding(instances)?)))
}

/// The audience itself, and each one that includes it.
pub(super) fn wider_audiences(own: Audience<'_>) -> impl Iterator<Item = Audience<'_>> {
    [own.principal, Principal::EVERYONE].into_iter().flat_map(move |principal| {
        [own.host, "*"].into_iter().flat_map(move |host| {
            [own.operation, "All"].map(|operation| Audience { principal, host, operation, ..own })
        })
    })
}

impl<'a> Acl<'a> {
    pub fn argument(self, field: Field) -> &'static str {
        self.dialect.argument(field)
    }

    pub fn text(self, field: Field) -> Option<Text<'a>> {
        self.view.text(self.argument(field))
    }

    /// The field's text, or its default if it is surely absent.
    pub fn spelling(self, field: Field) -> Option<&'a str> {
        match self.dialect.default(field) {
            Some(default) => self.view.text_or(self.argument(field), default),
            None => Some(self.text(field)?.text),
        }
    }

    /// The field's word, if it is known and is one that the provider stores.
    pub fn word(self, field: Field) -> Option<&'static str> {
        let spelling = self.spelling(field)?;
        let (word, _) = self.dialect.words(field).find(|(_, known)| *known == spelling)?;
        self.is_offered(field, spelling).then_some(word)
    }

    pub fn is(self, field: Field, word: &str) -> bool {
        self.word(field) == Some(word)
    }

    /// An older release of a provider may lack a word.
    fn is_offered(self, field: Field, spelling: &str) -> bool {
        let allowed = self.view.facts(self.argument(field)).and_then(|facts| facts.allowed.as_ref());
        allowed.is_none_or(|allowed| allowed.contains(spelling))
    }

    /// The spellings that make sense for the field. The operations are those of the resource type, if that is known.
    pub fn choices(self, field: Field) -> Vec<&'static str> {
        let mut choices: Vec<&str> = match self.word(Field::ResourceType).filter(|_| field == Field::Operation) {
            Some(kind) => operations_on(kind).into_iter().map(|word| self.dialect.spell(word)).collect(),
            None => self.dialect.words(field).map(|(_, spelling)| spelling).collect(),
        };
        choices.retain(|spelling| self.is_offered(field, spelling));
        choices
    }

    pub(super) fn principal(self) -> Option<Principal<'a>> {
        Principal::of(self.view.given(self.argument(Field::Principal))?.value())
    }

    pub(super) fn binding(self, instances: &Instances) -> Option<Binding<'a>> {
        let audience = Audience {
            cluster: Cluster::of(self.view, self.dialect, instances)?,
            resource_type: self.word(Field::ResourceType)?,
            principal: self.principal()?,
            host: self.spelling(Field::Host)?,
            operation: self.word(Field::Operation)?,
        };
        let (name, permission) = (self.spelling(Field::Name)?, self.word(Field::Permission)?);
        Some(Binding { audience, name, is_prefix: self.word(Field::PatternType)? == "Prefixed", permission })
    }

    /// The edits that give the ACL this name and pattern type. `None` if they would change its sibling instances.
    pub(super) fn change_pattern(self, new_name: &str, new_type: &str) -> Option<Vec<TextEdit>> {
        let (view, name) = (self.view, self.text(Field::Name)?);
        let (argument, new_type) = (self.argument(Field::PatternType), self.dialect.spell(new_type));
        let mut changes = Vec::new();
        if name.public()? != new_name {
            changes.push(name.given.replace(&quote(new_name))?);
        }
        if self.spelling(Field::PatternType)? == new_type {
            return Some(changes);
        }
        let pattern_type = view.given(argument);
        // The first releases of the Kafka provider have no pattern type.
        if pattern_type.is_none() && view.facts(argument).is_none() {
            return None;
        }
        let is_shared = view.resource.instances.len() > 1 && name.given.varies();
        if is_shared && !pattern_type.is_some_and(|given| given.varies()) {
            return None;
        }
        changes.extend(view.set(argument, &quote(new_type))?);
        Some(changes)
    }
}
