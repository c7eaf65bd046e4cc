//! Sorts the value files that serve a root into environments, by their names and folders.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::ties::{GENERAL_NAMES, words_of};
use super::{Layout, ListedFile, Tie, folder_of};
use crate::module::{Basis, Environment, FileKind, Layer, SourceFile, is_loaded_automatically};
use crate::syntax::Span;

/// Beside the general names, a file that has one of these is a part of other environments.
const PART_NAMES: [&str; 9] =
    ["account", "backend", "defaults", "globals", "secret", "secrets", "values", "variables", "vars"];
/// A file with one of these words in its name is for people to copy.
const SAMPLE_WORDS: [&str; 5] = ["dist", "example", "sample", "template", "tpl"];

#[derive(Default)]
pub(super) struct Served {
    /// The value files that serve each root, but for those that Terraform loads there by itself.
    by_root: FxHashMap<PathBuf, Vec<Arc<Path>>>,
    /// Of every value file that sets something.
    pub ties: FxHashMap<Arc<Path>, Tie>,
}

/// An environment's files, the most general first.
pub struct Discovered {
    name: String,
    paths: Vec<Arc<Path>>,
    is_shared: bool,
}

impl Discovered {
    pub fn load(self, read: impl Fn(&Path) -> Option<Arc<SourceFile>>) -> Environment {
        let files = Vec::from_iter(self.paths.iter().filter_map(|path| read(path)));
        let place = files.last().map(|file| start_of(file));
        let layers = [Layer::Automatic].into_iter().chain(files.into_iter().map(Layer::File)).collect();
        Environment {
            name: self.name.into(),
            basis: Basis::Found,
            may_be_unused: self.is_shared,
            layers,
            workspace: None,
            place,
        }
    }
}

/// A value file's first name.
pub fn start_of(file: &SourceFile) -> Span {
    file.body().items.first().map_or(Span::at(file.id(), 0), |first| first.name().span)
}

impl Layout {
    pub fn discover_environments(&self, root: &Path) -> Vec<Discovered> {
        let served = self.served.get_or_init(|| self.find_served());
        let Some(paths) = served.by_root.get(root) else { return Vec::new() };
        let (parts, own): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(|path| is_part(path));
        let mut leading = own;
        // A folder that has nothing but parts is an environment, unless they are parts of the ones below it.
        let mut last_parts = BTreeMap::new();
        for part in &parts {
            let is_above = |other: &Arc<Path>| {
                other.starts_with(folder_of(part)) && (!is_part(other) || folder_of(other) != folder_of(part))
            };
            if !paths.iter().any(is_above) {
                last_parts.insert(folder_of(part), part.clone());
            }
        }
        leading.extend(last_parts.into_values());
        let mut found = Vec::new();
        for path in &leading {
            let mut paths =
                Vec::from_iter(parts.iter().filter(|part| *part != path && path.starts_with(folder_of(part))).cloned());
            paths.sort_by_key(|part| part.components().count());
            paths.push(path.clone());
            let is_shared = served.ties.get(path).is_some_and(|tie| tie.roots().nth(1).is_some());
            found.push(Discovered { name: name_of(path, root), paths, is_shared });
        }
        tell_apart(&mut found);
        found.sort_by(|left, right| left.name.cmp(&right.name));
        found
    }

    fn find_served(&self) -> Served {
        let mut by_root: BTreeMap<PathBuf, Vec<&ListedFile>> = BTreeMap::new();
        let mut served = Served::default();
        let files = self.folders.values().flat_map(|summary| &summary.files);
        for file in files.filter(|file| file.kind == FileKind::Values && !file.keys.is_empty()) {
            let tie = self.tie(file);
            tie.roots().for_each(|root| by_root.entry(root.to_owned()).or_default().push(file));
            served.ties.insert(file.path.clone(), tie);
        }
        for (root, files) in by_root {
            let automatic =
                files.iter().filter(|file| folder_of(&file.path) == root && is_loaded_automatically(&file.path));
            let mut seen = BTreeSet::from_iter(automatic.map(|file| &file.real));
            let wanted = files.iter().filter(|file| !is_sample(&file.path) && seen.insert(&file.real));
            served.by_root.insert(root, wanted.map(|file| file.path.clone()).collect());
        }
        served
    }
}

