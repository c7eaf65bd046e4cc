//! What a cluster's ACLs come to, after denies, prefixes and implied operations.

use rustc_hash::FxHashSet;

use super::acl::{Acl, Audience, Binding};
use super::dialect::{AIVEN_GRANT, Dialect, operations_on};
use super::identity::{Cluster, Principal, Term};
use crate::rules::view::{Instances, View};

/// An Allow of one of the operations on the right also allows the one on the left. A Deny implies nothing.
const IMPLIED: [(&str, &[&str]); 2] =
    [("Describe", &["Read", "Write", "Delete", "Alter"]), ("DescribeConfigs", &["AlterConfigs"])];

/// Each `permission` of an `aiven_kafka_acl`, with what it allows on its topics and on every consumer group.
const AIVEN_LEVELS: [(&str, &[&str], &[&str]); 4] = [
    ("read", &["Read"], &["Read", "Delete"]),
    ("write", &["Write"], &[]),
    ("readwrite", &["Read", "Write"], &["Read", "Delete"]),
    ("admin", &["Read", "Write", "Delete", "AlterConfigs"], &["Read", "Delete"]),
];

/// The ACLs of one cluster whose values are known and may be shown.
pub struct Access<'a> {
    dialect: Dialect,
    bindings: Vec<Binding<'a>>,
    /// Whether ACLs that are not listed may change the answer.
    pub leaves_some_out: bool,
}

/// A principal at a host, and a resource or a family of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Request<'a> {
    pub principal: Principal<'a>,
    pub host: &'a str,
    pub resource_type: &'a str,
    pub name: &'a str,
    pub is_prefix: bool,
}

impl<'a> Access<'a> {
    /// The ACLs of the cluster that `resource` is in. `instances` has the dialect's ACLs, and Aiven's older ones.
    pub fn around(resource: View<'a>, dialect: Dialect, instances: &Instances<'a>) -> Option<Self> {
        let cluster = Cluster::of(resource, dialect, instances)?;
        let mut access = Self { dialect, bindings: Vec::new(), leaves_some_out: false };
        let older = instances.of(AIVEN_GRANT).filter(|_| dialect == Dialect::Aiven);
        for view in instances.of(dialect.acl()).chain(older) {
            let own = Cluster::of(view, dialect, instances);
            if own.is_some_and(|own| own.differs_from(cluster)) {
                continue;
            }
            let bindings = match AIVEN_GRANT.matches(view.resource) {
                true => aiven_grant(view, cluster),
                false => Acl { view, dialect }.binding(instances).map(|binding| vec![binding]),
            };
            let is_public = view.block.arguments.iter().all(|argument| !argument.value.marks.sensitive);
            let is_plain = |binding: &Binding| dialect != Dialect::Aiven || !has_pattern(binding.audience.principal);
            match bindings.filter(|all| is_public && own == Some(cluster) && all.iter().all(is_plain)) {
                Some(bindings) => access.bindings.extend(bindings),
                None => access.leaves_some_out = true,
            }
        }
        Some(access)
    }

