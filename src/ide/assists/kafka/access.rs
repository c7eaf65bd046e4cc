//! Who may do what to a topic, and what a principal may do.

use rustc_hash::FxHashSet;

use super::noun_of;
use crate::eval::{Evaluator, Inputs};
use crate::ide::assists::Enclosing;
use crate::ide::assists::phrases::{joined, value_phrase};
use crate::module::{LinkedModule, Snapshot};
use crate::rules::kafka::{AIVEN_GRANT, Access, Dialect, Principal, Request, Term};
use crate::rules::view::{Given, View};
use crate::rules::with_instances;
use crate::value::{Supplier, Value};

const MAX_ROOTS: usize = 3;
const MAX_SUBJECTS: usize = 3;
const MAX_ROWS: usize = 20;

/// What the argument under the cursor names.
#[derive(Clone, Copy)]
pub enum AccessOf {
    Topic,
    Principal,
}

struct AccessQuery<'q, 'f, 'a> {
    enclosing: &'q Enclosing<'f, 'a>,
    dialect: Dialect,
    argument: &'q str,
    subject: AccessOf,
}

/// A list for each of the first few values that the resource's instances have for `argument`.
/// In a called module, these are the instances that each root makes.
pub fn describe(enclosing: &Enclosing, dialect: Dialect, argument: &str, subject: AccessOf) -> Option<String> {
    let (own, query) = (enclosing.evaluator, AccessQuery { enclosing, dialect, argument, subject });
    let roots = roots_above(own.snapshot, own.linked);
    let mut answers = Vec::new();
    for root in roots.iter().take(MAX_ROOTS) {
        let inputs = if matches!(own.inputs, Inputs::Opaque) { Inputs::Opaque } else { Inputs::Defaults };
        let scope = format!("the root module `{}`", root.module.directory.file_name().unwrap_or_default().display());
        answers.extend(query.answer(&Evaluator::new(own.snapshot, root, inputs), &scope));
    }
    if answers.is_empty() {
        return query.answer(own, "this module");
    }
    if roots.len() > MAX_ROOTS {
        answers.push(format!("This leaves out {} of the {} root modules.", roots.len() - MAX_ROOTS, roots.len()));
    }
    Some(answers.join("\n\n"))
}

/// The outermost of the module's callers that the snapshot has.
fn roots_above<'a>(snapshot: &'a Snapshot, module: &LinkedModule) -> Vec<&'a LinkedModule> {
    let (mut roots, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending = Vec::from_iter(snapshot.callers_of(module).map(|(caller, _)| caller.id));
    while let Some(caller) = pending.pop().map(|id| snapshot.get(id)) {
        if !seen.insert(&caller.module.directory) {
            continue;
        }
        let outer = Vec::from_iter(snapshot.callers_of(caller).map(|(outer, _)| outer.id));
        if outer.is_empty() {
            roots.push(caller);
        }
        pending.extend(outer);
    }
    roots.sort_by_key(|root| &root.module.directory);
    roots
}

impl AccessQuery<'_, '_, '_> {
    fn answer(&self, root: &Evaluator, scope: &str) -> Option<String> {
        let (asked, dialect) = (self.enclosing.view(), self.dialect);
        let is_asked = |view: &View| {
            view.resource.symbol == asked.resource.symbol && view.module.directory == asked.module.directory
        };
        with_instances(root, &[dialect.acl(), dialect.topic(), AIVEN_GRANT], |instances, has_gaps| {
            let (mut paragraphs, mut seen, mut is_partial) = (Vec::new(), FxHashSet::default(), has_gaps);
            for view in instances.of(dialect.acl()).chain(instances.of(dialect.topic())).filter(is_asked) {
                if paragraphs.len() == MAX_SUBJECTS {
                    break;
                }
                if let Some(given) = view.given(self.argument)
                    && !given.is_sensitive()
                    && Term::of(given.value()).is_some_and(|term| seen.insert(term))
                    && let Some(access) = Access::around(view, dialect, instances)
                {
                    paragraphs.extend(self.list(root, scope, &access, given));
                    is_partial |= access.leaves_some_out;
                }
            }
            if paragraphs.is_empty() {
                return None;
            }
            if is_partial {
                paragraphs.push("This leaves out ACLs that are not known or are sensitive.".to_owned());
            }
            if dialect == Dialect::Confluent {
                paragraphs.push("Role bindings may grant more.".to_owned());
            }
            Some(paragraphs.join("\n\n"))
        })
    }

    fn list<'v>(&self, root: &Evaluator, scope: &str, access: &Access<'v>, given: Given<'v>) -> Option<String> {
        let (requests, title) = match self.subject {
            AccessOf::Topic => {
                let name = given.text()?.text;
                (access.requests_for_topic(name), format!("Who may use the topic {}", quoted(name)))
            }
            AccessOf::Principal => {
                let principal = Principal::of(given.value())?;
                (access.requests_by(principal), format!("What {} may do", named(root, principal)))
            }
        };
        let mut lines = vec![format!("{title}, by the ACLs of {scope} and of those that it calls:\n")];
        for request in requests.iter().take(MAX_ROWS) {
            let label = match self.subject {
                AccessOf::Topic if request.principal == Principal::EVERYONE => "Everyone".to_owned(),
                AccessOf::Topic => named(root, request.principal),
                AccessOf::Principal => resources(request),
            };
            let from = if request.host == "*" { String::new() } else { format!(", from {}", quoted(request.host)) };
            let operations = joined(access.operations(request).into_iter().map(String::from).collect(), ", ", ", ");
            lines.push(format!("- {label}{from}: {}", if operations.is_empty() { "nothing" } else { &operations }));
        }
        if requests.len() > MAX_ROWS {
            lines.push(format!("- And {} more", requests.len() - MAX_ROWS));
        }
        (!requests.is_empty()).then(|| lines.join("\n"))
    }
}

/// A principal as it would be written in the root module.
fn named(root: &Evaluator, principal: Principal) -> String {
    let known = format!("{}{}", if principal.is_user { "User:" } else { "" }, principal.name.text);
    let Some((supplier, path)) = principal.name.rest else { return quoted(&known) };
    match address_of(root, supplier) {
        Some(address) if known.is_empty() => format!("`{address}{path}`"),
        Some(address) => format!("`\"{}${{{address}{path}}}\"`", known.escape_debug()),
        None => "a principal that is not known".to_owned(),
    }
}

fn address_of(root: &Evaluator, supplier: &Supplier) -> Option<String> {
    let (id, key) = match supplier {
        Supplier::Variable(name) => return Some(format!("var.{name}")),
        Supplier::Instance(id) => (id, ""),
        Supplier::OneOf(id, key) => (id, key.as_str()),
        _ => return None,
    };
    let evaluator = root.descendant(id.module_instance)?;
    let resource = evaluator.resource(evaluator.module().declarations.get(id.declaration)?)?;
    let address = resource.address_of(resource.instances.get(id.index)?);
    Some(format!("{}{address}{key}", evaluator.module_instance.prefix()))
}

fn resources(request: &Request) -> String {
    let Request { resource_type, name, is_prefix, .. } = *request;
    let noun = noun_of(resource_type);
    match (resource_type, is_prefix, name) {
        ("Cluster", ..) => "The cluster".to_owned(),
        (_, true, _) => format!("Every {noun} whose name starts with {}", quoted(name)),
        (_, false, "*") => format!("Every {noun}"),
        _ => format!("The {noun} {}", quoted(name)),
    }
}

fn quoted(text: &str) -> String {
    value_phrase(&Value::string(text)).unwrap_or_default()
}
