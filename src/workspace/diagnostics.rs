//! A folder's diagnostics as the user has configured them.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use super::packs::PackInputs;
use super::{Workspace, lock};
use crate::module::{Focus, LinkedModule, Snapshot, SourceFile, folder_of};
use crate::rules::{Breadth, Checker, Diagnostic, Policy, Precedent, unused_ignores};
use crate::syntax::Span;

pub(super) struct Findings {
    snapshot: Weak<Snapshot>,
    /// Locked during the check, so that a second asker waits for the first one's result.
    diagnostics: Mutex<Option<Arc<[Diagnostic]>>>,
}

pub(super) struct LastCheck {
    precedent: Precedent,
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
        let breadth = if snapshot.has_other_environments(directory) { breadth } else { Breadth::Chosen };
        let key = (directory.to_owned(), breadth);
        let known = self.findings.get(&key).map(|known| known.clone());
        let findings = known.filter(|known| known.snapshot.as_ptr() == Arc::as_ptr(snapshot)).unwrap_or_else(|| {
            let fresh = Arc::new(Findings { snapshot: Arc::downgrade(snapshot), diagnostics: Mutex::default() });
            self.findings.insert(key, fresh.clone());
            fresh
        });
        let mut diagnostics = lock(&findings.diagnostics);
        if diagnostics.is_none() {
            let recheck = |linked| self.recheck(snapshot, linked, breadth, cancelled);
            let mut found = self.diagnose(snapshot, directory, breadth, recheck);
            self.leave_out_accepted(snapshot, directory, &mut found);
            *diagnostics = (!cancelled.load(Ordering::Relaxed)).then(|| found.into());
            self.providers.examine_later(snapshot, directory);
        }
        diagnostics.clone()
    }

    /// Looks only at what may have a finding, given the folder's last check.
    fn recheck(
        &self,
        snapshot: &Arc<Snapshot>,
        linked: &LinkedModule,
        breadth: Breadth,
        cancelled: &AtomicBool,
    ) -> Vec<Diagnostic> {
        // Probing adds facts to a schema in place, which only this revision shows.
        let (directory, setup_revision) = (&linked.module.directory, self.notifier.setup_revision());
        let key = (directory.clone(), breadth);
        let last = self.last_checks.get(&key).map(|last| last.clone());
        let packs = self.pack_inputs(snapshot, directory);
        let focus = match last.filter(|last| last.setup_revision == setup_revision && last.packs == packs) {
            Some(last) => last.precedent.focus(snapshot, linked),
            None => Focus::whole(&linked.module),
        };
        let registries = |folder: &Path| self.registry(folder);
        let checker = Checker::new(snapshot, &registries, cancelled).with_breadth(breadth);
        let mut found = checker.check_focus(linked, &focus);
        if cancelled.load(Ordering::Relaxed) {
            return Vec::new();
        }
        if let Some(precedent) = Precedent::new(snapshot, linked, &checker, &found) {
            self.last_checks.insert(key, Arc::new(LastCheck { precedent, setup_revision, packs }));
        }
        self.set_aside_stopped_rules(&linked.module, &mut found);
        found
    }

    /// Whether the file's findings in this folder count.
    pub fn is_checked(&self, snapshot: &Snapshot, file: &SourceFile) -> bool {
        let settings = self.settings(folder_of(&file.path));
        !file.is_generated
            && !snapshot.is_lent(file)
            && !settings.excludes(&file.path)
            && !settings.excludes(&file.real.path)
    }

    /// Both front ends get their diagnostics here. Those that a baseline accepts are still among them.
    pub(super) fn diagnose<'a>(
        &self,
        snapshot: &'a Snapshot,
        directory: &Path,
        breadth: Breadth,
        check: impl FnOnce(&'a LinkedModule) -> Vec<Diagnostic>,
    ) -> Vec<Diagnostic> {
        let Some(linked) = snapshot.module_at(directory).filter(|linked| !linked.installed) else { return Vec::new() };
        let skipped = linked.module.files.iter().filter(|file| !self.is_checked(snapshot, file));
        let excluded: Vec<_> = skipped.map(|file| file.id()).collect();
        if excluded.len() == linked.module.files.len() {
            return Vec::new();
        }
        // A bad schema file is reported even if no provider needs it.
        self.schema_files(directory);
        let mut diagnostics = check(linked);
        diagnostics.extend(self.stopped_rules_in(snapshot, directory));
        self.add_provider_findings(snapshot, linked, &mut diagnostics);
        let is_shown = |span: Span| match linked.module.file(span.file) {
            Some(_) => !excluded.contains(&span.file),
            None => snapshot.file(span.file).is_none_or(|file| !self.settings(directory).excludes(&file.path)),
        };
        diagnostics.retain(|diagnostic| is_shown(diagnostic.span) && is_shown(diagnostic.place_in_module()));
        let policy = self.policy_in(directory);
        let used_ignores = policy.apply(snapshot, &mut diagnostics);
        let mut unused = unused_ignores(linked, &used_ignores, || self.coverage(snapshot, linked, breadth));
        unused.retain(|diagnostic| is_shown(diagnostic.span));
        policy.apply(snapshot, &mut unused);
        diagnostics.append(&mut unused);
        diagnostics
    }

    pub fn policy_in(&self, directory: &Path) -> Policy {
        let mut severities = self.options().settings_in(directory).severities.clone();
        severities.extend(self.settings(directory).severities.clone());
        Policy { severities }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::Options;

    const ROOT: &str = r#"
variable "zones" { default = ["a"] }
locals {
  first = var.zones[0]
}
module "child" {
  source = "./child"
  name   = local.first
}
output "shout" { value = upper(module.child.echo) }
output "later" { value = "${local.second}${provider::acme::f()}" }
"#;
    const CHILD: &str = "variable \"name\" {}\n";

    /// What the server shows, held against a whole check. `None` if cancelled.
    fn compared(workspace: &Workspace, folder: &Path, is_cancelled: bool) -> Option<Arc<[Diagnostic]>> {
        let snapshot = workspace.snapshot(folder);
        let found = workspace.diagnostics(&snapshot, folder, Breadth::All, &is_cancelled.into())?;
        assert_eq!(
            *found,
            Checker::new(&snapshot, &|folder| workspace.registry(folder), &false.into())
                .check(snapshot.module_at(folder).unwrap())
        );
        Some(found)
    }

    #[test]
    fn a_call_has_the_same_finding_whether_or_not_its_readers_are_checked() {
        let folder = tempfile::tempdir().unwrap();
        let (root, child) = (folder.path().join("main.tf"), folder.path().join("child/main.tf"));
        let workspace = Workspace::new(Options::default(), drop);
        workspace.open(
            &root,
            "module \"child\" {\nsource = \"./child\"\nname = []\n}\noutput \"a\" { value = module.child.second }\n",
        );
        workspace.open(
            &child,
            "variable \"name\" {}\nlocals { first = upper(var.name) }\noutput \"second\" { value = abs(var.name) }\n",
        );
        assert_eq!(compared(&workspace, folder.path(), false).unwrap().len(), 1);
        workspace.edit(&root, |rope| rope.insert_char(0, '\n'));
        assert_eq!(compared(&workspace, folder.path(), false).unwrap().len(), 1);
    }

    #[test]
    fn each_keystroke_gives_what_a_first_check_would() {
        let folder = tempfile::tempdir().unwrap();
        let (root, child) = (folder.path().join("main.tf"), folder.path().join("child/main.tf"));
        let workspace = Workspace::new(Options::default(), drop);
        workspace.open(&root, ROOT);
        workspace.open(&child, CHILD);
        let mut codes = std::collections::BTreeSet::new();
        let mut compare = |is_cancelled: bool| {
            let Some(found) = compared(&workspace, folder.path(), is_cancelled) else { return };
            codes.extend(found.iter().map(|finding| finding.code.clone()));
        };
        let typed = [
            (&child, "output \"echo\" { value = [var.name] }\n"),
            (&root, "locals {\n  second = var.zones\n  acme = local.acme\n}\n"),
            (&child, "variable \"required\" {}\n"),
        ];
        for (path, text) in typed {
            for (count, letter) in text.char_indices() {
                workspace.edit(path, |rope| rope.insert_char(rope.len_chars(), letter));
                compare(count % 5 == 4);
            }
        }
        for (path, text) in typed.into_iter().rev() {
            for _ in text.chars() {
                workspace.edit(path, |rope| rope.remove(rope.len_chars() - 1..));
                compare(false);
            }
        }
        for code in ["unknown-attribute", "unknown-function", "type-mismatch", "dependency-cycle", "missing-argument"] {
            assert!(codes.contains(code), "{code} is not among {codes:?}");
        }
    }
}