/// The file's name without `.auto`, `.tfvars` and `.json`.
fn stem_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    [".json", ".tfvars", ".auto"]
        .into_iter()
        .fold(&*name, |name, ending| name.strip_suffix(ending).unwrap_or(name))
        .to_owned()
}

fn is_part(path: &Path) -> bool {
    let stem = stem_of(path).to_lowercase();
    GENERAL_NAMES.iter().chain(&PART_NAMES).any(|name| *name == stem) || is_loaded_automatically(path)
}

fn is_sample(path: &Path) -> bool {
    words_of(path.file_name().unwrap_or_default()).iter().any(|word| SAMPLE_WORDS.contains(&word.as_str()))
}

/// The file's own name, or that of the nearest folder if the file's only repeats the root's.
fn name_of(path: &Path, root: &Path) -> String {
    let (stem, root_name) = (stem_of(path), words_of(root.file_name().unwrap_or_default()));
    let mut folders = folder_of(path).ancestors().take_while(|folder| *folder != root).filter_map(Path::file_name);
    let folder = folders.find(|name| words_of(name) != root_name).map(|name| name.to_string_lossy().into_owned());
    folder.filter(|_| is_part(path) || words_of(stem.as_ref()) == root_name).unwrap_or(stem)
}

/// Puts folders before the names that repeat, until they differ.
fn tell_apart(found: &mut [Discovered]) {
    for depth in 1.. {
        let mut counts: FxHashMap<String, usize> = FxHashMap::default();
        found.iter().for_each(|environment| *counts.entry(environment.name.clone()).or_default() += 1);
        let mut has_changed = false;
        for environment in found.iter_mut().filter(|environment| counts[&environment.name] > 1) {
            let Some(path) = environment.paths.last().filter(|path| path.iter().count() > depth + 1) else { continue };
            let mut parts = Vec::from_iter(
                folder_of(path).iter().rev().take(depth).map(|part| part.to_string_lossy().into_owned()),
            );
            parts.reverse();
            (environment.name, has_changed) = (format!("{}/{}", parts.join("/"), stem_of(path)), true);
        }
        if !has_changed {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use crate::module::fixture::Fixture;

    /// The environments of the root `app`, given value files that all fit it.
    fn check(paths: &str, expected: Expect) {
        let files = String::from_iter(paths.split_whitespace().map(|path| format!("#- {path}\nsize = 1\n")));
        let fixture = Fixture::new(&format!("#- app/main.tf\nvariable \"size\" {{}}\n{files}"));
        let mut shown = String::new();
        for environment in fixture.snapshot.environments_of("/project/app".as_ref()) {
            let paths =
                environment.files().map(|file| format!(" {}", file.path.strip_prefix("/project").unwrap().display()));
            shown += &format!("{}:{}\n", environment.name, String::from_iter(paths));
        }
        expected.assert_eq(&shown);
    }

    #[test]
    fn a_file_beside_general_ones_names_an_environment() {
        check(
            "app/terraform.tfvars app/common.tfvars app/dev.tfvars app/prod.tfvars app/example.tfvars",
            expect![[r#"
            dev: app/common.tfvars app/dev.tfvars
            prod: app/common.tfvars app/prod.tfvars
        "#]],
        );
    }

    #[test]
    fn a_folder_names_one_if_its_files_do_not() {
        check(
            "values/global.tfvars values/prod/common.tfvars values/prod/app.tfvars values/dev/terraform.tfvars values/dev/secrets.tfvars",
            expect![[r#"
                dev: values/global.tfvars values/dev/secrets.tfvars values/dev/terraform.tfvars
                prod: values/global.tfvars values/prod/common.tfvars values/prod/app.tfvars
            "#]],
        );
    }

    #[test]
    fn names_that_repeat_get_their_folders() {
        check(
            "app/eu/prod.tfvars app/us/prod.tfvars app/us/dev.tfvars",
            expect![[r#"
            dev: app/us/dev.tfvars
            eu/prod: app/eu/prod.tfvars
            us/prod: app/us/prod.tfvars
        "#]],
        );
    }
}
