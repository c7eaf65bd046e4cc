//! Finds a key for each instance that holds in every environment and for every caller.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Counted, IndexUse};
use crate::eval::{Evaluator, Inputs, Secrets};
use crate::ide::refactor::calls::calls_of;
use crate::ide::refactor::runs::for_each_run;
use crate::ide::refactor::{Draft, Refusable, refuse};
use crate::module::{LinkedModule, Symbol, variables_behind};
use crate::syntax::{Item, Name, Span, is_identifier};
use crate::value::{Kind, Value};

/// Each instance gets a `moved` block, and `range` gives no more than 1,024 numbers.
const MAX_INSTANCES: usize = 1000;
/// The attributes that are tried first as the key of an object.
const NAMING_FIELDS: [&str; 3] = ["name", "key", "id"];
const SENSITIVE_LIST: &str = "the list is sensitive, and keys show in every plan";

pub(super) struct Keys {
    /// The list that has an element for each instance. With none, the keys are the indexes.
    pub list: Option<Span>,
    pub key_of: KeyOf,
    /// The key of each instance, by its index.
    pub names: Vec<Name>,
    /// The variables whose values the names rest on.
    pub variables: BTreeSet<Symbol>,
}

/// How an element of the list gives its key.
#[derive(Clone, PartialEq)]
pub(super) enum KeyOf {
    Text,
    Number,
    Field(Name),
}

impl KeyOf {
    /// What goes before and after an element to make its key.
    pub fn affixes(&self) -> (&'static str, String) {
        match self {
            KeyOf::Text => ("", String::new()),
            KeyOf::Number => ("tostring(", ")".into()),
            KeyOf::Field(name) => ("", format!(".{name}")),
        }
    }

    pub fn around(&self, element: &str) -> String {
        let (before, after) = self.affixes();
        format!("{before}{element}{after}")
    }

    fn key(&self, element: &Value, secrets: &Secrets) -> Refusable<Name> {
        let part = match self {
            KeyOf::Field(name) => element.fields().and_then(|fields| fields.get(name)),
            _ => Some(element),
        };
        let is_secret = |part: &Value| part.marks.sensitive || part.origin.is_some_and(|span| secrets.touch(span));
        if element.marks.sensitive || part.is_some_and(is_secret) {
            return refuse(SENSITIVE_LIST);
        }
        match (self, part.map(|part| &part.kind)) {
            (KeyOf::Text | KeyOf::Field(_), Some(Kind::String(text))) => Ok(text.clone()),
            (KeyOf::Number, Some(Kind::Number(number))) if number.is_integer() => Ok(number.to_string().into()),
            (_, Some(Kind::Unknown(_))) => refuse("the elements of the list are known only after apply"),
            _ => refuse("the elements of the list are not known strings, numbers, or objects with a name"),
        }
    }
}

impl Keys {
    pub fn of(draft: &Draft, counted: &Counted, uses: &[IndexUse]) -> Refusable<Self> {
        if let Some(list) = counted.measured_list() {
            return Self::from_list(draft, counted, list.span);
        }
        // A literal `count` may run over a list of just that length.
        let mut lists = uses.iter().filter_map(|used| used.lookup);
        if let Some(keys) = lists.find_map(|(list, _)| Self::from_list(draft, counted, list).ok()) {
            return Ok(keys);
        }
        let Ok(count @ 1..=MAX_INSTANCES) = counted.module().text(counted.number.span).parse::<usize>() else {
            return refuse(format!("`count` is not a number from 1 to {MAX_INSTANCES}"));
        };
        let names = (0..count).map(|index: usize| index.to_string().into()).collect();
        Ok(Self { list: None, key_of: KeyOf::Number, names, variables: BTreeSet::new() })
    }

    fn from_list(draft: &Draft, counted: &Counted, list: Span) -> Refusable<Self> {
        let (snapshot, linked) = (draft.snapshot, counted.selection.linked);
        let top = Item::Block(Arc::new(counted.block.clone()));
        let (mut lists, mut is_sensitive) = (Vec::new(), false);
        for_each_run(snapshot, linked, &mut |evaluator| {
            let count = evaluator.value_within(&top, counted.count.value.span);
            is_sensitive |= count.as_ref().is_some_and(|count| count.marks.sensitive);
            if count.is_none_or(|count| count.as_number().and_then(|number| number.to_i64()) != Some(0)) {
                lists.push(elements_of(counted, evaluator.value_within(&top, list)));
            }
        });
        if is_sensitive {
            return refuse("`count` is sensitive, which `for_each` cannot be");
        }
        // Keys that hold for any inputs are preferred, since they rest on no variable.
        let whatever_the_inputs = Evaluator::new(snapshot, linked, Inputs::Opaque).value_within(&top, list);
        let fixed = elements_of(counted, whatever_the_inputs).and_then(|elements| choose(draft, &[elements]));
        if let Ok((key_of, names)) = fixed {
            return Ok(Self { list: Some(list), key_of, names, variables: BTreeSet::new() });
        }
        let (key_of, names) = choose(draft, &lists.into_iter().collect::<Refusable<Vec<_>>>()?)?;
        check_inputs(draft, linked, list)?;
        let variables = variables_behind(counted.module(), list, false).into_iter().map(Symbol::Variable).collect();
        Ok(Self { list: Some(list), key_of, names, variables })
    }
}

