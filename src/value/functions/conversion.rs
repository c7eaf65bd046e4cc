//! Functions that change a value's type or marks, or choose among values.

use super::Behaviour::{self, Marking, Partial, Rearranging};
use super::Outcome;
use super::arguments::{Arguments, converted, refuse, refuse_type, sure, sure_that};
use crate::value::{Kind, Marks, Type, Value, unify};

pub(super) fn behaviour(name: &str) -> Option<Behaviour> {
    Some(match name {
        "tobool" => Rearranging(|arguments| to(arguments, Type::Bool)),
        "tonumber" => Rearranging(|arguments| to(arguments, Type::Number)),
        "tostring" => Rearranging(|arguments| to(arguments, Type::String)),
        "tolist" => Rearranging(|arguments| to(arguments, Type::list(Type::Any))),
        "toset" => Rearranging(|arguments| to(arguments, Type::set(Type::Any))),
        "tomap" => Rearranging(|arguments| to(arguments, Type::map(Type::Any))),
        "sensitive" => Marking(|arguments| Ok(with_sensitivity(&arguments[0], true))),
        "nonsensitive" => Marking(|arguments| Ok(with_sensitivity(&arguments[0], false))),
        "issensitive" => Marking(|arguments| {
            let is_sensitive = arguments.are_known_at_top().then_some(arguments[0].marks.sensitive);
            Ok(Value::bool(sure(is_sensitive)?).with_marks(Marks { sensitive: false, ..arguments[0].marks }))
        }),
        // Values do not say whether they are ephemeral.
        "ephemeralasnull" => Partial(|arguments| Ok(Value::opaque(arguments[0].ty()))),
        "coalesce" => Partial(coalesce),
        "coalescelist" => Partial(coalesce_lists),
        _ => return None,
    })
}

fn to(arguments: Arguments, ty: Type) -> Outcome {
    Ok(converted(0, &arguments[0], &ty)?)
}

fn with_sensitivity(value: &Value, sensitive: bool) -> Value {
    Value { marks: Marks { sensitive, ..value.marks }, ..value.clone() }
}

fn coalesce(arguments: Arguments) -> Outcome {
    // Beside a bare null, Terraform leaves collections as they are.
    let has_bare_null = arguments.values.iter().any(|value| value.kind == Kind::Null(Type::Any));
    let has_collection =
        arguments.values.iter().any(|value| !value.outline().is_primitive() && value.outline() != Type::Any);
    let typed = arguments.values.iter().filter(|value| value.kind != Kind::Null(Type::Any));
    sure_that(!has_bare_null || !has_collection || Type::shared(typed.map(Value::ty)) != Type::Any)?;
    let Some(unified) = unify(arguments.values) else {
        return refuse_type(arguments.values.len() - 1, "the arguments have no type in common");
    };
    let is_empty = |value: &Value| value.is_null() || value.as_str().is_some_and(|text| text.is_empty());
    match arguments.values.iter().find(|value| !is_empty(value)) {
        Some(first) if first.pending_type().is_some() => Ok(first.derived(unified.ty).not_null()),
        Some(first) => sure(unified.apply(first).ok()),
        None => refuse(0, "every argument is null or an empty string"),
    }
}

fn coalesce_lists(arguments: Arguments) -> Outcome {
    // Terraform stops checking types at the first argument that is unknown.
    for position in (0..arguments.values.len()).take_while(|position| arguments[*position].pending_type().is_none()) {
        arguments.expect_ordered(position)?;
        sure_that(arguments[position].outline() != Type::Any)?;
    }
    let may_have_elements = |value: &&Value| value.pending_type().is_some() || value.children().next().is_some();
    let candidates = || arguments.values.iter().filter(may_have_elements);
    match candidates().next() {
        Some(first) if first.pending_type().is_some() => {
            Ok(first.derived(Type::shared(candidates().map(Value::ty))).not_null())
        }
        Some(first) => Ok(first.clone()),
        None => refuse(0, "every list is null or empty"),
    }
}