    /// One request for each principal and host that an ACL on the topic names.
    pub fn requests_for_topic(&self, name: &'a str) -> Vec<Request<'a>> {
        let at_topic = |binding| Request { resource_type: "Topic", name, is_prefix: false, ..request_of(binding) };
        let all = self.bindings.iter().map(|binding| (binding, at_topic(binding)));
        distinct(all.filter(|(binding, request)| covers(binding, request)).map(|(_, request)| request))
    }

    /// One request for each host and resource that an ACL for the principal, or for everyone, names.
    pub fn requests_by(&self, principal: Principal<'a>) -> Vec<Request<'a>> {
        let all = self.bindings.iter().map(|binding| (binding, Request { principal, ..request_of(binding) }));
        distinct(all.filter(|(binding, request)| self.is_for(binding, request)).map(|(_, request)| request))
    }

    /// The operations that the broker would allow, as the provider spells them.
    pub fn operations(&self, request: &Request) -> Vec<&'static str> {
        let bearing = Vec::from_iter(self.bindings.iter().filter(|it| covers(it, request) && self.is_for(it, request)));
        let has = |permission: &str, operation: &str| {
            bearing.iter().any(|it| it.permission == permission && ["All", operation].contains(&it.audience.operation))
        };
        let is_allowed = |operation: &&str| {
            let implying = IMPLIED.iter().filter(|(implied, _)| implied == operation).flat_map(|(_, by)| *by);
            !has("Deny", operation) && implying.chain([operation]).any(|granted| has("Allow", granted))
        };
        let possible = operations_on(request.resource_type).into_iter().filter(|word| *word != "All");
        possible.filter(is_allowed).map(|word| self.dialect.spell(word)).collect()
    }

    fn is_for(&self, binding: &Binding, request: &Request) -> bool {
        let Audience { principal, host, .. } = binding.audience;
        // On Aiven, a final `*` stands for the rest of a name.
        let start = principal.name.text.strip_suffix('*').filter(|_| self.dialect == Dialect::Aiven);
        let is_named = [Principal::EVERYONE, request.principal].contains(&principal)
            || start.is_some_and(|start| request.principal.name.text.starts_with(start));
        is_named && ["*", request.host].contains(&host)
    }
}

/// `None` unless the topic is a name, a prefix or every name.
fn aiven_grant<'a>(grant: View<'a>, cluster: Cluster<'a>) -> Option<Vec<Binding<'a>>> {
    let principal = Principal { is_user: true, name: Term::of(grant.given("username")?.value())? };
    let (level, topic) = (grant.text("permission")?.text, grant.text("topic")?.text);
    let (_, on_topics, on_groups) = AIVEN_LEVELS.into_iter().find(|(known, ..)| *known == level)?;
    let prefix = topic.strip_suffix('*').filter(|prefix| !prefix.is_empty());
    let allow = |resource_type, name, is_prefix, operation| {
        let audience = Audience { cluster, resource_type, principal, host: "*", operation };
        Binding { audience, name, is_prefix, permission: "Allow" }
    };
    let topics =
        on_topics.iter().map(|operation| allow("Topic", prefix.unwrap_or(topic), prefix.is_some(), *operation));
    let groups = on_groups.iter().map(|operation| allow("Group", "*", false, *operation));
    (!has_inner_wildcard(topic)).then(|| topics.chain(groups).collect())
}

fn has_pattern(principal: Principal) -> bool {
    has_inner_wildcard(principal.name.text)
}

/// Aiven reads `*` and `?` anywhere in a name. Only a final `*` is followed here.
fn has_inner_wildcard(name: &str) -> bool {
    name.strip_suffix('*').unwrap_or(name).contains(['*', '?'])
}

fn distinct<'a>(requests: impl Iterator<Item = Request<'a>>) -> Vec<Request<'a>> {
    let mut seen = FxHashSet::default();
    let mut requests = Vec::from_iter(requests.filter(|request| seen.insert(*request)));
    requests.sort_by_key(|it| (it.principal.name.text, it.host, it.resource_type, it.name, it.is_prefix));
    requests
}

fn request_of<'a>(binding: &Binding<'a>) -> Request<'a> {
    let Audience { principal, host, resource_type, .. } = binding.audience;
    Request { principal, host, resource_type, name: binding.name, is_prefix: binding.is_prefix }
}

/// Whether the ACL is on all that the request asks for.
fn covers(binding: &Binding, request: &Request) -> bool {
    let is_every_name = !request.is_prefix && request.name == "*";
    binding.audience.resource_type == request.resource_type
        && match binding.is_prefix {
            false => binding.name == "*" || !request.is_prefix && binding.name == request.name,
            true => !is_every_name && request.name.starts_with(binding.name),
        }
}