fn elements_of(counted: &Counted, list: Option<Value>) -> Refusable<Arc<[Value]>> {
    let elements = match list.as_ref().map(|list| (&list.kind, list.marks.sensitive)) {
        Some((_, true)) => return refuse(SENSITIVE_LIST),
        Some((Kind::List(_, elements) | Kind::Tuple(elements), _)) => elements.clone(),
        Some((Kind::Unknown(_), _)) => return refuse("the list is known only after apply"),
        Some((Kind::Opaque(_), _)) | None => return refuse("the list is not known for every environment and caller"),
        Some(_) => return refuse("`count` is the length of something that is not a list"),
    };
    let is_literal = counted.measured_list().is_none();
    if is_literal && counted.module().text(counted.number.span).parse::<usize>() != Ok(elements.len()) {
        return refuse("`count` is not the length of the list");
    }
    // The conditional that stands for the switch would convert the elements to one type.
    if counted.switch.is_some() && elements.windows(2).any(|pair| !pair[0].ty().is_same(&pair[1].ty())) {
        return refuse("the elements of the list differ in type");
    }
    match elements.len() > MAX_INSTANCES {
        true => refuse(format!("there are more than {MAX_INSTANCES} instances")),
        false => Ok(elements),
    }
}

/// The first way to make keys that suits all the lists, with those keys.
fn choose(draft: &Draft, lists: &[Arc<[Value]>]) -> Refusable<(KeyOf, Vec<Name>)> {
    let Some(first) = lists.iter().find_map(|list| list.first()) else {
        return refuse("no environment or caller gives the block an instance, so its keys are not known");
    };
    let mut fields = Vec::from_iter(first.fields().into_iter().flat_map(|fields| fields.keys()));
    fields.retain(|name| is_identifier(name));
    fields.sort_by_key(|name| NAMING_FIELDS.iter().position(|naming| *name == naming).unwrap_or(NAMING_FIELDS.len()));
    let mut ways = fields.into_iter().cloned().map(KeyOf::Field);
    let best = ways.next().unwrap_or(if first.as_number().is_some() { KeyOf::Number } else { KeyOf::Text });

    let secrets = Secrets::for_editor(draft.snapshot);
    let attempt = |key_of: KeyOf| names_in(lists, &key_of, &secrets).map(|names| (key_of, names));
    attempt(best).or_else(|refusal| ways.find_map(|way| attempt(way).ok()).ok_or(refusal))
}

/// One set of `moved` blocks serves all the lists, so each must be the start of the longest.
fn names_in(lists: &[Arc<[Value]>], key_of: &KeyOf, secrets: &Secrets) -> Refusable<Vec<Name>> {
    let mut longest: Vec<Name> = Vec::new();
    for list in lists {
        let names = list.iter().map(|element| key_of.key(element, secrets)).collect::<Refusable<Vec<_>>>()?;
        if let Some(index) = names.iter().zip(&longest).position(|(own, other)| own != other) {
            return refuse(format!("instance {index} would get different keys in different environments or calls"));
        }
        if names.len() > longest.len() {
            longest = names;
        }
    }
    match FxHashSet::from_iter(&longest).len() == longest.len() {
        true => Ok(longest),
        false => refuse("two elements of the list would get the same key"),
    }
}

/// Refuses if a script, or anything else that is not followed, may set a variable that the text at `span` rests on.
fn check_inputs<'a>(draft: &Draft<'a, '_>, linked: &'a LinkedModule, span: Span) -> Refusable {
    let (mut pending, mut seen) = (vec![(linked, span)], FxHashSet::default());
    while let Some((linked, span)) = pending.pop() {
        for name in variables_behind(&linked.module, span, false) {
            if !seen.insert((&linked.module.directory, name.clone())) {
                continue;
            }
            draft.inquiry("take keys from").mentions(linked, &Symbol::Variable(name.clone()))?;
            for hop in calls_of(draft.snapshot, linked) {
                pending.extend(hop.call.argument(&name).map(|given| (hop.caller, given.value.span)));
            }
        }
    }
    Ok(())
}
