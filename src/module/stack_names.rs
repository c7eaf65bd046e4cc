//! The names that a stack's files declare, and the references to them.
//!
//! They share a folder's table of declarations with its module, but no symbol: neither can refer to the other.

use super::{FileKind, Symbol, Target};
use crate::syntax::{Block, Name, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum StackKind {
    Variable,
    Local,
    Output,
    Component,
    EmbeddedStack,
    Provider,
    Deployment,
    /// Deployment files have local values of their own.
    DeploymentLocal,
    Group,
    Approval,
    Orchestration,
    IdentityToken,
    Store,
    Upstream,
    Published,
}

impl StackKind {
    const OF_COMPONENT_FILES: [Self; 6] =
        [Self::Variable, Self::Local, Self::Output, Self::Component, Self::EmbeddedStack, Self::Provider];
    const OF_DEPLOYMENT_FILES: [Self; 9] = [
        Self::Deployment,
        Self::DeploymentLocal,
        Self::Group,
        Self::Approval,
        Self::Orchestration,
        Self::IdentityToken,
        Self::Store,
        Self::Upstream,
        Self::Published,
    ];

    /// What a file of this kind can declare.
    pub fn all_in(file: FileKind) -> &'static [Self] {
        match file {
            FileKind::Components => &Self::OF_COMPONENT_FILES,
            FileKind::Deployments => &Self::OF_DEPLOYMENT_FILES,
            _ => &[],
        }
    }

    /// The first word of its address, and what users call it.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Variable => ("var", "variable"),
            Self::Local | Self::DeploymentLocal => ("local", "local value"),
            Self::Output => ("output", "output"),
            Self::Component => ("component", "component"),
            Self::EmbeddedStack => ("stack", "stack"),
            Self::Provider => ("provider", "provider configuration"),
            Self::Deployment => ("deployment", "deployment"),
            Self::Group => ("deployment_group", "deployment group"),
            Self::Approval => ("deployment_auto_approve", "approval rule"),
            Self::Orchestration => ("orchestrate", "orchestration rule"),
            Self::IdentityToken => ("identity_token", "identity token"),
            Self::Store => ("store", "store"),
            Self::Upstream => ("upstream_input", "upstream input"),
            Self::Published => ("publish_output", "published output"),
        }
    }

    /// The first word of its address.
    pub fn root(self) -> &'static str {
        self.words().0
    }

    pub fn noun(self) -> &'static str {
        self.words().1
    }

    /// The kind of block that declares it.
    fn keyword(self) -> &'static str {
        match self {
            Self::Variable => "variable",
            _ if self.is_local() => "locals",
            _ => self.root(),
        }
    }

    /// Whether a type stands before its name, as in `provider.aws.main`.
    pub fn has_type(self) -> bool {
        matches!(self, Self::Provider | Self::Store | Self::Orchestration)
    }

    pub fn is_local(self) -> bool {
        matches!(self, Self::Local | Self::DeploymentLocal)
    }

    /// Whether it has a `source`.
    pub fn is_call(self) -> bool {
        matches!(self, Self::Component | Self::EmbeddedStack)
    }

    /// Whether it is evaluated once a deployment is planned, so that the two may name each other.
    pub fn judges_runs(self) -> bool {
        matches!(self, Self::Approval | Self::Orchestration)
    }

    /// Whether an expression in a file of this kind can refer to it.
    pub fn is_readable_in(self, file: FileKind) -> bool {
        Self::all_in(file).contains(&self) && !matches!(self, Self::Output | Self::Published | Self::Orchestration)
    }

    /// What a reference that starts with `root` names in a file of this kind.
    pub fn read_as(root: &str, file: FileKind) -> Option<Self> {
        Self::all_in(file).iter().copied().find(|kind| kind.root() == root && kind.is_readable_in(file))
    }

    /// The symbol of a kind that has no type.
    pub fn named(self, name: Name) -> Symbol {
        Symbol::Stack { kind: self, type_name: None, name }
    }

    /// Reads a symbol from the labels or the steps that `part` gives by position.
    fn symbol(self, part: impl Fn(usize) -> Option<Name>) -> Option<Symbol> {
        match self.has_type() {
            true => Some(Symbol::Stack { kind: self, type_name: Some(part(0)?), name: part(1)? }),
            false => part(0).map(|name| self.named(name)),
        }
    }
}

impl Symbol {
    /// Like [`Self::declared_by`], in a file of any kind.
    pub fn declared_in(file: FileKind, block: &Block) -> Option<Self> {
        if !file.is_of_stack() {
            return Self::declared_by(block);
        }
        let kind = StackKind::all_in(file).iter().find(|kind| block.kind.name == kind.keyword() && !kind.is_local())?;
        kind.symbol(|position| block.label(position).cloned())
    }

    /// What an argument of a `locals` block declares.
    pub fn local_in(file: FileKind, name: Name) -> Self {
        match file {
            FileKind::Components => StackKind::Local.named(name),
            FileKind::Deployments => StackKind::DeploymentLocal.named(name),
            _ => Symbol::Local(name),
        }
    }

    pub fn stack_kind(&self) -> Option<StackKind> {
        if let Symbol::Stack { kind, .. } = self { Some(*kind) } else { None }
    }

    /// Whether it is a variable, of a module or of a stack.
    pub fn is_any_variable(&self) -> bool {
        matches!(self, Symbol::Variable(_) | Symbol::Stack { kind: StackKind::Variable, .. })
    }

    /// Whether it is a local value, of a module or of a stack.
    pub fn is_any_local(&self) -> bool {
        matches!(self, Symbol::Local(_)) || self.stack_kind().is_some_and(StackKind::is_local)
    }

    /// Whether it is an output, of a module or of a stack.
    pub fn is_any_output(&self) -> bool {
        matches!(self, Symbol::Output(_) | Symbol::Stack { kind: StackKind::Output, .. })
    }
}

/// What a reference in a stack's file names, and how many of its steps that takes.
pub(super) fn parse_target(file: FileKind, root: &Name, steps: &[Step]) -> (Target, usize) {
    if let (FileKind::Components, "each" | "terraform") | (FileKind::Deployments, "context") = (file, root.as_str()) {
        return (Target::Context(root.clone()), 0);
    }
    let part = |position: usize| Some(steps.get(position)?.as_attribute()?.name.clone());
    match StackKind::read_as(root, file).and_then(|kind| Some((kind, kind.symbol(part)?))) {
        Some((kind, symbol)) => (Target::Symbol(symbol), 1 + usize::from(kind.has_type())),
        None => (Target::Incomplete(root.clone()), 0),
    }
}
