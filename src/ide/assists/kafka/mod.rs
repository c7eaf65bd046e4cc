//! Kafka, through its own provider, Confluent's or Aiven's: declared topics and users, and the words of an ACL.

mod access;
mod grants;
mod sentence;
mod settings;
#[cfg(test)]
mod tests;

use access::AccessOf;

use super::phrases::for_each_instance;
use super::{Assist, Enclosing, Suggestion, declared};
use crate::eval::Evaluator;
use crate::ide::completion::Completion;
use crate::rules::kafka::{
    ACL, AIVEN_ACL, AIVEN_TOPIC, AIVEN_USER, Acl, CLUSTER_NAME, CONFLUENT_ACL, CONFLUENT_TOPIC, CREDENTIAL, Dialect,
    Field, QUOTA, TOPIC,
};
use crate::rules::view::{ResourceType, View};
use crate::syntax::Name;

pub struct Kafka;

/// The word for each resource type, with the noun for one of them.
const NOUNS: [(&str, &str); 6] = [
    ("Topic", "topic"),
    ("Group", "consumer group"),
    ("Cluster", "cluster"),
    ("TransactionalID", "transactional ID"),
    ("DelegationToken", "delegation token"),
    ("User", "user"),
];

impl Assist for Kafka {
    fn types(&self) -> &[ResourceType] {
        &[ACL, QUOTA, TOPIC, CONFLUENT_ACL, CONFLUENT_TOPIC, AIVEN_ACL, AIVEN_TOPIC]
    }

    fn values(&self, enclosing: &Enclosing, argument: &str, keys: &[Name]) -> Option<Vec<Suggestion>> {
        let view = enclosing.view();
        match (argument, keys) {
            ("config", [key]) => settings::values(with_settings(view)?, key),
            ("entity_name", _) if view.block.text("entity_type").is_some_and(|kind| kind == "user") => {
                Some(users(enclosing.evaluator, Dialect::Kafka))
            }
            _ => acl_values(enclosing.evaluator, as_acl(view)?, argument),
        }
    }

    fn keys(&self, enclosing: &Enclosing, argument: &str, keys: &[Name]) -> Vec<Suggestion> {
        let dialect = with_settings(enclosing.view()).filter(|_| argument == "config" && keys.is_empty());
        dialect.map(settings::keys).unwrap_or_default()
    }

    fn entry(&self, enclosing: &Enclosing, argument: &str, key: &str) -> Option<String> {
        settings::describe(enclosing, with_settings(enclosing.view()).filter(|_| argument == "config")?, key)
    }

    fn snippets(&self, enclosing: &Enclosing) -> Vec<Completion> {
        as_acl(enclosing.view()).map(|acl| grants::in_acl(enclosing.evaluator, acl)).unwrap_or_default()
    }

    fn resources(&self, evaluator: &Evaluator) -> Vec<Completion> {
        grants::whole_resources(evaluator)
    }

    fn summary(&self, enclosing: &Enclosing) -> Option<String> {
        let dialect = Dialect::of(enclosing.resource).filter(|_| enclosing.blocks.len() == 1)?;
        match dialect.topic().matches(enclosing.resource) {
            true => self.consequences(enclosing, dialect.topic_name()),
            false => for_each_instance(enclosing, |view| sentence::of(as_acl(view)?)),
        }
    }

    fn consequences(&self, enclosing: &Enclosing, argument: &str) -> Option<String> {
        let dialect = Dialect::of(enclosing.resource)?;
        if enclosing.view().block.kind == "config" {
            return settings::aiven_argument(enclosing, argument);
        }
        let is_one_topic = |acl: Acl| acl.is(Field::ResourceType, "Topic") && acl.is(Field::PatternType, "Literal");
        let subject = match (as_acl(enclosing.view()), dialect.field(argument)) {
            (None, _) if argument == dialect.topic_name() => AccessOf::Topic,
            (Some(acl), Some(Field::Name)) if is_one_topic(acl) => AccessOf::Topic,
            (Some(_), Some(Field::Principal)) => AccessOf::Principal,
            _ => return None,
        };
        access::describe(enclosing, dialect, argument, subject)
    }

    fn reads_callers(&self) -> bool {
        true
    }
}

/// `None` in a nested block, and in a resource that is no ACL.
fn as_acl(view: View<'_>) -> Option<Acl<'_>> {
    let dialect = Dialect::of(view.resource).filter(|dialect| dialect.acl().matches(view.resource))?;
    std::ptr::eq(view.block, view.root().block).then_some(Acl { view, dialect })
}

/// The dialect of a topic whose `config` is a map of Kafka's own keys.
fn with_settings(view: View) -> Option<Dialect> {
    Dialect::of(view.resource).filter(|dialect| *dialect != Dialect::Aiven && dialect.topic().matches(view.resource))
}

fn acl_values(evaluator: &Evaluator, acl: Acl, argument: &str) -> Option<Vec<Suggestion>> {
    let field = acl.dialect.field(argument)?;
    Some(match field {
        Field::Name if acl.is(Field::ResourceType, "Cluster") => {
            vec![Suggestion::new(CLUSTER_NAME, "The name that every cluster has in its ACLs.")]
        }
        Field::Name => {
            let may_be_topic = acl.word(Field::ResourceType).is_none_or(|kind| kind == "Topic");
            let mut names = if may_be_topic { topics(evaluator, acl.dialect) } else { Vec::new() };
            names.extend((!acl.is(Field::PatternType, "Prefixed")).then(|| Suggestion::new("*", "Every name.")));
            names
        }
        Field::Principal => {
            let as_principal = |user: Suggestion| Suggestion { text: format!("User:{}", user.text).into(), ..user };
            let principals = users(evaluator, acl.dialect).into_iter().map(as_principal);
            principals.chain([Suggestion::new("User:*", "Everyone.")]).collect()
        }
        Field::Host => vec![Suggestion::new("*", "Any address.")],
        _ => acl.choices(field).into_iter().map(|spelling| Name::from(spelling).into()).collect(),
    })
}

fn topics(evaluator: &Evaluator, dialect: Dialect) -> Vec<Suggestion> {
    declared(evaluator, dialect.topic(), dialect.topic_name()).collect()
}

fn users(evaluator: &Evaluator, dialect: Dialect) -> Vec<Suggestion> {
    match dialect {
        Dialect::Kafka => declared(evaluator, CREDENTIAL, "username").collect(),
        Dialect::Aiven => declared(evaluator, AIVEN_USER, "username").collect(),
        // An account goes by an id that only the apply gives.
        Dialect::Confluent => Vec::new(),
    }
}

fn noun_of(resource_type: &str) -> &'static str {
    NOUNS.into_iter().find(|(word, _)| *word == resource_type).map_or("resource", |(_, noun)| noun)
}
