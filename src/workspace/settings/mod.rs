//! Reads `.tf-analyzer.toml`, and the same settings as an editor sends them.

mod environments;
mod files;
mod mistakes;
mod runtime;
#[cfg(test)]
mod schema_tests;

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;
use serde_json::{Map, Value};

pub use mistakes::Mistake;

use super::NamedEnvironment;
use super::paths::normalize;
use crate::module::location_of;
use crate::module::releases::Sign;
use crate::rules::{Registry, Severity, Style};
use crate::schema::{Address, nearest};
use crate::syntax::Name;

const KNOWN_SETTINGS: &str = "`rules`, `exclude`, `schemas`, `manuals`, `modules`, `packs`, `environments`, `generated`, `baseline`, `runtime`, `style` and `base`";

#[derive(Default)]
pub struct Settings {
    /// By rule code. `None` turns the rule off.
    pub severities: HashMap<Name, Option<Severity>>,
    /// Files written by `terraform providers schema -json`.
    pub schemas: Vec<PathBuf>,
    /// The folders that hold providers' manuals.
    pub manuals: HashMap<Address, PathBuf>,
    /// The folders that hold remote modules, by the [location](location_of) of their source.
    pub modules: HashMap<String, PathBuf>,
    /// Folders of rules.
    pub packs: Vec<PathBuf>,
    pub environments: Vec<NamedEnvironment>,
    /// The revision that edits are compared with.
    pub base: Option<String>,
    /// The releases that run the code. Empty if they are to be worked out.
    pub runtime: Vec<Sign>,
    /// The file of the findings that are accepted.
    pub(super) baseline: Option<PathBuf>,
    style: Option<Style>,
    excluded: Option<Gitignore>,
    /// The modules to which a generator adds files.
    generated: Option<Gitignore>,
    /// `None` unless they were read from a file.
    pub file: Option<PathBuf>,
    /// What is wrong in that file.
    pub mistakes: Vec<Mistake>,
}

impl Settings {
    pub fn with_schemas(schemas: Vec<PathBuf>) -> Self {
        Self { schemas, ..Self::default() }
    }

    /// Paths are relative to `base`. A bad entry adds to `problems` and leaves the others in force.
    pub fn read(table: &Map<String, Value>, base: &Path, problems: &mut Vec<String>) -> Self {
        let mut settings = Self::default();
        for (key, value) in table {
            match key.as_str() {
                "rules" => settings.severities = read_severities(value, problems),
                "exclude" => settings.excluded = read_patterns(key, value, base, problems),
                "generated" => settings.generated = read_patterns(key, value, base, problems),
                "environments" => settings.environments = environments::read(value, base, problems),
                "runtime" => settings.runtime = runtime::read(value, problems),
                "style" => settings.style = read_style(value).map_err(|problem| problems.push(problem)).ok(),
                "schemas" => settings.schemas = read_paths(strings(key, value, problems), base),
                "manuals" => settings.manuals = read_folders(key, value, base, Address::parse, problems),
                "modules" => settings.modules = read_folders(key, value, base, |it| Ok(location_of(it)), problems),
                "packs" => settings.packs = read_paths(strings(key, value, problems), base),
                "baseline" if let Some(path) = value.as_str() => settings.baseline = Some(normalize(&base.join(path))),
                "baseline" => problems.push("`baseline` must be a string that names a file".to_owned()),
                "base" if value.is_string() => settings.base = value.as_str().map(str::to_owned),
                "base" => problems.push("`base` must be a string that names a Git revision".to_owned()),
                _ => problems.push(format!("unknown setting `{key}`; the settings are {KNOWN_SETTINGS}")),
            }
        }
        settings
    }

    /// A complaint for each code in `rules` that none of the registries has.
    pub fn unknown_codes(&self, registries: &[Arc<Registry>]) -> Vec<String> {
        let mut unknown = Vec::from_iter(self.severities.keys());
        unknown.retain(|code| !registries.iter().any(|registry| registry.has(code)));
        unknown.sort();
        unknown.into_iter().map(|code| unknown_rule(code, registries)).collect()
    }

    /// The style of these settings or else of the editor's, with the optional rules that either turns on.
    pub(super) fn style_over(&self, of_editor: &Self) -> Style {
        let mut style = self.style.as_ref().or(of_editor.style.as_ref()).cloned().unwrap_or_default();
        let named = self.severities.iter().chain(&of_editor.severities);
        let turned_on = named.filter(|(code, severity)| severity.is_some() && Style::is_optional(code));
        style.turned_on = turned_on.map(|(code, _)| code.clone()).collect();
        style
    }

    pub fn excludes(&self, file: &Path) -> bool {
        matches(self.excluded.as_ref(), file, false)
    }

    pub fn has_generator_for(&self, module: &Path) -> bool {
        matches(self.generated.as_ref(), module, true)
    }
}

fn matches(patterns: Option<&Gitignore>, path: &Path, is_folder: bool) -> bool {
    patterns.is_some_and(|patterns| {
        let below = path.strip_prefix(patterns.path());
        below.is_ok_and(|below| patterns.matched_path_or_any_parents(below, is_folder).is_ignore())
    })
}

