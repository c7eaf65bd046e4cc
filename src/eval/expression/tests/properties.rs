//! Knowing less about an input may lose an answer, but must never change one.

use proptest::prelude::*;

use super::generated::{literal, operation, samples};
use super::*;
use crate::value::Kind;

/// Whether `exact` is among the values that `vague` stands for.
fn admits(vague: &Value, exact: &Value) -> bool {
    match vague.pending_type() {
        _ if exact.is_opaque() => true,
        Some(ty) => has_type(exact, ty),
        None if vague.is_null() || vague.outline().is_primitive() => vague.has_same_content(exact),
        None if matches!(vague.kind, Kind::Set(..)) && vague.has_opaque() => {
            exact.children().all(|exact| vague.children().any(|vague| admits(vague, exact)))
        }
        None => {
            vague.elements().is_some() == exact.elements().is_some()
                && vague
                    .fields()
                    .into_iter()
                    .flat_map(BTreeMap::keys)
                    .eq(exact.fields().into_iter().flat_map(BTreeMap::keys))
                && vague.children().count() == exact.children().count()
                && vague.children().zip(exact.children()).all(|(vague, exact)| admits(vague, exact))
        }
    }
}

/// The list type of an opaque also stands for tuples, and its map type for objects.
fn has_type(value: &Value, ty: &Type) -> bool {
    match (&value.kind, ty) {
        (Kind::Null(_) | Kind::Opaque(_), _) | (_, Type::Any) => true,
        (Kind::List(..) | Kind::Tuple(_), Type::List(element))
        | (Kind::Set(..), Type::Set(element))
        | (Kind::Map(..) | Kind::Object(_), Type::Map(element)) => {
            value.children().all(|child| has_type(child, element))
        }
        (Kind::Tuple(elements), Type::Tuple(types)) => {
            elements.len() == types.len()
                && elements.iter().zip(types.iter()).all(|(element, ty)| has_type(element, ty))
        }
        (Kind::Object(fields), Type::Object(types)) => {
            fields.iter().all(|(name, field)| types.get(name).is_some_and(|wanted| has_type(field, &wanted.ty)))
        }
        _ => value.ty() == *ty,
    }
}

/// An operand that is skipped may be of any type, but only as long as it fails.
fn hides_a_failure(text: &str, fixture: &Fixture) -> bool {
    let mut faults = Vec::new();
    parse(text).walk(&mut |part, bound| {
        if bound.is_empty() {
            evaluate(part, fixture, &mut faults);
        }
        true
    });
    !faults.is_empty() && ["?", "&&", "||"].iter().any(|operator| text.contains(operator))
}

#[test]
fn an_opaque_input_never_contradicts_a_known_one() {
    let leaf = prop_oneof![Just("input"), literal()].prop_map(String::from).boxed();
    let expression = operation(prop_oneof![leaf.clone(), operation(leaf)].boxed());
    let mut fixture = Fixture::new();
    let (mut compared, mut contradictions) = (0, Vec::new());
    for (text, inputs) in samples((expression, [literal(), literal(), literal(), literal()]), 3_000) {
        for input in inputs.iter().filter(|_| text.contains("input")) {
            fixture.budget = Budget::default();
            let known = fixture.evaluate(input).0;
            fixture.values.insert("input".into(), known.clone());
            let (exact, faults) = fixture.evaluate(&text);
            if !faults.is_empty() || exact.is_opaque() || hides_a_failure(&text, &fixture) {
                continue;
            }
            // A fault of type that only an empty or null input escapes is a fault all the same.
            let escapes_types =
                known.is_null() || known.elements().is_some_and(<[_]>::is_empty) || state(&exact) == "[]";
            for ty in [Type::Any, known.ty()] {
                fixture.values.insert("input".into(), Value::opaque(ty.clone()));
                let (vague, mut faults) = fixture.evaluate(&text);
                faults.retain(|fault| !(fault.conditional || (escapes_types && fault.kind == FaultKind::TypeMismatch)));
                compared += 1;
                if !admits(&vague, &exact) || !faults.is_empty() {
                    let (exact, fault) = (state(&exact), faults.first().map(|fault| &fault.message));
                    contradictions.push(format!(
                        "{text} is {exact} for {input}, but {}: {} {fault:?} for {ty}",
                        state(&vague),
                        vague.ty()
                    ));
                }
            }
        }
    }
    contradictions.sort_by_key(String::len);
    assert!(contradictions.is_empty(), "{} of {compared}:\n{}", contradictions.len(), contradictions.join("\n"));
    assert!(compared > 1_000, "only {compared} cases were valid");
}
