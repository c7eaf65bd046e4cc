//! A template file, with the variables that its callers pass. Half-typed text does not parse, so it is searched instead.

use std::collections::BTreeMap;
use std::sync::Arc;

use regex::regex;

use super::completion::names_in;
use super::data_files;
use super::hover::{self, Hover};
use super::place::{Evaluated, Place, Premise};
use crate::module::{DataFile, Snapshot, SourceFile, for_each_site};
use crate::syntax::{Call, FileId, Item, Name, Span};
use crate::value::{Type, Value};

/// A reference is looked for this many bytes before the cursor.
const REACH: usize = 2000;
/// The most nested `for` directives whose variables are known.
const MAX_LOOPS: usize = 16;

pub struct Template {
    file: Arc<DataFile>,
    /// The object that each call passes.
    callers: Vec<Evaluated>,
}

/// A reference up to the word at the cursor.
pub struct TypedPath {
    /// The names before the word.
    pub owner: Vec<Name>,
    /// The span of the word itself.
    pub span: Span,
}

impl Template {
    /// Returns `None` unless a module of the snapshot calls `templatefile` on the file.
    pub fn of(snapshot: &Snapshot, id: FileId) -> Option<Self> {
        let (mut file, mut callers) = (None, Vec::new());
        for caller in snapshot.files().filter(|file| file.kind.is_configuration()) {
            for call in template_calls(caller) {
                if let Some((place, Item::Attribute(attribute))) = Place::at(snapshot, call.name.span)
                    && let Some(read) = data_files::read_by(&place, attribute, call)
                    && read.source.id() == id
                {
                    file = Some(read);
                    callers.extend(place.shown_value_at(attribute, call.arguments[1].span));
                }
            }
        }
        Some(Self { file: file?, callers })
    }

    pub fn source(&self) -> &SourceFile {
        &self.file.source
    }

    /// Returns `None` outside `${...}` and `%{...}`.
    pub fn path_at(&self, offset: u32) -> Option<TypedPath> {
        let (text, offset) = (self.file.text(), offset as usize);
        let before = text.get(text.floor_char_boundary(offset.saturating_sub(REACH))..offset)?;
        let open = regex!(r"(?:^|[^$%])[$%]\{((?:[^{}]|\{[^{}]*\})*)$").captures(before)?.get(1)?.as_str();
        if open.matches('"').count() % 2 == 1 {
            return None;
        }
        let written = regex!(r"(?:[\w-]+(?:\[[^\]]*\])*\.)*[\w-]*$").find(open)?.as_str();
        let (owner, typed) = written.rsplit_once('.').unwrap_or(("", written));
        let rest = regex!(r"^[\w-]*").find(&text[offset..])?.len();
        Some(TypedPath {
            owner: path_of(owner),
            span: Span::new(self.file.source.id(), (offset - typed.len()) as u32, (offset + rest) as u32),
        })
    }

    /// What each caller gives for a path. The empty path stands for all the names in scope at `offset`.
    pub fn values_of(&self, path: &[Name], offset: u32) -> impl Iterator<Item = (&Premise, Value)> {
        self.callers
            .iter()
            .filter_map(move |given| Some((&given.premise, follow(&self.scope_at(&given.value, offset)?, path)?)))
    }

    /// The caller's variables, and those of the `for` directives that are open.
    fn scope_at(&self, given: &Value, offset: u32) -> Option<Value> {
        let mut names: BTreeMap<Name, Value> =
            names_in(given)?.into_iter().filter_map(|(name, _)| Some((name.clone(), part(given, name)?))).collect();
        let directive = regex!(r"%\{~?\s*(?:for\s+(?:([\w-]+)\s*,\s*)?([\w-]+)\s+in\s+([^}~]*)|endfor)");
        let mut open = Vec::new();
        for found in directive.captures_iter(self.file.text().get(..offset as usize)?) {
            match found.get(2) {
                Some(_) => open.push(found),
                None => _ = open.pop(),
            }
        }
        for found in open.into_iter().take(MAX_LOOPS) {
            let collection = follow(&Value::object(names.clone()), &path_of(found[3].trim()));
            let element = collection
                .and_then(|all| Some(Value::opaque(part(&all, ANY_ELEMENT)?.ty()).with_marks(all.deep_marks())));
            names.extend(found.get(1).map(|key| (key.as_str().into(), Value::opaque(Type::Any))));
            names.insert(found[2].into(), element.unwrap_or_else(|| Value::opaque(Type::Any)));
        }
        Some(Value::object(names))
    }

    pub fn hover(&self, offset: u32) -> Option<Hover> {
        let TypedPath { owner: mut path, span } = self.path_at(offset)?;
        let name = self.file.source.tree.slice(span);
        path.push(name.into());
        let (premise, value) = self.values_of(&path, offset).next()?;
        Some(hover::of_value(name, Evaluated::new(value, premise.clone()), span))
    }
}

/// Stands in a path for an index.
const ANY_ELEMENT: &str = "[]";

fn path_of(written: &str) -> Vec<Name> {
    let steps = regex!(r"\[[^\]]*\]|[^.\[]+").find_iter(written);
    steps.map(|step| if step.as_str().starts_with('[') { ANY_ELEMENT } else { step.as_str() }.into()).collect()
}

fn follow(start: &Value, path: &[Name]) -> Option<Value> {
    path.iter().try_fold(start.clone(), |owner, name| part(&owner, name))
}

/// A field of `owner`, or any one of its elements, of which only the type is kept.
fn part(owner: &Value, name: &str) -> Option<Value> {
    let part = match (owner.fields(), owner.ty()) {
        (_, ty) if name == ANY_ELEMENT => Value::opaque(ty.children().next()?.clone()),
        (Some(fields), _) => fields.get(name)?.clone(),
        (None, Type::Object(fields)) => Value::opaque(fields.get(name)?.ty.clone()),
        _ => return None,
    };
    Some(part.with_marks(owner.marks))
}

fn template_calls(file: &SourceFile) -> Vec<&Call> {
    let mut calls = Vec::new();
    if !file.tree.text.contains("templatefile") {
        return calls;
    }
    for_each_site(file.body(), None, &mut |site| calls.extend(data_files::calls_in(&site.attribute.value)));
    calls.retain(|call| call.function() == "templatefile" && call.arguments.len() == 2);
    calls
}
