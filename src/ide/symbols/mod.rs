//! The outline of a file, and the search for declarations by name. Neither shows a value.

mod outline;
mod search;

pub use outline::{OutlineEntry, outline};
pub use search::SymbolSearch;

use crate::module::{StackKind, Symbol};
use crate::schema::TypeKind;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SymbolKind {
    Variable,
    Local,
    Output,
    Resource,
    DataSource,
    Module,
    Provider,
    Block,
    Argument,
    Key,
}

impl SymbolKind {
    pub fn of(symbol: &Symbol) -> Self {
        match symbol {
            Symbol::Variable(_) => Self::Variable,
            Symbol::Local(_) => Self::Local,
            Symbol::Output(_) => Self::Output,
            Symbol::Resource { kind: TypeKind::Data, .. } => Self::DataSource,
            Symbol::Resource { .. } => Self::Resource,
            Symbol::Call(_) => Self::Module,
            Symbol::Provider { .. } => Self::Provider,
            Symbol::Stack { kind, .. } => match kind {
                StackKind::Variable => Self::Variable,
                StackKind::Local | StackKind::DeploymentLocal => Self::Local,
                StackKind::Output | StackKind::Published => Self::Output,
                StackKind::Component | StackKind::EmbeddedStack => Self::Module,
                StackKind::Provider => Self::Provider,
                _ => Self::Block,
            },
            Symbol::Check(_) => Self::Block,
        }
    }
}
