//! What the targets in `tests/fuzz/` call. Each function panics on an input that shows a fault.
//!
//! A target that covers several parsers gives every input to all of them.

mod configuration;
mod data_files;
mod languages;
mod published;
#[cfg(test)]
mod tests;
mod workspace;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::{panic, thread};

pub use configuration::{cutter, evaluator, formatter, lexer};
pub use data_files::data_files;
pub use languages::{languages, packs, terragrunt};
pub use published::published;
pub use workspace::workspace;

use crate::eval::Secrets;
use crate::ide::{completion, hover};
use crate::module::{InMemory, SourceFile};
use crate::rules::{Checker, Diagnostic, Registry};
use crate::syntax::Span;
use crate::workspace::Landmark;

fn on_analysis_stack(work: impl FnOnce() + Send) {
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(crate::workspace::STACK_BYTES).spawn_scoped(scope, work);
        worker.expect("a thread starts").join().unwrap_or_else(|fault| panic::resume_unwind(fault));
    });
}

/// Checks every folder, and asserts that each finding can be shown and written into a baseline.
fn check_all(files: &InMemory, registry: &Arc<Registry>) {
    let (cancelled, registries) = (AtomicBool::new(false), |_: &std::path::Path| registry.clone());
    let checker = Checker::new(&files.snapshot, &registries, &cancelled);
    let secrets = Secrets::new(&files.snapshot);
    for finding in files.snapshot.all().iter().flat_map(|linked| checker.check(linked)) {
        assert_finding_is_in_files(files, &finding);
        let file = file_of(files, finding.span);
        let whole = 0..file.tree.text.len();
        assert_eq!(secrets.excerpt(file, whole.clone(), finding.span).len(), whole.len(), "{finding:?}");
        Landmark::public(file, finding.span, &secrets);
    }
}

/// Asks for hover and completion at one place in a file.
fn ask_editor_help(files: &InMemory, file: &SourceFile) {
    let cursor = Span::at(file.id(), some_offset(&file.tree.text));
    if let Some(hover) = hover::hover(&files.snapshot, cursor) {
        assert_is_in_file(files, hover.span);
    }
    if let Some(completions) = completion::completions(&files.snapshot, cursor) {
        assert_is_in_file(files, completions.span);
    }
}

/// The text itself picks the offset, so that any file is a seed.
fn some_offset(text: &str) -> u32 {
    text.floor_char_boundary(crc32fast::hash(text.as_bytes()) as usize % (text.len() + 1)) as u32
}

fn assert_finding_is_in_files(files: &InMemory, finding: &Diagnostic) {
    let related = finding.related.iter().map(|(span, _)| *span);
    let edited = finding.fixes.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span);
    for span in related.chain(edited).chain([finding.span]) {
        assert!(file_of(files, span).tree.text.get(span.range()).is_some(), "{finding:?}");
    }
}

#[track_caller]
fn assert_is_in_file(files: &InMemory, span: Span) {
    assert!(file_of(files, span).tree.text.get(span.range()).is_some(), "{span:?}");
}

fn file_of(files: &InMemory, span: Span) -> &SourceFile {
    &files.files[span.file.0 as usize]
}
