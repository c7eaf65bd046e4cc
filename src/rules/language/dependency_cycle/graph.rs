//! What waits for what within one module. A called module shows only through its inputs and outputs.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::module::{
    Declaration, DeclarationId, InstanceKey, LinkedModule, ModuleId, ProviderName, Reference, Snapshot, StackKind,
    Symbol,
};
use crate::schema::{TypeKind, Usage};
use crate::syntax::{Item, Name, Span};

/// Something that Terraform works out in one step.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Node {
    /// A declaration. For a call, that is the end of everything in it.
    Whole(DeclarationId),
    /// Which instances a call has. Everything in it waits for this.
    Expansion(DeclarationId),
    Input(DeclarationId, Name),
    Output(DeclarationId, Name),
    /// A provider configuration that the module gets from its caller.
    Handed(ProviderName),
}

/// What a node waits for, with the reference that says so if there is one.
pub(super) type Edge = (Option<Span>, Node);

/// What a part of a module waits for, of all that its caller supplies.
#[derive(Default)]
struct Needs {
    variables: Vec<Name>,
    providers: Vec<ProviderName>,
}

/// One output of a called module, or with `None`, the module as a whole.
type ChildPart = (ModuleId, Option<Name>);

/// Remembers the needs of each called module, since many calls may share one.
#[derive(Default)]
pub(super) struct Children(RefCell<FxHashMap<ChildPart, Rc<Needs>>>);

#[derive(Clone, Copy)]
pub(super) struct Graph<'a> {
    pub snapshot: &'a Snapshot,
    pub linked: &'a LinkedModule,
    pub detail: Detail<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Detail<'a> {
    /// An output waits for all that its call is given, and for each of the `providers`. That is quick, and misses no cycle.
    Rough {
        providers: &'a [DeclarationId],
    },
    Exact(&'a Children),
}

