//! Snippets: a whole ACL, and the ACLs that a kind of client needs. Each starts out as the narrowest grant.

use super::{noun_of, topics, users};
use crate::eval::Evaluator;
use crate::ide::assists::{Suggestion, snippets};
use crate::ide::completion::{Completion, Stops};
use crate::rules::edits::aligned;
use crate::rules::kafka::{Acl, CLUSTER_NAME, Dialect, Field, operations_on};
use crate::rules::view::PLACEHOLDER;
use crate::schema::{BlockSchema, TypeKind};

/// A kind of client, which needs one operation on a resource of each of some types.
struct Client {
    noun: &'static str,
    operation: &'static str,
    resource_types: &'static [&'static str],
    meaning: &'static str,
}

const CLIENTS: [Client; 3] = [
    Client {
        noun: "consumer",
        operation: "Read",
        resource_types: &["Topic", "Group"],
        meaning: "Lets one principal read one topic as a member of one consumer group.",
    },
    Client {
        noun: "producer",
        operation: "Write",
        resource_types: &["Topic"],
        meaning: "Lets one principal write to one topic.",
    },
    Client {
        noun: "transactional producer",
        operation: "Write",
        resource_types: &["Topic", "TransactionalID"],
        meaning: "Lets one principal write to one topic in transactions, under one transactional ID.",
    },
];

struct Writer<'w, 'a> {
    evaluator: &'w Evaluator<'a>,
    dialect: Dialect,
    schema: &'w BlockSchema,
    /// The ACL that the snippet goes into, unless it writes the block too.
    acl: Option<Acl<'w>>,
}

/// The snippets inside an ACL. There are none once any of its seven values is written.
pub fn in_acl(evaluator: &Evaluator, acl: Acl) -> Vec<Completion> {
    let (block, dialect) = (acl.view.block, acl.dialect);
    let is_blank = block.arguments.iter().all(|argument| dialect.field(argument.name()).is_none());
    let Some(schema) = block.schema.as_deref().filter(|_| is_blank) else { return Vec::new() };
    let writer = Writer { evaluator, dialect, schema, acl: Some(acl) };
    let offered = acl.choices(Field::ResourceType);
    let kinds = dialect.words(Field::ResourceType).filter(|(_, spelling)| offered.contains(spelling));
    let single = kinds.map(|(kind, _)| {
        let (noun, lines) = (noun_of(kind), writer.one_acl(&mut Stops::default(), kind, &operations_on(kind)));
        Completion::template(&format!("{noun} ACL"), &format!("All the arguments of an ACL on a {noun}."), lines)
    });
    // A client that needs several ACLs needs `for_each` too, so the block must not be repeated already.
    let clients = CLIENTS.iter().filter(|it| it.resource_types.len() == 1 || acl.view.resource.repetition.is_none());
    let grants =
        clients.map(|it| Completion::template(&it.label(), it.meaning, writer.grant(&mut Stops::default(), it)));
    single.chain(grants).collect()
}

/// The snippets at the top level of a module, in the dialect of each provider that it uses.
pub fn whole_resources(evaluator: &Evaluator) -> Vec<Completion> {
    let mut offered = Vec::new();
    for dialect in Dialect::ALL {
        let kind = dialect.acl();
        let provider = evaluator.linked.providers.values().find(|provider| kind.belongs_to(provider));
        let Some(schema) = provider.and_then(|provider| provider.block(TypeKind::Resource, kind.name)) else {
            continue;
        };
        let writer = Writer { evaluator, dialect, schema: &schema.block, acl: None };
        for client in &CLIENTS {
            let stops = &mut Stops::default();
            let header =
                format!("resource \"{}\" {}", kind.name, snippets::string(stops, &client.noun.replace(' ', "_")));
            let block = snippets::block(&header, &writer.grant(stops, client));
            offered.push(Completion::template(&format!("{}: {}", kind.name, client.label()), client.meaning, block));
        }
    }
    offered
}

