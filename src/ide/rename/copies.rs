//! Edits a file once although several modules hold it, and refuses if they would edit it differently.

use rustc_hash::FxHashMap;

use super::subject::Subject;
use super::{Refusable, alignment};
use crate::module::{RealFile, SourceFile};
use crate::syntax::{FileId, TextEdit};

impl Subject<'_> {
    /// Makes one list of edits for each real file, and keeps a formatted file formatted.
    pub fn finish(&self, mut edits: Vec<TextEdit>) -> Refusable<Vec<TextEdit>> {
        edits.sort_by_key(|edit| edit.span);
        edits.dedup();
        let by_file: FxHashMap<FileId, &[TextEdit]> = edits
            .chunk_by(|left, right| left.span.file == right.span.file)
            .map(|all| (all[0].span.file, all))
            .collect();
        let mut by_real_file: FxHashMap<&RealFile, Vec<&SourceFile>> = FxHashMap::default();
        for file in self.snapshot.files() {
            if by_file.contains_key(&file.id()) || self.is_in_a_module(file) && !file.is_generated {
                by_real_file.entry(&file.real).or_default().push(file);
            }
        }
        let mut finished = Vec::new();
        for (&id, &edits) in &by_file {
            let Some(file) = self.snapshot.file(id) else { continue };
            let copies = &by_real_file[&file.real];
            // The cursor's own path is preferred, since the editor surely has that one open.
            let edited_copies = copies.iter().filter(|copy| by_file.contains_key(&copy.id()));
            let chosen = edited_copies.min_by_key(|copy| (copy.id() != self.start.span.file, &copy.path));
            if chosen.is_some_and(|chosen| chosen.id() == file.id()) {
                self.check_copies(file, edits, copies, &by_file)?;
                finished.extend(alignment::realigned(self.snapshot, edits));
            }
        }
        finished.sort_by_key(|edit| edit.span);
        Ok(finished)
    }

    fn check_copies(
        &self,
        file: &SourceFile,
        edits: &[TextEdit],
        copies: &[&SourceFile],
        by_file: &FxHashMap<FileId, &[TextEdit]>,
    ) -> Refusable {
        let name = self.shown(&file.path);
        if let Some(obstacle) = self.surroundings.obstacle_to_editing(file) {
            return Err(self.refused(format!("{name} {obstacle}")));
        }
        let is_alike =
            |left: &TextEdit, right: &TextEdit| left.span.range() == right.span.range() && left.text == right.text;
        for copy in copies.iter().filter(|copy| copy.id() != file.id()) {
            let (other, theirs) = (self.shown(&copy.path), by_file.get(&copy.id()).copied().unwrap_or_default());
            if copy.tree.text != file.tree.text {
                return Err(self.refused(format!("{name} and {other} are one file, and are open with different text")));
            }
            let agrees = edits.len() == theirs.len() && edits.iter().zip(theirs).all(|(own, it)| is_alike(own, it));
            if !agrees && self.is_in_a_module(copy) {
                return Err(
                    self.refused(format!("{name} and {other} are one file, which their modules read differently"))
                );
            }
        }
        Ok(())
    }

    fn is_in_a_module(&self, file: &SourceFile) -> bool {
        let subject = self.snapshot.module_of(file.id()).map(|folder| &self.snapshot.subject_of(folder).module);
        subject.is_some_and(|module| module.has_configuration() && !self.snapshot.is_store(&module.directory))
    }
}
