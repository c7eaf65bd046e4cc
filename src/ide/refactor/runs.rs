//! Evaluates a module under every set of inputs that the workspace shows for it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use crate::eval::{Evaluator, Inputs, Presence};
use crate::module::{Environment, LinkedModule, Snapshot};

static NEVER_CANCELLED: AtomicBool = AtomicBool::new(false);

/// Visits the module once for each environment of each root above it, and each instance of the calls between them.
/// Where inputs cannot be told, they are opaque.
pub(super) fn for_each_run(snapshot: &Snapshot, linked: &LinkedModule, visit: &mut dyn FnMut(&Evaluator)) {
    let above = with_callers(snapshot, linked);
    let mut descent = Descent { target: linked, above: &above, visit };
    for (folder, top) in &above {
        let (environments, without_files) = (snapshot.environments_of(folder), [Environment::named("default".into())]);
        let is_plain_root = environments.is_empty() && snapshot.is_root(folder);
        for environment in if is_plain_root { &without_files[..] } else { environments } {
            // A traced evaluation takes null and empty defaults as they stand.
            descent.descend(&Evaluator::traced(snapshot, top, environment, &NEVER_CANCELLED));
        }
        let is_used_unseen = snapshot.callers_of(top).any(|(caller, _)| caller.module.has_stack())
            || environments.is_empty() && !is_plain_root && snapshot.callers_of(top).next().is_none();
        if is_used_unseen {
            descent.descend(&Evaluator::new(snapshot, top, Inputs::Opaque));
        }
    }
}

/// The module and those that call it at any distance, by their folders.
pub(super) fn with_callers<'a>(
    snapshot: &'a Snapshot,
    linked: &'a LinkedModule,
) -> BTreeMap<&'a Path, &'a LinkedModule> {
    let (mut found, mut pending) = (BTreeMap::new(), vec![linked]);
    while let Some(next) = pending.pop() {
        let folder = next.module.directory.as_path();
        if !snapshot.is_store(folder) && found.insert(folder, snapshot.module_at(folder).unwrap_or(next)).is_none() {
            pending.extend(snapshot.callers_of(next).map(|(caller, _)| caller));
        }
    }
    found
}

struct Descent<'a, 'v> {
    target: &'a LinkedModule,
    above: &'a BTreeMap<&'a Path, &'a LinkedModule>,
    visit: &'v mut dyn FnMut(&Evaluator),
}

impl Descent<'_, '_> {
    fn descend(&mut self, evaluator: &Evaluator) {
        if evaluator.module().directory == self.target.module.directory {
            return (self.visit)(evaluator);
        }
        for declaration in evaluator.module().calls() {
            let child = evaluator.snapshot.child(evaluator.linked, declaration.symbol.name());
            if child.is_none_or(|child| !self.above.contains_key(child.module.directory.as_path())) {
                continue;
            }
            let Some(call) = evaluator.call(declaration) else {
                self.visit_opaque(evaluator.snapshot);
                continue;
            };
            for instance in call.instances.iter().filter(|instance| instance.presence != Presence::Absent) {
                match &instance.child {
                    Some(child) => self.descend(child),
                    None => self.visit_opaque(evaluator.snapshot),
                }
            }
        }
    }

    fn visit_opaque(&mut self, snapshot: &Snapshot) {
        (self.visit)(&Evaluator::new(snapshot, self.target, Inputs::Opaque));
    }
}
