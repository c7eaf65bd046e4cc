//! Where a request body has each block and argument of azurerm that the scale rules read.

use std::sync::Arc;

use super::node::Node;
use crate::eval::{Argument, BlockValue, Presence};
use crate::rules::azurerm::app::{APP_RULES, CUSTOM_RULE, HTTP_RULE, JOB_RULE, QUEUE_RULE, TCP_RULE};
use crate::schema::BlockSchema;
use crate::syntax::{Attribute, Block, Body, Expr, ExprKind, Ident, Span};
use crate::value::{Type, Value, convert};

/// A kind of block. Its paths start at the object that stands for the block around it.
pub struct Part {
    kind: &'static str,
    path: &'static str,
    container: Container,
    arguments: Arguments,
    parts: &'static [Part],
}

/// Each argument with its path.
type Arguments = &'static [(&'static str, &'static str)];

#[derive(Clone, Copy)]
enum Container {
    Object,
    List,
    /// The elements of a list that have this key.
    ListWith(&'static str),
}

const NAME: (&str, &str) = ("name", "name");

pub const APP: Part = object(
    "resource",
    "",
    &[],
    &[
        SECRETS,
        object("ingress", "properties.configuration.ingress", &[("transport", "transport")], &[]),
        object("dapr", "properties.configuration.dapr", &[], &[]),
        object(
            "template",
            "properties.template",
            &[("min_replicas", "scale.minReplicas"), ("max_replicas", "scale.maxReplicas")],
            &[CONTAINERS, HTTP_RULES, TCP_RULES, QUEUE_RULES, CUSTOM_RULES],
        ),
    ],
);

pub const JOB: Part = object(
    "resource",
    "",
    &[],
    &[
        SECRETS,
        object("template", "properties.template", &[], &[CONTAINERS]),
        object("event_trigger_config", "properties.configuration.eventTriggerConfig", &[], &[JOB_SCALE]),
    ],
);

const SECRETS: Part = list("secret", "properties.configuration.secrets", &[NAME], &[]);
const CONTAINERS: Part = list("container", "containers", &[], &[list("env", "env", &[NAME], &[])]);

const HTTP_RULES: Part = app_rule(
    HTTP_RULE,
    "http",
    &[NAME, ("concurrent_requests", "http.metadata.concurrentRequests")],
    &[authentication("http.auth")],
);
const TCP_RULES: Part = app_rule(
    TCP_RULE,
    "tcp",
    &[NAME, ("concurrent_requests", "tcp.metadata.concurrentConnections")],
    &[authentication("tcp.auth")],
);
const QUEUE_RULES: Part = app_rule(QUEUE_RULE, "azureQueue", &[NAME], &[authentication("azureQueue.auth")]);
const CUSTOM_RULES: Part = app_rule(
    CUSTOM_RULE,
    "custom",
    &[NAME, ("custom_rule_type", "custom.type"), ("metadata", "custom.metadata"), ("identity_id", "custom.identity")],
    &[authentication("custom.auth")],
);

const JOB_SCALE: Part =
    object("scale", "scale", &[("min_executions", "minExecutions"), ("max_executions", "maxExecutions")], &[JOB_RULES]);
const JOB_RULES: Part = list(
    JOB_RULE,
    "rules",
    &[NAME, ("custom_rule_type", "type"), ("metadata", "metadata"), ("identity_id", "identity")],
    &[authentication("auth")],
);

const fn object(kind: &'static str, path: &'static str, arguments: Arguments, parts: &'static [Part]) -> Part {
    Part { kind, path, container: Container::Object, arguments, parts }
}

const fn list(kind: &'static str, path: &'static str, arguments: Arguments, parts: &'static [Part]) -> Part {
    Part { kind, path, container: Container::List, arguments, parts }
}

const fn app_rule(kind: &'static str, key: &'static str, arguments: Arguments, parts: &'static [Part]) -> Part {
    Part { kind, path: "scale.rules", container: Container::ListWith(key), arguments, parts }
}

const fn authentication(path: &'static str) -> Part {
    list("authentication", path, &[("secret_name", "secretRef"), ("trigger_parameter", "triggerParameter")], &[])
}

impl Part {
    pub fn block(&self, node: &Node, schema: Arc<BlockSchema>, presence: Presence) -> BlockValue {
        let arguments = self.arguments.iter().filter_map(|(name, path)| argument(name, node, path, &schema)).collect();
        let nested = |part: &Part| Some(part.blocks(&node.at(part.path), &schema.blocks.get(part.kind)?.block));
        let mut blocks: Vec<BlockValue> = self.parts.iter().filter_map(nested).flatten().collect();
        // The rules of all kinds share one list, and go back into its order.
        blocks.sort_by_key(|block| APP_RULES.contains(&block.kind.as_str()).then(|| block.header()));
        BlockValue { arguments, blocks, presence, ..self.empty(node.key, schema) }
    }

    fn blocks(&self, node: &Node, schema: &Arc<BlockSchema>) -> Vec<BlockValue> {
        let elements = match self.container {
            Container::List | Container::ListWith(_) => node.elements(),
            Container::Object => None,
        };
        let block = |element: &Node| {
            let own = if let Container::ListWith(key) = self.container { element.at(key) } else { element.clone() };
            match own.value.fields() {
                _ if own.value.is_null() => None,
                Some(_) => Some(self.block(&element.reported_at(own.key), schema.clone(), Presence::Certain)),
                // What is not known may be there, and may hold anything.
                None => Some(BlockValue {
                    presence: Presence::Possible,
                    damaged: true,
                    ..self.empty(own.key, schema.clone())
                }),
            }
        };
        elements.unwrap_or_else(|| vec![node.clone()]).iter().filter_map(block).collect()
    }

    /// Its text is only the key, so that nothing can be inserted into it.
    fn empty(&self, key: Span, schema: Arc<BlockSchema>) -> BlockValue {
        let body = Body { span: Span::at(key.file, key.start), ..Body::default() };
        let syntax = Block { kind: Ident { name: self.kind.into(), span: key }, labels: Vec::new(), body, span: key };
        BlockValue {
            kind: self.kind.into(),
            syntax: Arc::new(syntax),
            presence: Presence::Certain,
            schema: Some(schema),
            arguments: Vec::new(),
            blocks: Vec::new(),
            damaged: false,
            open_collection: None,
        }
    }
}

fn argument(name: &str, owner: &Node, path: &'static str, schema: &BlockSchema) -> Option<Argument> {
    let node = owner.at(path);
    let value = match name {
        // Only azurerm requires it.
        "metadata" if node.value.is_null() => Value::object(Default::default()),
        _ if node.value.is_null() => return None,
        // A further port may carry TCP whatever the transport is.
        "transport" if !owner.at("additionalPortMappings").value.is_null() => Value::opaque(Type::String),
        "transport" if let Some(text) = node.value.as_str() => {
            Value::string(text.to_lowercase()).with_marks(node.value.marks)
        }
        _ => node.value.clone(),
    };
    let value = convert(&value, &schema.attributes.get(name)?.ty).unwrap_or_else(|_| Value::opaque(Type::Any));
    let written = match node.is_written {
        true => node.nearest.clone(),
        false => Expr { kind: ExprKind::Unparsed(Vec::new()), span: node.key },
    };
    let syntax = Attribute {
        name: Ident { name: name.into(), span: node.key },
        span: node.key.to(written.span),
        value: written,
    };
    Some(Argument { syntax: Arc::new(syntax), value })
}
