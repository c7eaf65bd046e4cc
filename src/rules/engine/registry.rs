//! The rules in force for a folder: the built-in ones, and those of its packs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use super::data::{DataRule, Pack, built_in};
use super::type_name::TypeName;
use crate::rules::{PROVIDER_PACKS, Rule, Severity, Style, coded_rule, coded_rules};
use crate::syntax::Name;

static BUILT_IN: LazyLock<Arc<Registry>> = LazyLock::new(|| Arc::new(Registry::new(Vec::new())));

pub struct Registry {
    packs: Vec<Arc<Pack>>,
    /// Of the packs' rules, also those that are too faulty to run.
    loaded_codes: BTreeSet<Name>,
    /// Where two packs have one code, the rule of the first.
    loaded: BTreeMap<Name, Arc<DataRule>>,
    coded: Vec<&'static Rule>,
    /// Those of `coded` that the style has not turned off.
    running: Vec<&'static Rule>,
    style: Style,
}

/// What `explain` and SARIF say of a rule.
pub struct Description {
    pub code: Name,
    pub severity: Severity,
    /// On one line.
    pub summary: String,
    /// Markdown.
    pub page: String,
}

impl Registry {
    pub fn new(packs: Vec<Arc<Pack>>) -> Self {
        let loaded_codes: BTreeSet<Name> = packs.iter().flat_map(|pack| pack.codes()).cloned().collect();
        let mut loaded = BTreeMap::new();
        for rule in packs.iter().flat_map(|pack| pack.rules()) {
            loaded.entry(rule.code.clone()).or_insert_with(|| rule.clone());
        }
        let is_replaced = |rule: &Rule| loaded_codes.contains(rule.code) && Self::may_replace(rule.code);
        let coded = coded_rules().filter(|rule| !is_replaced(rule)).collect();
        Self { packs, loaded_codes, loaded, coded, running: Vec::new(), style: Style::default() }
            .with_style(Style::default())
    }

    pub fn with_style(self, style: Style) -> Self {
        let running = self.coded.iter().copied().filter(|rule| style.runs(rule)).collect();
        Self { running, style, ..self }
    }

    pub fn style(&self) -> &Style {
        &self.style
    }

    /// The registry of a folder that has no pack.
    pub fn built_in() -> Arc<Self> {
        BUILT_IN.clone()
    }

    /// Whether a pack's rule with this code would be the only one that has it.
    pub(in crate::rules) fn may_replace(code: &str) -> bool {
        coded_rule(code).is_none() || PROVIDER_PACKS.iter().copied().flatten().any(|rule| rule.code == code)
    }

    pub fn packs(&self) -> &[Arc<Pack>] {
        &self.packs
    }

    pub fn has(&self, code: &str) -> bool {
        self.loaded_codes.contains(code) || coded_rule(code).is_some() || built_in::has(code)
    }

    /// Those of the rules in Rust, of the built-in rules that are data, and of the packs, in that order.
    pub fn codes(&self) -> impl Iterator<Item = &str> {
        let coded = self.coded.iter().map(|rule| rule.code);
        let data = built_in::codes().filter(|code| !self.loaded_codes.contains(*code));
        let loaded = self.loaded.keys().filter(|code| Self::may_replace(code));
        coded.chain(data).chain(loaded.map(Name::as_str))
    }

    /// Whether describing the rule means parsing it first. There may be thousands of these.
    pub fn is_loaded_lazily(&self, code: &str) -> bool {
        built_in::has(code) && !self.loaded_codes.contains(code)
    }

    pub fn describe(&self, code: &str) -> Option<Description> {
        match self.coded.iter().find(|rule| rule.code == code) {
            Some(rule) => Some(Description {
                code: rule.code.into(),
                severity: rule.severity,
                summary: rule.summary(),
                page: rule.page.to_owned(),
            }),
            None => self.data_rule(code).map(DataRule::describe),
        }
    }

    pub(in crate::rules) fn running(&self) -> &[&'static Rule] {
        &self.running
    }

    pub(in crate::rules) fn data_rule(&self, code: &str) -> Option<&DataRule> {
        match self.loaded_codes.contains(code) {
            true => self.loaded.get(code).map(|rule| &**rule),
            false => built_in::by_code(code),
        }
    }

    /// The rules written as data that judge a type. The built-in ones among them are parsed now.
    pub(super) fn data_rules_on(&self, type_name: &TypeName) -> Vec<&DataRule> {
        let mut rules: Vec<&DataRule> = built_in::on(type_name);
        rules.retain(|rule| !self.loaded_codes.contains(&rule.code));
        rules.extend(self.loaded.values().map(|rule| &**rule).filter(|rule| rule.is_on(type_name)));
        rules
    }
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use super::*;
    use crate::module::fixture::Fixture;
    use crate::rules::testing::{assert_fixes_work, example, findings_with};

    /// The examples of the others are tested where their findings are made.
    fn rules_of_the_checker() -> impl Iterator<Item = &'static Rule> {
        coded_rules().filter(|rule| !crate::rules::is_outside_the_checker(rule.code))
    }

    #[test]
    fn bad_examples_show_their_rule_and_fixes_mend_them() {
        for rule in rules_of_the_checker() {
            let code = rule.code;
            assert!(rule.page.starts_with(&format!("# {code}\n\n")) && rule.page.contains("\n## Why\n"), "{code}");
            let text = example(rule, "Bad");
            let found = findings_with(rule, &Fixture::new(&text));
            assert!(found.iter().any(|finding| finding.is_of(rule)), "`{code}` is not among {found:#?}");
            assert_fixes_work(&text, rule);
        }
    }

    #[test]
    fn good_examples_are_clean() {
        for rule in rules_of_the_checker() {
            let mut found = findings_with(rule, &Fixture::new(&example(rule, "Good")));
            found.retain(|finding| finding.severity <= Severity::Warning || finding.is_of(rule));
            assert!(found.is_empty(), "the good example of `{}` has {found:#?}", rule.code);
        }
    }

    #[test]
    fn no_two_built_in_rules_share_a_code() {
        let registry = Registry::built_in();
        assert_eq!(registry.codes().collect::<BTreeSet<_>>().len(), registry.codes().count());
    }

    #[test]
    fn the_index_lists_every_rule() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md");
        let index = std::fs::read_to_string(path).unwrap();
        let (introduction, _) = index.split_once("| Code |").unwrap();
        let mut expected = format!("{introduction}| Code | Severity | Reports |\n|---|---|---|\n");
        let registry = Registry::built_in();
        for code in coded_rules().map(|rule| rule.code) {
            let Description { severity, summary, .. } = registry.describe(code).unwrap();
            writeln!(expected, "| [`{code}`](rules/{code}.md) | {severity} | {} |", summary.replace('|', "\\|"))
                .unwrap();
        }
        let mut counts: BTreeMap<&std::path::Path, usize> = BTreeMap::new();
        for rule in built_in::codes().filter_map(built_in::by_code) {
            *counts.entry(rule.file.path.parent().unwrap()).or_default() += 1;
        }
        expected += "\nThe other rules are data, in a file for each service. `tf-analyzer explain` lists them.\n\n| Folder | Rules |\n|---|---|\n";
        for (folder, count) in counts {
            writeln!(expected, "| [`{0}`](../{0}) | {count} |", folder.display()).unwrap();
        }
        expect_test::expect_file![path].assert_eq(&expected);
    }
}
