//! The arguments and blocks of a type that the probe can set, and configurations made of them.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::schema::{BlockSchema, NestedBlock, Nesting};
use crate::syntax::Name;
use crate::value::{Type, Value};

/// A type with more arguments and blocks than this is recursive. A call that fills its large blocks can take a
/// minute, so those are left empty.
const MOST_MEMBERS: usize = 2000;
/// In a recursive type, a block with more arguments and blocks than this is large.
const MOST_MEMBERS_OF_SMALL_BLOCK: usize = 20;
/// Only this many nodes are probed, the outermost first.
const MOST_NODES: usize = 700;
const MOST_CALLS: usize = 2500;
/// A provider rebuilds a type's whole schema in each call, so a larger one is granted fewer calls.
const WORK_BUDGET: usize = 1_500_000;

pub type NodeId = usize;

/// The nodes that are set, ancestors included, with the value of each attribute.
pub type Draft = BTreeMap<NodeId, Option<Value>>;

/// The nodes of one type. Parents come before their children.
pub struct NodeTree<'a> {
    pub nodes: Vec<Node<'a>>,
    pub call_budget: usize,
    is_recursive: bool,
    by_path: FxHashMap<String, NodeId>,
}

pub struct Node<'a> {
    pub name: &'a Name,
    pub path: String,
    pub parent: Option<NodeId>,
    pub depth: usize,
    /// The node's position among its siblings.
    pub position: usize,
    pub kind: NodeKind<'a>,
}

#[derive(Clone, Copy)]
pub enum NodeKind<'a> {
    Attribute(&'a Type),
    /// A block or a nested attribute.
    Block(&'a NestedBlock),
}

/// What stands in an attribute whose value does not matter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Filler {
    Ordinary,
    /// False, zero or empty, which a validator may take for absent.
    Blank,
}

impl<'a> NodeTree<'a> {
    pub fn new(schema: &'a BlockSchema) -> Self {
        let members = member_count(schema, WORK_BUDGET);
        let call_budget = (WORK_BUDGET / members.max(1)).min(MOST_CALLS);
        let is_recursive = members > MOST_MEMBERS;
        let mut tree = Self { nodes: Vec::new(), call_budget, is_recursive, by_path: FxHashMap::default() };
        tree.add_children(schema, None);
        let mut next = 0;
        while next < tree.nodes.len() && tree.nodes.len() < MOST_NODES {
            if let NodeKind::Block(nested) = tree.nodes[next].kind
                && (!is_recursive || is_small(&nested.block))
            {
                tree.add_children(&nested.block, Some(next));
            }
            next += 1;
        }
        tree
    }

    fn add_children(&mut self, block: &'a BlockSchema, parent: Option<NodeId>) {
        let attributes = block.attributes.iter().filter(|(_, attribute)| !attribute.is_read_only());
        let attributes = attributes.map(|(name, attribute)| {
            (name, attribute.nested.as_ref().map_or(NodeKind::Attribute(&attribute.ty), NodeKind::Block))
        });
        let blocks = block.blocks.iter().map(|(name, nested)| (name, NodeKind::Block(nested)));
        for (position, (name, kind)) in attributes.chain(blocks).enumerate() {
            let above = parent.map(|parent| &self.nodes[parent]);
            let path = above.map_or_else(|| name.to_string(), |above| format!("{}.{name}", above.path));
            let depth = above.map_or(0, |above| above.depth + 1);
            self.by_path.insert(path.clone(), self.nodes.len());
            self.nodes.push(Node { name, path, parent, depth, position, kind });
        }
    }

    /// The first nodes, among which relations are looked for. A recursive type has calls only for the outermost.
    pub fn related_nodes(&self) -> &[Node<'a>] {
        &self.nodes[..self.nodes.partition_point(|node| !self.is_recursive || node.depth == 0)]
    }

    pub fn find<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Option<NodeId> {
        self.by_path.get(&names.into_iter().collect::<Vec<_>>().join(".")).copied()
    }

    /// The node, then the blocks around it.
    pub fn lineage(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    pub fn is_within(&self, node: NodeId, outer: NodeId) -> bool {
        self.lineage(node).any(|ancestor| ancestor == outer)
    }

    pub fn is_attribute(&self, node: NodeId) -> bool {
        matches!(self.nodes[node].kind, NodeKind::Attribute(_))
    }

    pub fn fill(&self, nodes: impl IntoIterator<Item = NodeId>, filler: Filler) -> Draft {
        let value = |node: NodeId| match self.nodes[node].kind {
            NodeKind::Attribute(ty) => Some(filler.value(ty)),
            NodeKind::Block(_) => None,
        };
        nodes.into_iter().map(|node| (node, value(node))).collect()
    }

    pub fn configuration(&self, draft: &Draft) -> Value {
        let mut bodies: FxHashMap<Option<NodeId>, BTreeMap<Name, Value>> = FxHashMap::default();
        for (&id, value) in draft.iter().rev() {
            let node = &self.nodes[id];
            let value = match node.kind {
                NodeKind::Attribute(_) => value.clone(),
                NodeKind::Block(nested) => {
                    Some(nest(nested, Value::object(bodies.remove(&Some(id)).unwrap_or_default())))
                }
            };
            bodies.entry(node.parent).or_default().extend(value.map(|value| (node.name.clone(), value)));
        }
        Value::object(bodies.remove(&None).unwrap_or_default())
    }
}

fn nest(nested: &NestedBlock, body: Value) -> Value {
    match nested.nesting {
        Nesting::Single | Nesting::Group => body,
        Nesting::List | Nesting::Set => Value::tuple(vec![body]),
        Nesting::Map => Value::object([("a".into(), body)].into()),
    }
}

fn is_small(block: &BlockSchema) -> bool {
    member_count(block, MOST_MEMBERS_OF_SMALL_BLOCK + 1) <= MOST_MEMBERS_OF_SMALL_BLOCK
}

/// Counts the arguments and blocks at every depth, up to `limit`.
fn member_count(block: &BlockSchema, limit: usize) -> usize {
    let mut remaining = limit;
    count_members(block, &mut remaining);
    limit - remaining
}

fn count_members(block: &BlockSchema, remaining: &mut usize) {
    *remaining = remaining.saturating_sub(block.attributes.len() + block.blocks.len());
    for nested in block.blocks.values() {
        if *remaining > 0 {
            count_members(&nested.block, remaining);
        }
    }
}

impl Filler {
    fn value(self, ty: &Type) -> Value {
        let is_ordinary = self == Filler::Ordinary;
        match ty {
            Type::Bool => Value::bool(is_ordinary),
            Type::Number => Value::number(i64::from(is_ordinary)),
            Type::String | Type::Any => Value::string(if is_ordinary { "abc" } else { "" }),
            Type::List(element) | Type::Set(element) => {
                Value::tuple(is_ordinary.then(|| self.value(element)).into_iter().collect())
            }
            Type::Map(element) => {
                Value::object(is_ordinary.then(|| ("a".into(), self.value(element))).into_iter().collect())
            }
            Type::Tuple(types) => Value::tuple(types.iter().map(|ty| self.value(ty)).collect()),
            Type::Object(fields) => {
                Value::object(fields.iter().map(|(name, field)| (name.clone(), self.value(&field.ty))).collect())
            }
        }
    }
}
