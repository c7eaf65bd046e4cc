//! The names that a module can declare.

use std::fmt;

use super::StackKind;
use crate::schema::TypeKind;
use crate::syntax::{Block, Name};

/// A declared name. It displays as it is written in a reference.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Symbol {
    Variable(Name),
    Local(Name),
    Output(Name),
    Resource {
        kind: TypeKind,
        type_name: Name,
        name: Name,
    },
    Call(Name),
    Provider {
        name: Name,
        alias: Option<Name>,
    },
    Check(Name),
    /// Anything that a stack's files declare.
    Stack {
        kind: StackKind,
        type_name: Option<Name>,
        name: Name,
    },
}

impl Symbol {
    /// What a top-level block declares. A `locals` block declares through its attributes instead.
    pub fn declared_by(block: &Block) -> Option<Self> {
        let first = block.label(0)?.clone();
        Some(match block.kind.name.as_str() {
            "variable" => Symbol::Variable(first),
            "output" => Symbol::Output(first),
            "module" => Symbol::Call(first),
            "check" => Symbol::Check(first),
            "provider" => {
                let alias = block.body.attribute("alias").and_then(|alias| alias.value.as_str()).cloned();
                Symbol::Provider { name: first, alias }
            }
            keyword => {
                Symbol::Resource { kind: Self::type_kind(keyword)?, type_name: first, name: block.label(1)?.clone() }
            }
        })
    }

    /// The kind of provider type that a block keyword declares.
    pub fn type_kind(keyword: &str) -> Option<TypeKind> {
        match keyword {
            "resource" => Some(TypeKind::Resource),
            "data" => Some(TypeKind::Data),
            "ephemeral" => Some(TypeKind::Ephemeral),
            "action" => Some(TypeKind::Action),
            "list" => Some(TypeKind::List),
            _ => None,
        }
    }

    /// Whether this is a managed resource of the given type.
    pub fn is_managed(&self, managed_type: &str) -> bool {
        matches!(self, Symbol::Resource { kind: TypeKind::Resource, type_name, .. } if type_name == managed_type)
    }

    /// Whether a reference sees the attributes that its type's schema lists. That of a list is of its `config`.
    pub fn has_attributes_of_its_type(&self) -> bool {
        matches!(self, Symbol::Resource { kind, .. } if *kind != TypeKind::List)
    }

    /// The last part of its address.
    pub fn name(&self) -> &Name {
        match self {
            Symbol::Provider { name, alias } => alias.as_ref().unwrap_or(name),
            Symbol::Variable(name)
            | Symbol::Local(name)
            | Symbol::Output(name)
            | Symbol::Resource { name, .. }
            | Symbol::Call(name)
            | Symbol::Check(name)
            | Symbol::Stack { name, .. } => name,
        }
    }

    /// The same kind of thing, with another [`Self::name`].
    pub fn with_name(&self, new_name: &str) -> Self {
        let mut renamed = self.clone();
        match &mut renamed {
            Symbol::Provider { alias, .. } => *alias = Some(new_name.into()),
            Symbol::Variable(name)
            | Symbol::Local(name)
            | Symbol::Output(name)
            | Symbol::Resource { name, .. }
            | Symbol::Call(name)
            | Symbol::Check(name)
            | Symbol::Stack { name, .. } => *name = new_name.into(),
        }
        renamed
    }

    /// The position of its name among its block's labels.
    pub fn name_label(&self) -> usize {
        usize::from(matches!(self, Symbol::Resource { .. } | Symbol::Stack { type_name: Some(_), .. }))
    }

    /// What users call this kind of thing.
    pub fn noun(&self) -> &'static str {
        match self {
            Symbol::Variable(_) => "variable",
            Symbol::Local(_) => "local value",
            Symbol::Output(_) => "output",
            Symbol::Resource { kind: TypeKind::Resource, .. } => "resource",
            Symbol::Resource { kind: TypeKind::Data, .. } => "data source",
            Symbol::Resource { kind: TypeKind::Ephemeral, .. } => "ephemeral resource",
            Symbol::Resource { kind: TypeKind::Action, .. } => "action",
            Symbol::Resource { kind: TypeKind::List, .. } => "list resource",
            Symbol::Call(_) => "module call",
            Symbol::Provider { .. } => "provider configuration",
            Symbol::Check(_) => "check",
            Symbol::Stack { kind, .. } => kind.noun(),
        }
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Symbol::Variable(name) => write!(formatter, "var.{name}"),
            Symbol::Local(name) => write!(formatter, "local.{name}"),
            Symbol::Output(name) => write!(formatter, "output.{name}"),
            Symbol::Call(name) => write!(formatter, "module.{name}"),
            Symbol::Check(name) => write!(formatter, "check.{name}"),
            Symbol::Stack { kind, type_name: None, name } => write!(formatter, "{}.{name}", kind.root()),
            Symbol::Stack { kind, type_name: Some(of), name } => write!(formatter, "{}.{of}.{name}", kind.root()),
            Symbol::Provider { name, alias: None } => write!(formatter, "{name}"),
            Symbol::Provider { name, alias: Some(alias) } => write!(formatter, "{name}.{alias}"),
            Symbol::Resource { kind, type_name, name } => {
                let prefix = match kind {
                    TypeKind::Resource => "",
                    TypeKind::Data => "data.",
                    TypeKind::Ephemeral => "ephemeral.",
                    TypeKind::Action => "action.",
                    TypeKind::List => "list.",
                };
                write!(formatter, "{prefix}{type_name}.{name}")
            }
        }
    }
}
