//! How each provider names an ACL's arguments and spells their values.
//!
//! The rules speak of a value by its word, which is its spelling in `kafka_acl`.

use std::sync::LazyLock;

use crate::eval::Resource;
use crate::rules::view::ResourceType;
use crate::schema::Choices;

const KAFKA_PROVIDER: &str = "mongey/kafka";
pub const ACL: ResourceType = ResourceType { provider: KAFKA_PROVIDER, name: "kafka_acl" };
pub const TOPIC: ResourceType = ResourceType { provider: KAFKA_PROVIDER, name: "kafka_topic" };
pub const QUOTA: ResourceType = ResourceType { provider: KAFKA_PROVIDER, name: "kafka_quota" };
pub const CREDENTIAL: ResourceType = ResourceType { provider: KAFKA_PROVIDER, name: "kafka_user_scram_credential" };

const CONFLUENT_PROVIDER: &str = "confluentinc/confluent";
pub const CONFLUENT_ACL: ResourceType = ResourceType { provider: CONFLUENT_PROVIDER, name: "confluent_kafka_acl" };
pub const CONFLUENT_TOPIC: ResourceType = ResourceType { provider: CONFLUENT_PROVIDER, name: "confluent_kafka_topic" };
pub const CONFLUENT_ROLE: ResourceType = ResourceType { provider: CONFLUENT_PROVIDER, name: "confluent_role_binding" };

const AIVEN_PROVIDER: &str = "aiven/aiven";
pub const AIVEN_ACL: ResourceType = ResourceType { provider: AIVEN_PROVIDER, name: "aiven_kafka_native_acl" };
pub const AIVEN_TOPIC: ResourceType = ResourceType { provider: AIVEN_PROVIDER, name: "aiven_kafka_topic" };
pub const AIVEN_USER: ResourceType = ResourceType { provider: AIVEN_PROVIDER, name: "aiven_kafka_user" };
/// Aiven's older kind of ACL, which has only a user, a topic and a level of access.
pub const AIVEN_GRANT: ResourceType = ResourceType { provider: AIVEN_PROVIDER, name: "aiven_kafka_acl" };

pub const CLUSTER_NAME: &str = "kafka-cluster";

/// In the order of the tables' columns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Kafka,
    Confluent,
    Aiven,
}

/// One of an ACL's seven values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    ResourceType,
    Name,
    PatternType,
    Principal,
    Host,
    Operation,
    Permission,
}

/// A word, and its spelling in each dialect. That is empty where the provider lacks it.
type Spellings = (&'static str, [&'static str; 3]);

const RESOURCE_TYPES: &[Spellings] = &[
    ("Topic", ["Topic", "TOPIC", "Topic"]),
    ("Group", ["Group", "GROUP", "Group"]),
    ("Cluster", ["Cluster", "CLUSTER", "Cluster"]),
    ("TransactionalID", ["TransactionalID", "TRANSACTIONAL_ID", "TransactionalId"]),
    ("DelegationToken", ["DelegationToken", "DELEGATION_TOKEN", "DelegationToken"]),
    ("User", ["", "", "User"]),
];

const PATTERN_TYPES: &[Spellings] =
    &[("Literal", ["Literal", "LITERAL", "LITERAL"]), ("Prefixed", ["Prefixed", "PREFIXED", "PREFIXED"])];

const OPERATIONS: &[Spellings] = &[
    ("Read", ["Read", "READ", "Read"]),
    ("Write", ["Write", "WRITE", "Write"]),
    ("Create", ["Create", "CREATE", "Create"]),
    ("Delete", ["Delete", "DELETE", "Delete"]),
    ("Alter", ["Alter", "ALTER", "Alter"]),
    ("Describe", ["Describe", "DESCRIBE", "Describe"]),
    ("ClusterAction", ["ClusterAction", "CLUSTER_ACTION", "ClusterAction"]),
    ("DescribeConfigs", ["DescribeConfigs", "DESCRIBE_CONFIGS", "DescribeConfigs"]),
    ("AlterConfigs", ["AlterConfigs", "ALTER_CONFIGS", "AlterConfigs"]),
    ("IdempotentWrite", ["IdempotentWrite", "IDEMPOTENT_WRITE", "IdempotentWrite"]),
    ("DescribeTokens", ["", "", "DescribeTokens"]),
    ("CreateTokens", ["", "", "CreateTokens"]),
    ("All", ["All", "ALL", "All"]),
];