impl Client {
    fn label(&self) -> String {
        format!("grant what a {} needs", self.noun)
    }
}

impl Writer<'_, '_> {
    fn grant(&self, stops: &mut Stops, client: &Client) -> String {
        if let [only] = client.resource_types {
            return self.one_acl(stops, only, &[client.operation]);
        }
        let entry = |&kind: &&'static str| (self.dialect.spell(kind), self.name(stops, kind));
        let resources: Vec<_> = client.resource_types.iter().map(entry).collect();
        let for_each = format!("for_each = {}", stops.braces(&aligned(&resources)));
        let mut lines = self.service(stops);
        lines.push((self.dialect.argument(Field::ResourceType), "each.key".to_owned()));
        lines.push((self.dialect.argument(Field::Name), "each.value".to_owned()));
        lines.extend(self.pattern_type(stops, &["Literal", "Prefixed"]));
        lines.extend(self.audience(stops, &[client.operation]));
        format!("{for_each}\n\n{}", aligned(&lines))
    }

    fn one_acl(&self, stops: &mut Stops, kind: &str, operations: &[&str]) -> String {
        let mut lines = self.service(stops);
        lines.push(self.menu(stops, Field::ResourceType, &[kind]));
        lines.push((self.dialect.argument(Field::Name), self.name(stops, kind)));
        lines.extend(self.pattern_type(stops, if kind == "Cluster" { &["Literal"] } else { &["Literal", "Prefixed"] }));
        lines.extend(self.audience(stops, operations));
        aligned(&lines)
    }

    /// The arguments that name an Aiven service, unless they are written already.
    fn service(&self, stops: &mut Stops) -> Vec<(&'static str, String)> {
        let is_lacking = |name: &&str| self.acl.is_none_or(|acl| acl.view.block.argument(name).is_none());
        let needed = ["project", "service_name"].into_iter().filter(|_| self.dialect == Dialect::Aiven);
        needed.filter(is_lacking).map(|name| (name, snippets::string(stops, snippets::LOWER_PLACEHOLDER))).collect()
    }

    fn name(&self, stops: &mut Stops, kind: &str) -> String {
        match kind {
            "Cluster" => snippets::one_of(stops, [CLUSTER_NAME]),
            "Topic" => snippets::one_of(stops, texts(&topics(self.evaluator, self.dialect))),
            _ => snippets::string(stops, PLACEHOLDER),
        }
    }

    /// Returns `None` for the first releases of the Kafka provider, which lack the argument.
    fn pattern_type(&self, stops: &mut Stops, words: &[&str]) -> Option<(&'static str, String)> {
        let exists = self.schema.attributes.contains_key(self.dialect.argument(Field::PatternType));
        exists.then(|| self.menu(stops, Field::PatternType, words))
    }

    fn audience(&self, stops: &mut Stops, operations: &[&str]) -> [(&'static str, String); 4] {
        let users = users(self.evaluator, self.dialect);
        // Confluent knows a service account by its id.
        let placeholder = format!("{}{PLACEHOLDER}", if self.dialect == Dialect::Confluent { "sa-" } else { "" });
        let user = stops.menu(&texts(&users)).unwrap_or_else(|| stops.stop(&placeholder));
        [
            (self.dialect.argument(Field::Principal), format!("\"User:{user}\"")),
            (self.dialect.argument(Field::Host), snippets::string(stops, "*")),
            self.menu(stops, Field::Operation, operations),
            self.menu(stops, Field::Permission, &["Allow", "Deny"]),
        ]
    }

    fn menu(&self, stops: &mut Stops, field: Field, words: &[&str]) -> (&'static str, String) {
        (self.dialect.argument(field), snippets::one_of(stops, words.iter().map(|word| self.dialect.spell(word))))
    }
}

fn texts(suggestions: &[Suggestion]) -> Vec<&str> {
    suggestions.iter().map(|suggestion| suggestion.text.as_str()).collect()
}
