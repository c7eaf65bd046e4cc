//! What a resource's `ignore_changes` covers.

use crate::syntax::{Block, Expr, Name, StepKind, json_expression};

pub struct IgnoredChanges(Vec<AttributePath>);

/// The names and keys that lead to a part of a resource, without the positions in lists.
#[derive(Default)]
struct AttributePath {
    names: Vec<Name>,
    /// How many of them come before the first key in brackets.
    before_key: usize,
}

impl IgnoredChanges {
    pub fn of(resource: &Block) -> Self {
        let lifecycles = resource.body.blocks_of("lifecycle");
        let lists = lifecycles.filter_map(|lifecycle| lifecycle.body.attribute("ignore_changes"));
        // The empty path covers everything, as `all` does, and as an entry that cannot be read may.
        let path_of = |entry| AttributePath::read(entry).filter(|path| path.names != ["all"]).unwrap_or_default();
        Self(lists.flat_map(|list| list.value.one_or_many()).map(path_of).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether an entry is this argument itself.
    pub fn lists(&self, argument: &str) -> bool {
        self.0.iter().any(|ignored| ignored.names == [argument])
    }

    /// Whether all that lies at the path is ignored.
    pub fn covers(&self, path: &[&str]) -> bool {
        self.0.iter().any(|ignored| starts_with(path, &ignored.names))
    }

    /// Like [`Self::covers`], for a path that is written as in the list: `tags["Name"]`.
    pub fn covers_written(&self, path: &Expr) -> bool {
        AttributePath::read(path).is_some_and(|path| self.0.iter().any(|it| path.names.starts_with(&it.names)))
    }

    /// Like [`Self::covers`], where a key in brackets stands for its whole map.
    pub fn covers_some_keys(&self, path: &[&str]) -> bool {
        self.0.iter().any(|ignored| starts_with(path, &ignored.names[..ignored.before_key]))
    }
}

impl AttributePath {
    /// JSON and old code have the path in quotes.
    fn read(written: &Expr) -> Option<Self> {
        let unquoted = json_expression(written);
        let (root, steps) = unquoted.as_ref().unwrap_or(written).as_reference()?;
        let (mut names, mut first_key) = (vec![root.name], None);
        for step in steps {
            if let StepKind::Index(index) = &step.kind
                && let Some(key) = index.as_str()
            {
                first_key.get_or_insert(names.len());
                names.push(key.clone());
            }
            names.extend(step.as_attribute().map(|attribute| attribute.name.clone()));
        }
        Some(Self { before_key: first_key.unwrap_or(names.len()), names })
    }
}

fn starts_with(path: &[&str], start: &[Name]) -> bool {
    path.get(..start.len()).is_some_and(|first| start == first)
}