impl<'a> Graph<'a> {
    pub fn declaration(&self, id: DeclarationId) -> &'a Declaration {
        &self.linked.module.declarations[id.0]
    }

    pub fn edges(&self, node: &Node) -> Vec<Edge> {
        match node {
            Node::Whole(id) => self.edges_of_declaration(self.declaration(*id)),
            Node::Expansion(id) => {
                let deciding = ["count", "for_each", "depends_on", "lifecycle"];
                let parts = self.declaration(*id).parts().filter(|part| deciding.contains(&part.name().name.as_str()));
                parts.flat_map(|part| self.edges_in(part.span(), |_| false)).collect()
            }
            Node::Input(id, name) => {
                let argument = self.declaration(*id).argument(name);
                argument.into_iter().flat_map(|argument| self.edges_in(argument.span, |_| false)).collect()
            }
            Node::Output(id, _) if matches!(self.detail, Detail::Rough { .. }) => vec![(None, Node::Whole(*id))],
            Node::Output(id, name) => self.edges_into_call(self.declaration(*id), Some(name)),
            Node::Handed(_) => Vec::new(),
        }
    }

    fn edges_of_declaration(&self, declaration: &'a Declaration) -> Vec<Edge> {
        let own = &declaration.symbol;
        if matches!(own, Symbol::Call(_)) {
            return self.edges_into_call(declaration, None);
        }
        // In a stack, a rule about runs and the deployment that it judges may name each other.
        if own.stack_kind().is_some_and(StackKind::judges_runs) {
            return Vec::new();
        }
        let mut edges = Vec::new();
        for part in declaration.parts() {
            // These may name their own declaration, and so may the actions that it triggers.
            let may_name_own = match part {
                Item::Block(block) => {
                    ["provisioner", "connection", "lifecycle", "validation"].contains(&block.kind.name.as_str())
                }
                Item::Attribute(argument) => argument.name.name == "depends_on" && declaration.block().is_some(),
            };
            // A reference in a variable's default is a fault of its own.
            if own.is_any_variable() && !may_name_own {
                continue;
            }
            edges.extend(self.edges_in(part.span(), |symbol| {
                may_name_own && (symbol == own || matches!(symbol, Symbol::Resource { kind: TypeKind::Action, .. }))
            }));
        }
        if matches!(own, Symbol::Resource { .. }) {
            edges.extend(declaration.provider().map(|name| (None, self.provider(name))));
        }
        edges
    }

    fn edges_in(&self, span: Span, is_exempt: impl Fn(&Symbol) -> bool) -> impl Iterator<Item = Edge> {
        let references = self.linked.module.references_in(span).iter();
        let followed = references.filter(|it| matches!(it.usage, Usage::Value | Usage::References) && !it.salvaged);
        followed.filter_map(move |reference| {
            let read = self.linked.module.declaration(reference.symbol().filter(|symbol| !is_exempt(symbol))?)?;
            Some((Some(reference.span), node_read_by(reference, read)))
        })
    }

    fn provider(&self, name: ProviderName) -> Node {
        match self.linked.module.configuration_of(&name) {
            Some(configuration) => Node::Whole(configuration.id),
            None => Node::Handed(name),
        }
    }

    /// What one output of the call waits for. With no `output`, what the whole call waits for.
    fn edges_into_call(&self, call: &'a Declaration, output: Option<&Name>) -> Vec<Edge> {
        let arguments = call.block().into_iter().flat_map(|block| block.body.attributes());
        let all_inputs = arguments.map(|argument| Node::Input(call.id, argument.name.name.clone()));
        let mut nodes = vec![Node::Expansion(call.id)];
        match (self.detail, self.snapshot.child(self.linked, call.symbol.name())) {
            (Detail::Rough { providers }, _) => {
                nodes.extend(all_inputs.chain(providers.iter().copied().map(Node::Whole)))
            }
            (Detail::Exact(_), None) => nodes.extend(all_inputs.filter(|_| output.is_none())),
            (Detail::Exact(children), Some(child)) => {
                let needs = children.needs(Graph { linked: child, ..*self }, output);
                match output {
                    Some(_) => nodes.extend(needs.variables.iter().map(|name| Node::Input(call.id, name.clone()))),
                    None => nodes.extend(all_inputs),
                }
                let handed = needs.providers.iter().filter_map(|name| self.linked.handed_over(call, child, name)?);
                nodes.extend(handed.map(|name| self.provider(name)));
            }
        }
        nodes.into_iter().map(|node| (None, node)).collect()
    }
}

/// Terraform tells which output a reference reads only past a literal key. Any other waits for all of the call.
fn node_read_by(reference: &Reference, read: &Declaration) -> Node {
    match (&read.symbol, &reference.member) {
        (Symbol::Call(_), Some(output)) if reference.key != Some(InstanceKey::Computed) => {
            Node::Output(read.id, output.name.clone())
        }
        _ => Node::Whole(read.id),
    }
}

impl Children {
    fn needs(&self, child: Graph, output: Option<&Name>) -> Rc<Needs> {
        let key = (child.linked.id, output.cloned());
        if let Some(known) = self.0.borrow().get(&key) {
            return known.clone();
        }
        let module = &child.linked.module;
        let starts = match output {
            Some(name) => Vec::from_iter(module.declaration(&Symbol::Output(name.clone()))),
            None => module.declarations.iter().collect(),
        };
        let mut pending = Vec::from_iter(starts.into_iter().map(|start| Node::Whole(start.id)));
        let (mut visited, mut needs) = (FxHashSet::from_iter(pending.iter().cloned()), Needs::default());
        while let Some(node) = pending.pop() {
            pending.extend(
                child.edges(&node).into_iter().map(|(_, next)| next).filter(|next| visited.insert(next.clone())),
            );
            match node {
                Node::Whole(id) if let Symbol::Variable(name) = &child.declaration(id).symbol => {
                    needs.variables.push(name.clone());
                }
                Node::Handed(name) => needs.providers.push(name),
                _ => {}
            }
        }
        self.0.borrow_mut().entry(key).or_insert(Rc::new(needs)).clone()
    }
}