fn read_style(value: &Value) -> Result<Style, String> {
    let table = Some(value).filter(|value| value.is_object()).ok_or("`style` must be a table")?;
    Style::deserialize(table).map_err(|error| format!("in `style`: {error}").replace(", expected", "; use"))
}

fn read_severities(value: &Value, problems: &mut Vec<String>) -> HashMap<Name, Option<Severity>> {
    if !value.is_object() {
        problems.push("`rules` must be a table of rule codes".to_owned());
    }
    let mut severities = HashMap::new();
    for (code, level) in value.as_object().into_iter().flatten() {
        match level.as_str().map(|level| (level, Severity::named(level))) {
            Some(("off", severity) | (_, severity @ Some(_))) => _ = severities.insert(code.into(), severity),
            _ => problems
                .push(format!("rule `{code}` is set to {level}; use `off`, `hint`, `info`, `warning` or `error`")),
        }
    }
    severities
}

/// A table of folders. One that is absent is left out in silence: it may be a clone that only some users have.
fn read_folders<Key: Eq + Hash>(
    key: &str,
    value: &Value,
    base: &Path,
    read_key: fn(&str) -> anyhow::Result<Key>,
    problems: &mut Vec<String>,
) -> HashMap<Key, PathBuf> {
    if !value.as_object().is_some_and(|table| table.values().all(Value::is_string)) {
        problems.push(format!("`{key}` must be a table of sources and their folders"));
    }
    let mut folders = HashMap::new();
    for (source, folder) in value.as_object().into_iter().flatten() {
        let Some(folder) = folder.as_str().map(|folder| normalize(&base.join(folder))) else { continue };
        match read_key(source) {
            Ok(source) => folders.extend(folder.is_dir().then_some((source, folder))),
            Err(error) => problems.push(format!("in `{key}`, {error}")),
        }
    }
    folders
}

/// A path that is named twice counts once.
fn read_paths(paths: Vec<&str>, base: &Path) -> Vec<PathBuf> {
    let mut seen = BTreeSet::new();
    paths.into_iter().map(|path| normalize(&base.join(path))).filter(|path| seen.insert(path.clone())).collect()
}

pub fn unknown_rule(code: &str, registries: &[Arc<Registry>]) -> String {
    match nearest(code, registries.iter().flat_map(|registry| registry.codes())) {
        Some(closest) => format!("there is no rule `{code}`; did you mean `{closest}`?"),
        None => format!("there is no rule `{code}`; `tf-analyzer explain` lists the rules"),
    }
}

fn read_patterns(key: &str, value: &Value, base: &Path, problems: &mut Vec<String>) -> Option<Gitignore> {
    let (patterns, mut builder) = (strings(key, value, problems), GitignoreBuilder::new(base));
    let mut report = |error: ignore::Error| problems.push(format!("`{key}` has a bad pattern: {error}"));
    for pattern in patterns {
        let anchored = pattern.strip_prefix("./").map(|rest| format!("/{rest}"));
        _ = builder.add_line(None, anchored.as_deref().unwrap_or(pattern)).map_err(&mut report);
    }
    builder.build().map_err(report).ok()
}

/// The elements of a setting that must be a list of strings.
pub fn strings<'a>(key: &str, value: &'a Value, problems: &mut Vec<String>) -> Vec<&'a str> {
    let strings = value.as_array().and_then(|list| list.iter().map(Value::as_str).collect());
    strings.unwrap_or_else(|| {
        problems.push(format!("`{key}` must be a list of strings"));
        Vec::new()
    })
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::files::parse;
    use super::*;

    #[test]
    fn names_each_bad_entry_and_keeps_the_others() {
        let text = r#"
exclude = ["{a"]
schemas = "one.json"
trusted = true

[rules]
syntax = "off"
sintax = "hint"
"#;
        let mut problems = Vec::new();
        let settings = parse(text, Path::new("/project"), &mut problems);
        parse("[rules]\nsyntax = \"loud\"\n", Path::new("/project"), &mut problems);
        parse("\n[rules\n", Path::new("/project"), &mut problems);
        assert_eq!(settings.severities["syntax"], None);
        expect![[r#"
            `exclude` has a bad pattern: error parsing glob '{a': unclosed alternate group; missing '}' (maybe escape '{' with '[{]'?)
            `schemas` must be a list of strings
            unknown setting `trusted`; the settings are `rules`, `exclude`, `schemas`, `manuals`, `modules`, `packs`, `environments`, `generated`, `baseline`, `runtime`, `style` and `base`
            there is no rule `sintax`; did you mean `syntax`?
            rule `syntax` is set to "loud"; use `off`, `hint`, `info`, `warning` or `error`
            line 2 is not valid TOML: unclosed table, expected `]`"#]].assert_eq(&problems.join("\n"));
    }

    #[test]
    fn excludes_as_git_ignores() {
        let settings = parse(r#"exclude = ["vendor", "./old/**", "*.gen.tf"]"#, Path::new("/project"), &mut Vec::new());
        for (path, excluded) in [
            ("/project/a/vendor/b/main.tf", true),
            ("/project/old/main.tf", true),
            ("/project/a/old/main.tf", false),
            ("/project/a/b.gen.tf", true),
            ("/elsewhere/vendor/main.tf", false),
        ] {
            assert_eq!(settings.excludes(Path::new(path)), excluded, "{path}");
        }
    }
}
