//! Refactorings. Each leaves the plan as it is, or says why it cannot.
//!
//! Editors ask at every move of the cursor, so an [`Offer`] looks only at the text near it. Searching and evaluating
//! wait for [`Offer::work_out`], which needs a snapshot with the module's callers.

mod add_inputs;
mod calls;
mod draft;
mod extract_local;
mod extract_module;
mod extract_variable;
mod failure;
mod for_each;
mod inline_local;
mod layout;
mod located;
mod naming;
mod part;
mod pass_output;
mod pass_variable;
mod runs;
#[cfg(test)]
mod tests;
mod text;

use std::path::PathBuf;

use super::place::Place;
use super::rename::{Refusable, RefusedEdit, Surroundings, location};
use crate::module::{Declaration, LinkedModule, Module, Reference, Snapshot, SourceFile};
use crate::syntax::{Span, TextEdit};
use draft::Draft;

type Work<'a> = Box<dyn FnOnce(&mut Draft<'a, '_>) -> Refusable + 'a>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Extract,
    /// An extraction that creates files.
    ExtractToFiles,
    Inline,
    Rewrite,
}

pub struct Offer<'a> {
    /// No two offers for one selection have the same title.
    pub title: String,
    pub kind: Kind,
    selection: Selection<'a>,
    work: Refusable<Work<'a>>,
}

pub struct Change {
    pub edits: Vec<TextEdit>,
    pub new_files: Vec<(PathBuf, String)>,
}

/// The refactorings that fit a selection. Nearly any cursor is in something that could be extracted, so without a
/// selection that is offered only if the user `has_asked`.
pub fn offers(snapshot: &Snapshot, span: Span, has_asked: bool) -> Vec<Offer<'_>> {
    let Some(selection) = Selection::of(snapshot, span) else { return Vec::new() };
    let mut offers = Vec::new();
    if has_asked || selection.span.start < selection.span.end {
        offers.extend(extract_local::offer(selection));
        offers.extend(extract_variable::offer(selection));
        offers.extend(extract_module::offer(selection));
    }
    offers.extend(inline_local::offer(selection));
    offers.extend(for_each::offer(selection));
    offers.extend(add_inputs::offers(selection));
    offers.extend(pass_variable::offers(selection));
    offers.extend(pass_output::offers(selection));
    offers
}

impl Offer<'_> {
    /// A reason that shows without working the change out.
    pub fn refusal(&self) -> Option<&RefusedEdit> {
        self.work.as_ref().err()
    }

    pub fn work_out(self, surroundings: &dyn Surroundings) -> Refusable<Change> {
        let mut draft = Draft::new(self.selection, surroundings);
        let work = self.work?;
        work(&mut draft)?;
        draft.finish()
    }
}

/// Text in a configuration file of the user's own, without the blanks at its ends.
#[derive(Clone, Copy)]
struct Selection<'a> {
    snapshot: &'a Snapshot,
    linked: &'a LinkedModule,
    file: &'a SourceFile,
    span: Span,
}

impl<'a> Selection<'a> {
    fn of(snapshot: &'a Snapshot, span: Span) -> Option<Self> {
        let linked = snapshot.module_of(span.file).filter(|linked| !linked.installed)?;
        let file = linked.module.file(span.file).filter(|file| file.kind.is_configuration() && !file.is_json())?;
        let text = file.tree.text.get(span.range())?;
        let start = span.start + text.find(|character: char| !character.is_whitespace()).unwrap_or(0) as u32;
        Some(Self { snapshot, linked, file, span: Span::new(span.file, start, start + text.trim().len() as u32) })
    }

    fn module(&self) -> &'a Module {
        &self.linked.module
    }

    /// The declaration in whose block's header the selection lies.
    fn declaration_at_header(&self) -> Option<&'a Declaration> {
        let block = self.module().items_around(self.span).next()?.as_block()?;
        self.module().declaration_around(block.header()).filter(|_| block.header().contains(self.span))
    }

    /// The references in the innermost item around the selection.
    fn references_nearby(&self) -> &'a [Reference] {
        let module = self.module();
        module.items_around(self.span).last().map(|item| module.references_in(item.span())).unwrap_or_default()
    }

    /// The reference that the selection lies in.
    fn reference(&self) -> Option<&'a Reference> {
        self.references_nearby().iter().find(|reference| reference.span.contains(self.span))
    }

    /// `checked` is the outcome of the checks that cost next to nothing.
    fn offer(
        self,
        kind: Kind,
        title: impl Into<String>,
        checked: Refusable,
        work: impl FnOnce(&mut Draft<'a, '_>) -> Refusable + 'a,
    ) -> Offer<'a> {
        let work = self.check_module().and(checked).map(|()| Box::new(work) as Work<'a>);
        Offer { title: title.into(), kind, selection: self, work }
    }

    fn check_module(&self) -> Refusable {
        let module = self.module();
        if module.has_syntax_errors()
            && let Some(error) = module.configuration_files().find_map(|file| file.tree.errors.first())
        {
            return refuse(format!("the module has a syntax error at {}", self.location(error.span)));
        }
        if module.has_unknown_files {
            return refuse("a generator adds files to the module, and their names are not known");
        }
        Ok(())
    }

    fn check_admits_moves(&self) -> Refusable {
        match Place::of_file(self.snapshot, self.span.file).is_none_or(|top| top.may_use(top.since_of("moved"))) {
            true => Ok(()),
            false => refuse("the releases of Terraform that may run this module have no `moved` block"),
        }
    }

    fn location(&self, span: Span) -> String {
        location(self.snapshot, self.span.file, span)
    }
}

fn refuse<T>(reason: impl Into<String>) -> Refusable<T> {
    Err(RefusedEdit(reason.into()))
}
