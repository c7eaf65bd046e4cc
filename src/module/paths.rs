//! Arithmetic on paths, with no look at the disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

/// How far above a folder of value or test files its module may be.
pub const MAX_FOLDERS_BELOW_MODULE: usize = 3;

/// The paths at or below `top`. They sort next to one another, so no other is looked at.
pub fn paths_under<'a>(paths: &'a BTreeSet<PathBuf>, top: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
    paths.range(top.to_owned()..).take_while(move |path| path.starts_with(top))
}

/// Like [`paths_under`], for a map.
pub fn entries_under<'a, V>(
    map: &'a BTreeMap<PathBuf, V>,
    top: &'a Path,
) -> impl Iterator<Item = (&'a PathBuf, &'a V)> {
    map.range(top.to_owned()..).take_while(move |(path, _)| path.starts_with(top))
}

/// Resolves `.` and `..` without touching the disk, and puts a drive letter in upper case.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::Prefix(prefix) => normal.push(prefix.as_os_str().to_ascii_uppercase()),
            Component::CurDir => {}
            Component::ParentDir => _ = normal.pop(),
            Component::RootDir | Component::Normal(_) => normal.push(component),
        }
    }
    normal
}

/// The path from `base` to `path`, through `..` if need be.
pub fn relative(path: &Path, base: &Path) -> PathBuf {
    let below = |(steps, ancestor)| Some((steps, path.strip_prefix(ancestor).ok()?));
    match base.ancestors().enumerate().find_map(below) {
        Some((steps, rest)) => std::iter::repeat_n(Component::ParentDir, steps).chain(rest.components()).collect(),
        None => path.to_owned(),
    }
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

pub fn is_in_data_folder(directory: &Path) -> bool {
    directory.components().any(|part| part.as_os_str() == ".terraform")
}

/// The folder that a module source names, if it is a local path.
pub fn local_source(caller: &Path, source: &str) -> Option<PathBuf> {
    let source = source.replace('\\', "/");
    if !source.starts_with("./") && !source.starts_with("../") {
        return None;
    }
    let mut directory = caller.to_owned();
    for component in Path::new(&source).components() {
        match component {
            Component::ParentDir => _ = directory.pop(),
            Component::Normal(name) => directory.push(name),
            _ => {}
        }
    }
    Some(directory)
}

/// The folder itself if it has configuration, or else the module that its value and test files are about.
pub fn module_at_or_above(folder: &Path, is_module: impl Fn(&Path) -> bool) -> Option<&Path> {
    folder.ancestors().take(MAX_FOLDERS_BELOW_MODULE + 1).find(|directory| is_module(directory))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normalizes_dots() {
        assert_eq!(normalize(Path::new("/a/./b/../c//d/")), Path::new("/a/c/d"));
        assert_eq!(normalize(Path::new("/../a")), Path::new("/a"));
    }

    #[test]
    fn finds_the_way_between_paths() {
        assert_eq!(relative(Path::new("/a/b/main.tf"), Path::new("/a")), Path::new("b/main.tf"));
        assert_eq!(relative(Path::new("/a/b/main.tf"), Path::new("/a/c/d")), Path::new("../../b/main.tf"));
    }
}
