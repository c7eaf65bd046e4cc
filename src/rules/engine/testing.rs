//! What rule tests are written with.

use std::fmt::Write;
use std::sync::Arc;

use expect_test::Expect;

use super::data::examples::{faulty_fixes, findings_in};
use crate::module::Snapshot;
use crate::module::fixture::Fixture;
use crate::rules::{Diagnostic, Pack, Registry, Rule, Severity, Style};

/// The built-in rules, and the fixture's folder `policy` as a pack.
pub fn registry_of(snapshot: &Snapshot) -> Arc<Registry> {
    registry_with("", snapshot)
}

/// Likewise, with one rule turned on even if it is off by default.
fn registry_with(code: &str, snapshot: &Snapshot) -> Arc<Registry> {
    let mut style = Style::default();
    style.turned_on.insert(code.into());
    let folders = snapshot.all().iter().filter(|folder| snapshot.is_pack(&folder.module.directory));
    Arc::new(
        Registry::new(folders.map(|folder| Arc::new(Pack::read(folder.module.clone()))).collect()).with_style(style),
    )
}

/// In every folder of the fixture.
pub fn findings(fixture: &Fixture) -> Vec<Diagnostic> {
    findings_in(&fixture.snapshot, &registry_of(&fixture.snapshot))
}

/// Likewise, with one rule turned on even if it is off by default.
pub fn findings_with(rule: impl AsRef<str>, fixture: &Fixture) -> Vec<Diagnostic> {
    findings_in(&fixture.snapshot, &registry_with(rule.as_ref(), &fixture.snapshot))
}

/// The `hcl` blocks of one section of a rule's page as a fixture. A first line `# path` names a block's file.
pub fn example(rule: &Rule, heading: &str) -> String {
    let section = rule.page.split("\n## ").find(|section| section.starts_with(heading));
    let blocks =
        section.unwrap_or_else(|| panic!("`{}` has no section {heading}", rule.code)).split("```hcl\n").skip(1);
    let as_file = |block: &str| {
        let code = block.split("```").next().unwrap();
        match code.strip_prefix("# ").filter(|rest| !rest.lines().next().unwrap().contains(' ')) {
            Some(named) => format!("#- {named}"),
            None => code.to_owned(),
        }
    };
    blocks.map(as_file).collect()
}

/// Shows what `rule` finds in a fixture, and tries each of its fixes.
pub fn check(rule: impl AsRef<str>, text: &str, expected: Expect) {
    expected.assert_eq(&render(text, rule.as_ref(), |finding| finding.is_of(&rule)));
    assert_fixes_work(text, rule);
}

/// Shows what `rule` finds in a fixture, and the text after all its fixes.
pub fn check_fixed(rule: impl AsRef<str>, text: &str, expected: Expect) {
    let fixture = Fixture::new(text);
    let found = findings_with(&rule, &fixture).into_iter().filter(|finding| finding.is_of(&rule));
    let edits = Vec::from_iter(found.flat_map(|finding| finding.fixes).flat_map(|fix| fix.edits));
    expected.assert_eq(&(render(text, rule.as_ref(), |finding| finding.is_of(&rule)) + &fixture.edited(&edits)));
    assert_fixes_work(text, rule);
}

/// Shows every error and warning in a fixture.
pub fn check_all(text: &str, expected: Expect) {
    expected.assert_eq(&render(text, "", |finding| finding.severity <= Severity::Warning));
}

fn render(text: &str, turned_on: &str, is_shown: impl Fn(&Diagnostic) -> bool) -> String {
    let fixture = Fixture::new(text);
    let mut shown = String::new();
    for finding in findings_with(turned_on, &fixture).iter().filter(|finding| is_shown(finding)) {
        let underlined = fixture.text(finding.span).lines().next().unwrap_or_default();
        writeln!(shown, "{} {} at «{underlined}»: {}", fixture.place(finding.span), finding.severity, finding.message)
            .unwrap();
        for help in finding.help.iter().flat_map(|help| help.lines()) {
            writeln!(shown, "  help: {help}").unwrap();
        }
        for (span, message) in &finding.related {
            writeln!(shown, "  {}: {message}", fixture.place(*span)).unwrap();
        }
        for fix in &finding.fixes {
            writeln!(shown, "  fix: {}", fix.title).unwrap();
        }
    }
    shown
}

/// Each fix of `rule` takes a finding away and brings no error or warning of another kind.
pub fn assert_fixes_work(text: &str, rule: impl AsRef<str>) {
    let fixture = Fixture::new(text);
    let registry = registry_with(rule.as_ref(), &fixture.snapshot);
    let faults = faulty_fixes(&fixture, &findings_in(&fixture.snapshot, &registry), rule.as_ref(), &registry);
    assert!(faults.is_empty(), "{faults:#?} in\n{text}");
}
