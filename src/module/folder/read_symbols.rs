//! Which names the files of a folder refer to.

use rustc_hash::FxHashSet;

use super::Module;
use crate::module::{Declaration, Symbol};

#[derive(Debug)]
pub(super) struct ReadSymbols {
    /// For each declaration.
    is_read: Vec<bool>,
    /// A test, or a file that several modules hold, may name what another folder declares.
    undeclared: FxHashSet<Symbol>,
}

impl Module {
    /// Whether any file of the folder refers to `symbol`. A variable's own validation does not count.
    pub fn reads(&self, symbol: &Symbol) -> bool {
        match self.declaration(symbol) {
            Some(declaration) => self.is_read(declaration),
            None => self.read_symbols().undeclared.contains(symbol),
        }
    }

    /// Like [`Self::reads`], for one of the module's own declarations.
    pub fn is_read(&self, declaration: &Declaration) -> bool {
        self.read_symbols().is_read[declaration.id.0]
    }

    fn read_symbols(&self) -> &ReadSymbols {
        self.read.get_or_init(|| {
            let (mut is_read, mut undeclared) = (vec![false; self.declarations.len()], FxHashSet::default());
            for reference in self.files.iter().flat_map(|file| file.references()) {
                let Some(symbol) = reference.symbol() else { continue };
                match self.declaration(symbol) {
                    Some(own) => is_read[own.id.0] |= !own.item.span().contains(reference.span),
                    None => _ = undeclared.insert(symbol.clone()),
                }
            }
            ReadSymbols { is_read, undeclared }
        })
    }
}
