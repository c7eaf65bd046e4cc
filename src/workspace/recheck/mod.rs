//! Checks an open folder again after a change, starting from its last check.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use super::packs::PackInputs;
use super::{Workspace, lock};
use crate::module::{Focus, LinkedModule, Snapshot};
use crate::rules::{Breadth, Checker, Diagnostic, FinishedCheck, Interim, Precedent};

/// With fewer arguments and blocks than this to evaluate, a check ends too soon for an interim result to be of use.
const LEAST_WEIGHT_FOR_INTERIM: usize = 300;

pub(super) struct Findings {
    snapshot: Weak<Snapshot>,
    /// Locked during the check, so that a second asker waits for the first one's result.
    diagnostics: Mutex<Option<Arc<[Diagnostic]>>>,
}

pub(super) struct LastCheck {
    finished: FinishedCheck,
    /// That of the last check with no syntax error.
    precedent: Option<Arc<Precedent>>,
    /// A limit has left something unchecked, which a whole check might reach now.
    is_behind_limit: bool,
    setup_revision: u64,
    packs: PackInputs,
}

impl Workspace {
    /// The diagnostics of all files in a folder, computed once per snapshot. `None` if cancelled.
    pub fn diagnostics(
        &self,
        snapshot: &Arc<Snapshot>,
        directory: &Path,
        breadth: Breadth,
        cancelled: &AtomicBool,
    ) -> Option<Arc<[Diagnostic]>> {
        self.diagnostics_with_interim(snapshot, directory, breadth, cancelled, None)
    }

    /// Like [`Self::diagnostics`]. If the values will take a while, `show` first gets what can be said without them: of
    /// the edited declarations, and then of their readers too.
    pub fn diagnostics_with_interim(
        &self,
        snapshot: &Arc<Snapshot>,
        directory: &Path,
        breadth: Breadth,
        cancelled: &AtomicBool,
        show: Option<&mut dyn FnMut(Interim)>,
    ) -> Option<Arc<[Diagnostic]>> {
        let breadth = if self.has_more_than_chosen(snapshot, directory) { breadth } else { Breadth::Chosen };
        let key = (directory.to_owned(), breadth);
        let known = self.findings.get(&key).map(|known| known.clone());
        let findings = known.filter(|known| known.snapshot.as_ptr() == Arc::as_ptr(snapshot)).unwrap_or_else(|| {
            let fresh = Arc::new(Findings { snapshot: Arc::downgrade(snapshot), diagnostics: Mutex::default() });
            self.findings.insert(key, fresh.clone());
            fresh
        });
        let mut diagnostics = lock(&findings.diagnostics);
        if diagnostics.is_none() {
            *diagnostics = self.recheck(snapshot, directory, breadth, cancelled, show);
            self.providers.examine_later(snapshot, directory);
        }
        diagnostics.clone()
    }

    /// Whether a check with [`Breadth::All`] can find more than the last one with [`Breadth::Chosen`] has.
    pub fn has_more_than_chosen(&self, snapshot: &Snapshot, directory: &Path) -> bool {
        let last = self.last_checks.get(&(directory.to_owned(), Breadth::Chosen));
        snapshot.has_other_environments(directory) || last.is_some_and(|last| last.is_behind_limit)
    }

    /// Looks only at what may have a finding, given the folder's last check.
    fn recheck(
        &self,
        snapshot: &Arc<Snapshot>,
        directory: &Path,
        breadth: Breadth,
        cancelled: &AtomicBool,
        show: Option<&mut dyn FnMut(Interim)>,
    ) -> Option<Arc<[Diagnostic]>> {
        let Some(linked) = self.module_to_check(snapshot, directory) else { return Some(Arc::default()) };
        // Probing adds facts to a schema in place, which only this revision shows.
        let (setup_revision, packs) = (self.notifier.setup_revision(), self.pack_inputs(snapshot, directory));
        let last = self.last_checks.get(&(directory.to_owned(), breadth)).map(|last| last.clone());
        let last = last.filter(|last| last.setup_revision == setup_revision && last.packs == packs);
        let earlier = last.as_ref().and_then(|last| last.precedent.clone());
        let was_behind_limit = last.as_ref().is_some_and(|last| last.is_behind_limit);
        let usable = earlier.as_ref().filter(|_| breadth == Breadth::Chosen || !was_behind_limit);
        let suspects = usable.and_then(|earlier| earlier.suspects(snapshot, linked));
        let focus = suspects.as_ref().map_or_else(|| Focus::whole(&linked.module), |it| it.focus(&linked.module));

        let registries = |folder: &Path| self.registry(folder);
        let checker = Checker::new(snapshot, &registries, cancelled).with_breadth(breadth);
        let is_slow = || focus.weight(snapshot, linked) >= LEAST_WEIGHT_FOR_INTERIM;
        let mut interims = show.zip(last.as_ref()).filter(|_| is_slow());
        let narrow = suspects.filter(|_| interims.is_some()).and_then(|it| it.narrow_focus(&linked.module));
        let mut of_text = Vec::new();
        for part in narrow.iter().chain([&focus]) {
            of_text = checker.check_text(linked, part);
            if let Some((show, last)) = interims.as_mut().filter(|_| !cancelled.load(Ordering::Relaxed)) {
                show(self.interim(&last.finished, snapshot, linked, &of_text));
            }
        }
        let mut found = checker.check_focus(linked, &focus, of_text.clone());
        if cancelled.load(Ordering::Relaxed) {
            return None;
        }

        let precedent = Precedent::new(snapshot, linked, &checker, &found).map(Arc::new);
        let is_fresh_start = precedent.is_some() && focus.is_whole(&linked.module);
        let is_behind_limit = checker.met_limit() || was_behind_limit && !is_fresh_start;
        self.set_aside_stopped_rules(&linked.module, &mut found);
        let mut shown = self.as_configured(snapshot, linked, breadth, found);
        self.leave_out_accepted(snapshot, directory, &mut shown);
        let shown: Arc<[Diagnostic]> = shown.into();
        let finished = FinishedCheck { snapshot: snapshot.clone(), of_text, shown: shown.clone() };
        let last = LastCheck { finished, precedent: precedent.or(earlier), is_behind_limit, setup_revision, packs };
        // A check of all environments has seen what one of the chosen would, so it is the last for both.
        let last = Arc::new(last);
        for breadth in [breadth, Breadth::Chosen] {
            self.last_checks.insert((directory.to_owned(), breadth), last.clone());
        }
        Some(shown)
    }

    fn interim(
        &self,
        last: &FinishedCheck,
        snapshot: &Snapshot,
        linked: &LinkedModule,
        of_text: &[Diagnostic],
    ) -> Interim {
        let directory = &linked.module.directory;
        last.interim(snapshot, of_text, |new| {
            new.retain(|finding| self.is_shown(snapshot, linked, finding));
            self.policy_in(directory).apply(snapshot, new);
            self.leave_out_accepted(snapshot, directory, new);
        })
    }
}

#[cfg(test)]
mod tests;