const PERMISSIONS: &[Spellings] = &[("Allow", ["Allow", "ALLOW", "ALLOW"]), ("Deny", ["Deny", "DENY", "DENY"])];

impl Field {
    pub const ALL: [Self; 7] = [
        Self::ResourceType,
        Self::Name,
        Self::PatternType,
        Self::Principal,
        Self::Host,
        Self::Operation,
        Self::Permission,
    ];

    fn names(self) -> [&'static str; 3] {
        match self {
            Self::ResourceType => ["resource_type"; 3],
            Self::Name => ["resource_name"; 3],
            Self::PatternType => ["resource_pattern_type_filter", "pattern_type", "pattern_type"],
            Self::Principal => ["acl_principal", "principal", "principal"],
            Self::Host => ["acl_host", "host", "host"],
            Self::Operation => ["acl_operation", "operation", "operation"],
            Self::Permission => ["acl_permission_type", "permission", "permission_type"],
        }
    }

    fn spellings(self) -> &'static [Spellings] {
        match self {
            Self::ResourceType => RESOURCE_TYPES,
            Self::PatternType => PATTERN_TYPES,
            Self::Operation => OPERATIONS,
            Self::Permission => PERMISSIONS,
            Self::Name | Self::Principal | Self::Host => &[],
        }
    }
}

impl Dialect {
    pub const ALL: [Self; 3] = [Self::Kafka, Self::Confluent, Self::Aiven];

    /// `None` unless the resource is an ACL or a topic.
    pub fn of(resource: &Resource) -> Option<Self> {
        Self::ALL.into_iter().find(|dialect| dialect.acl().matches(resource) || dialect.topic().matches(resource))
    }

    pub fn acl(self) -> ResourceType {
        [ACL, CONFLUENT_ACL, AIVEN_ACL][self as usize]
    }

    pub fn topic(self) -> ResourceType {
        [TOPIC, CONFLUENT_TOPIC, AIVEN_TOPIC][self as usize]
    }

    /// The argument that names a topic.
    pub fn topic_name(self) -> &'static str {
        if self == Self::Kafka { "name" } else { "topic_name" }
    }

    pub fn argument(self, field: Field) -> &'static str {
        field.names()[self as usize]
    }

    pub fn field(self, argument: &str) -> Option<Field> {
        Field::ALL.into_iter().find(|field| self.argument(*field) == argument)
    }

    /// What an absent argument means, if it may be absent.
    pub fn default(self, field: Field) -> Option<&'static str> {
        match (self, field) {
            (Self::Kafka, Field::PatternType) => Some("Literal"),
            (Self::Aiven, Field::Host) => Some("*"),
            _ => None,
        }
    }

    /// The words that a stored ACL can have, each with its spelling.
    pub fn words(self, field: Field) -> impl Iterator<Item = (&'static str, &'static str)> {
        let spelt = field.spellings().iter().map(move |(word, spellings)| (*word, spellings[self as usize]));
        spelt.filter(|(_, spelling)| !spelling.is_empty())
    }

    pub fn spell(self, word: &str) -> &str {
        let mut all = Field::ALL.into_iter().flat_map(|field| self.words(field));
        all.find(|(known, _)| *known == word).map_or(word, |(_, spelling)| spelling)
    }

    /// Aiven has an authorizer of its own, and nothing public shows which ACLs its API refuses.
    pub fn refuses_as_kafka_does(self) -> bool {
        self != Self::Aiven
    }
}

/// The words of the operations that Kafka checks on a type of resource, with `All` last.
pub fn operations_on(resource_type: &str) -> Vec<&'static str> {
    // The facts of `kafka_acl` hold the table for every provider, but that resource lacks the type `User`.
    static TABLE: LazyLock<Option<Choices>> = LazyLock::new(|| {
        let (_, schema) = ACL.bundled()?;
        schema.block.attributes.get(Dialect::Kafka.argument(Field::Operation))?.facts.as_ref()?.choices.clone()
    });
    if resource_type == "User" {
        return vec!["DescribeTokens", "CreateTokens", "All"];
    }
    let listed = TABLE.as_ref().and_then(|table| table.when.get(resource_type));
    listed.into_iter().flatten().map(|operation| operation.as_str()).collect()
}
