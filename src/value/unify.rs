//! The one type that several values can all take, as in a conditional or a `list(any)`.

use super::convert::{ConversionError, Undetermined, convert_type, convert_with};
use super::{Kind, Type, Value};

/// The outcome of [`unify`].
pub struct Unified {
    pub ty: Type,
    /// The type of some value was only partly known, so an `Any` in `ty` is a type that we cannot tell.
    is_vague: bool,
}

impl Unified {
    /// Converts one of the values that were unified. Parts that an untold type could change become opaque.
    pub fn apply(&self, value: &Value) -> Result<Value, ConversionError> {
        convert_with(value, &self.ty, if self.is_vague { Undetermined::Blur } else { Undetermined::Keep })
    }
}

/// `None` when the values certainly have no type in common.
pub fn unify<'a>(values: impl IntoIterator<Item = &'a Value>) -> Option<Unified> {
    let typed = values.into_iter().filter(|value| !matches!(value.kind, Kind::Null(Type::Any)));
    let mut is_vague = false;
    let types: Vec<Type> = typed.inspect(|value| is_vague = is_vague || has_vague_type(value)).map(Value::ty).collect();
    match unify_types(types.iter().collect(), is_vague) {
        Some(ty) => Some(Unified { ty, is_vague }),
        // With a bare null among inner parts that clash, Terraform may put off the decision.
        None if types.iter().any(Type::has_any) => {
            unify_types(types.iter().collect(), true).map(|_| Unified { ty: Type::Any, is_vague: true })
        }
        None => None,
    }
}

fn has_vague_type(value: &Value) -> bool {
    value.pending_type().is_some_and(|ty| !ty.is_primitive()) || value.children().any(has_vague_type)
}

/// Unless `is_vague`, an `Any` is the type of a bare `null` or of an empty list's elements, and yields to every other.
pub(super) fn unify_types(mut types: Vec<&Type>, is_vague: bool) -> Option<Type> {
    let is_untold = is_vague && types.iter().any(|ty| matches!(ty, Type::Any));
    types.retain(|ty| !matches!(ty, Type::Any));
    types.dedup_by(|later, earlier| later.is_same(earlier));
    let has = |test: fn(&Type) -> bool| types.iter().any(|ty| test(ty));
    let all = |test: fn(&Type) -> bool| types.iter().all(|ty| test(ty));
    if types.is_empty() {
        return Some(Type::Any);
    }
    if all(Type::is_primitive) && has(|ty| matches!(ty, Type::String)) {
        return Some(Type::String);
    }
    if is_untold {
        return Some(Type::Any);
    }
    let first = types[0];
    if types.len() == 1 {
        return Some(first.clone());
    }
    let inner = |types| unify_types(types, is_vague).or(is_vague.then_some(Type::Any));
    // If a vague list is really a tuple, or a map an object, mixed elements may unify one by one.
    let is_mixed = |ty: &&Type| Type::shared(ty.children().cloned()) == Type::Any && ty.children().nth(1).is_some();
    let may_stay_mixed = is_vague && has(|ty| matches!(ty, Type::List(_) | Type::Map(_))) && types.iter().any(is_mixed);
    let elements =
        || if may_stay_mixed { Some(Type::Any) } else { inner(types.iter().flat_map(|ty| ty.children()).collect()) };
    let columns = || {
        let mut rows: Vec<_> = types.iter().map(|ty| ty.children()).collect();
        first
            .children()
            .map(|_| inner(rows.iter_mut().filter_map(Iterator::next).collect()))
            .collect::<Option<Vec<_>>>()
    };
    if all(|ty| matches!(ty, Type::Map(_) | Type::Object(_))) {
        return match first {
            Type::Object(fields)
                if types.iter().all(|ty| matches!(ty, Type::Object(other) if other.keys().eq(fields.keys()))) =>
            {
                Some(Type::object(fields.keys().cloned().zip(columns()?)))
            }
            _ => elements().map(Type::map),
        };
    }
    if all(|ty| matches!(ty, Type::List(_) | Type::Tuple(_))) {
        return match first {
            Type::Tuple(row) if types.iter().all(|ty| matches!(ty, Type::Tuple(other) if other.len() == row.len())) => {
                Some(Type::Tuple(columns()?.into()))
            }
            _ => elements().map(Type::list),
        };
    }
    if all(|ty| matches!(ty, Type::Set(_))) {
        return elements().map(Type::set);
    }
    if !all(|ty| matches!(ty, Type::List(_) | Type::Set(_) | Type::Tuple(_))) {
        return None;
    }
    // A list wins over a set, but a set over the tuple that a vague list may really be.
    if is_vague && has(|ty| matches!(ty, Type::List(_))) {
        return Some(Type::Any);
    }
    let kinds: [fn(&Type) -> bool; 2] = [|ty| matches!(ty, Type::List(_)), |ty| matches!(ty, Type::Set(_))];
    let winner = kinds.into_iter().filter(|kind| has(*kind)).find_map(|kind| {
        let candidate = unify_types(types.iter().copied().filter(|ty| kind(ty)).collect(), is_vague)?;
        types.iter().all(|from| convert_type(from, &candidate).is_ok()).then_some(candidate)
    });
    match winner {
        Some(Type::List(element)) if element.has_any() => elements().map(Type::list),
        Some(Type::Set(element)) if element.has_any() => elements().map(Type::set),
        winner => winner.or(is_vague.then_some(Type::Any)),
    }
}
