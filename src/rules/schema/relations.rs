//! Looks up the arguments that a schema's relations name in a resource's instances.

use crate::eval::{BlockValue, Instance, Presence, Resource, Setting};
use crate::rules::diagnostic::listed;
use crate::schema::Relation;
use crate::syntax::Span;

/// A relation in an instance that has the subject's block.
pub(super) struct BoundRelation<'a> {
    pub relation: &'a Relation,
    pub instance: &'a Instance,
    /// The block that holds the subject.
    pub parent: &'a BlockValue,
}

pub(super) fn of(resource: &Resource) -> impl Iterator<Item = BoundRelation<'_>> {
    let relations = resource.schema.iter().flat_map(|schema| &schema.block.relations);
    relations.flat_map(|relation| {
        resource.instances.iter().filter_map(move |instance| {
            Some(BoundRelation { relation, instance, parent: parent_of(&instance.body, &relation.subject).ok()? })
        })
    })
}

/// The block that holds the path's last name. If there is none, the error says whether that name is surely unset.
fn parent_of<'a>(root: &'a BlockValue, path: &str) -> Result<&'a BlockValue, Setting> {
    let Some((blocks, _)) = path.rsplit_once('.') else { return Ok(root) };
    blocks.split('.').try_fold(root, |parent, kind| {
        match parent.blocks_of(kind).find(|block| block.presence != Presence::Absent) {
            Some(first) if !first.is_placeholder() => Ok(first),
            None if parent.setting(kind) == Setting::Unset => Err(Setting::Unset),
            _ => Err(Setting::CannotTell),
        }
    })
}

fn last_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

impl<'a> BoundRelation<'a> {
    pub fn setting(&self, path: &str) -> Setting {
        parent_of(&self.instance.body, path).map_or_else(std::convert::identity, |parent| {
            // Providers differ on whether an empty collection is set.
            let value = parent.argument(last_name(path)).map(|argument| &argument.value);
            let is_empty = value.is_some_and(|value| {
                (value.elements().is_some() || value.fields().is_some()) && value.children().next().is_none()
            });
            if is_empty { Setting::CannotTell } else { parent.setting(last_name(path)) }
        })
    }

    pub fn subject_is_set(&self) -> bool {
        self.setting(&self.relation.subject) == Setting::Set
    }

    pub fn subject_span(&self) -> Option<Span> {
        let name = last_name(&self.relation.subject);
        let as_block = || self.parent.blocks_of(name).find(|block| !block.is_placeholder()).map(BlockValue::header);
        self.parent.argument(name).map(|argument| argument.name_span()).or_else(as_block)
    }

    pub fn others(&self) -> impl Iterator<Item = &'a str> {
        let relation = self.relation;
        relation.others.iter().filter(move |other| **other != relation.subject).map(|other| other.as_str())
    }

    /// The subject's siblings go by their bare names.
    pub fn name<'p>(&self, path: &'p str) -> &'p str {
        let folder = |path: &'_ str| path.rsplit_once('.').map(|(blocks, _)| blocks.to_owned());
        if folder(path) == folder(&self.relation.subject) { last_name(path) } else { path }
    }

    pub fn names(&self, paths: &[&str], conjunction: &str) -> String {
        listed(paths.iter().map(|path| self.name(path)), conjunction)
    }

    pub fn owner(&self, resource: &'a Resource) -> &'a str {
        match resource.syntax.label(0) {
            Some(type_name) if !self.relation.subject.contains('.') => type_name,
            _ => &self.parent.kind,
        }
    }
}
