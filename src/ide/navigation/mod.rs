//! Definitions, references and highlights, across files and modules.

mod definition;
mod occurrence;
mod outputs;
mod scan;
mod scanner;
#[cfg(test)]
mod tests;

pub use definition::definition;
pub use occurrence::{Entity, Occurrence, Role};
pub use scanner::Scanner;

use crate::module::Snapshot;
use crate::syntax::Span;

/// Every place in the snapshot that names what is at the cursor.
pub fn references(snapshot: &Snapshot, cursor: Span) -> Vec<Occurrence> {
    let mut scanner = Scanner::new(snapshot);
    let Some(start) = scanner.at(cursor).into_iter().next() else { return Vec::new() };
    let mut found = scanner.named_like(&start);
    found.retain(|occurrence| occurrence.entity == start.entity);
    found
}

/// The same, in the cursor's own file.
pub fn highlights(snapshot: &Snapshot, cursor: Span) -> Vec<Occurrence> {
    let mut scanner = Scanner::new(snapshot);
    let (Some(start), Some(file)) = (scanner.at(cursor).into_iter().next(), snapshot.file(cursor.file)) else {
        return Vec::new();
    };
    let mut found = scanner.mentions(file, &start.name);
    found.retain(|occurrence| occurrence.entity == start.entity);
    found
}
