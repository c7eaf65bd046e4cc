//! What makes an edit unsafe: a place that cannot change, or a name that is taken.

use rustc_hash::{FxHashMap, FxHashSet};

use super::subject::Subject;
use super::{Refusable, RefusedEdit, Rename};
use crate::ide::navigation::{Entity, Occurrence, Role};
use crate::module::{LinkedModule, Symbol, TestFile};
use crate::rules::RESERVED_VARIABLES;
use crate::syntax::Span;

impl Subject<'_> {
    /// Refuses if any occurrence cannot simply be overwritten.
    pub(super) fn check_each_place(&self) -> Refusable {
        let shared: FxHashSet<Span> = self.group.namesakes.iter().map(|other| other.span).collect();
        for &Occurrence { span, .. } in &self.group.occurrences {
            let Some(linked) = self.snapshot.module_of(span.file) else { continue };
            if linked.installed {
                return Err(self.refused_at(span, "an installed module uses it at", ""));
            } else if shared.contains(&span) {
                return Err(self.refused_at(span, "the name at", " also stands for a variable of another module"));
            } else if linked.module.text(span) != self.start.name {
                return Err(self.refused_at(span, "it is written with escapes at", ""));
            }
        }
        Ok(())
    }
}

impl Rename<'_> {
    /// Like [`Self::check_free`] for a symbol of `owner`. It also refuses a name that is reserved or in a value file.
    pub(super) fn check_vacant(
        &self,
        namesakes: &[Occurrence],
        owner: &LinkedModule,
        renamed: &Symbol,
    ) -> Refusable<Vec<Occurrence>> {
        if matches!(renamed, Symbol::Variable(_)) && RESERVED_VARIABLES.contains(&self.new_name) {
            return Err(RefusedEdit(format!(
                "a variable cannot be named `{}`, which has a meaning in `module` blocks",
                self.new_name
            )));
        }
        let entity = Entity::member(self.snapshot, owner, renamed.clone());
        let in_moves = self.check_free(namesakes, &entity, &format!("`{renamed}`"))?;
        self.check_value_files(owner, renamed)?;
        Ok(in_moves)
    }

    /// Refuses if `renamed` is declared, set or read already. Otherwise returns its places in `moved` and `removed` blocks.
    pub(super) fn check_free(
        &self,
        namesakes: &[Occurrence],
        renamed: &Entity,
        shown: &str,
    ) -> Refusable<Vec<Occurrence>> {
        // The variables of a test file go to every module that it runs.
        let mut tests = FxHashMap::default();
        let mut is_set_for_tests = |other: &Occurrence| match (&other.entity, renamed) {
            (Entity::Member(_, set @ Symbol::Variable(_)), Entity::Member(module, wanted)) if set == wanted => {
                let file = other.span.file;
                let test = tests.entry(file).or_insert_with(|| TestFile::of(self.snapshot, self.snapshot.file(file)?));
                test.as_ref().is_some_and(|test| {
                    test.variables.contains(&other.name) && test.modules.iter().any(|linked| linked.id == *module)
                })
            }
            _ => false,
        };
        let mut found = namesakes.to_vec();
        found.retain(|other| other.entity == *renamed || (other.role == Role::Assignment && is_set_for_tests(other)));
        let (span, verb) = match found.iter().min_by_key(|other| other.role) {
            Some(taken) if taken.role == Role::Declaration => (taken.span, "declared"),
            Some(taken) if taken.role == Role::Assignment => (taken.span, "set"),
            // Inside `try`, the read would start to succeed.
            Some(taken) if taken.role == Role::Use => (taken.span, "read"),
            _ => return Ok(found),
        };
        Err(self.taken(&format!("{shown} is {verb}"), span))
    }

    /// A key of a value file goes to every root that the file serves, so the new name must be free in them all.
    fn check_value_files(&self, owner: &LinkedModule, renamed: &Symbol) -> Refusable {
        if !matches!(renamed, Symbol::Variable(_)) {
            return Ok(());
        }
        for file in self.snapshot.files() {
            let roots = self.snapshot.served_by(file);
            if roots.iter().all(|root| root.id != owner.id) {
                continue;
            }
            if let Some(given) = file.body().attribute(self.new_name) {
                return Err(self.taken(&format!("`{renamed}` is set"), given.name.span));
            }
            let rival = roots.iter().find_map(|root| root.module.declaration(renamed));
            if let Some(rival) = rival.filter(|_| file.body().attribute(&self.subject.start.name).is_some()) {
                let what = format!("{} would also set the variable", self.subject.shown(&file.path));
                return Err(self.taken(&what, rival.name_span));
            }
        }
        Ok(())
    }
}
