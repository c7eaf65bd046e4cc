//! The rule functions that follow a value to the instance that it was read from.

use super::super::configured::as_rules_see;
use super::super::scope::{RuleScope, Subjects};
use super::super::subject::Subject;
use super::super::{World, identity, policies};
use super::{Outcome, decoded, world_of};
use crate::eval::{Presence, Resolver};
use crate::rules::engine::type_name::TypeName;
use crate::rules::view::View;
use crate::syntax::Name;
use crate::value::{InstanceId, Provenance, Supplier, Value};

/// A finding links to this many of the instances that its rule has followed references to.
const MAX_TARGETS: usize = 3;

/// The instance that the value is, or was last read from.
fn instance_of<'s, 'w, 'a>(scope: &RuleScope<'s, 'w, 'a>, value: &Value) -> Option<(&'s World<'w, 'a>, View<'w>)> {
    let world = world_of(scope)?;
    Some((world, world.tree.view(value.provenance.as_ref()?.instance()?)?))
}

pub(super) fn address(scope: &RuleScope, arguments: &[Value]) -> Outcome {
    let Subjects::Real { case, .. } = scope.subjects else { return Ok(None) };
    Ok(instance_of(scope, &arguments[0]).map(|(_, view)| Value::string(view.address_for(case.instance.view))))
}

pub(super) fn attribute(_: &RuleScope, arguments: &[Value]) -> Outcome {
    Ok(arguments[0].provenance.as_ref().and_then(|provenance| provenance.attribute()).map(Value::string))
}

pub(super) fn resource_type(scope: &RuleScope, arguments: &[Value]) -> Outcome {
    let type_name = instance_of(scope, &arguments[0]).and_then(|(_, view)| view.type_name());
    Ok(type_name.map(|type_name| Value::string(type_name.to_string())))
}

pub(super) fn provider(scope: &RuleScope, arguments: &[Value]) -> Outcome {
    let Some((world, view)) = instance_of(scope, &arguments[0]) else { return Ok(None) };
    Ok(world.tree.provider_block_of(view).map(|block| world.configured.whole(&Subject::instance(block))))
}

pub(super) fn referrers(scope: &RuleScope, arguments: &[Value]) -> Outcome {
    let Some((world, view)) = instance_of(scope, &arguments[0]) else { return Ok(None) };
    let referring: Option<Vec<&Name>> = arguments[1..].iter().map(Value::as_str).collect();
    let found =
        referring.filter(|_| !is_switched_off(scope)).and_then(|referring| world.referrers_of(view, &referring));
    let Some(found) = found.filter(|found| scope.budget().spend(found.len() as u64)) else { return Ok(None) };
    Ok(Some(as_configured(world, found)))
}

pub(super) fn same(scope: &RuleScope, arguments: &[Value]) -> Outcome {
    let verdict = world_of(scope).and_then(|world| identity::are_same(world.tree, &arguments[0], &arguments[1]));
    Ok(verdict.map(|verdict| Value::bool(verdict).with_marks(arguments[0].marks.union(arguments[1].marks))))
}

pub(super) fn statements(scope: &RuleScope, arguments: &[Value]) -> Outcome {
    let policy = &arguments[0];
    let statements = match decoded(scope, policy) {
        Some(document) => policies::statements_of_json(&document),
        None => {
            let data_source = target(scope, &[policy.clone(), Value::string("data.aws_iam_policy_document")])?;
            data_source.filter(|_| policy.as_str().is_none()).as_ref().and_then(policies::statements_of_blocks)
        }
    };
    Ok(statements.map(|statements| statements.with_marks(policy.marks)))
}

fn type_names(texts: &[Value]) -> Option<Vec<TypeName>> {
    texts.iter().map(|text| Some(TypeName::parse(text.as_str()?))).collect()
}

pub(super) fn unordered(scope: &RuleScope, arguments: &[Value]) -> Outcome {
    let Some((world, view)) = instance_of(scope, &arguments[0]) else { return Ok(None) };
    let found = type_names(&arguments[1..]).and_then(|types| world.unordered_with(view, &types, scope.budget()));
    Ok(found.map(|found| as_configured(world, found)))
}

fn as_configured<'w>(world: &World<'w, '_>, instances: Vec<View<'w>>) -> Value {
    Value::tuple(instances.into_iter().map(|view| world.configured.whole(&Subject::instance(view))).collect())
}

pub(super) fn target(scope: &RuleScope, arguments: &[Value]) -> Outcome {
    let Some(wanted) = type_names(&arguments[1..]) else { return Ok(None) };
    let Some(world) = world_of(scope) else { return Ok(any_instance_of(scope, &wanted)) };
    if is_switched_off(scope) {
        return Ok(None);
    }
    let readings = arguments[0].provenance.iter().flat_map(|latest| latest.readings());
    for reading in readings.take(if wanted.is_empty() { 1 } else { usize::MAX }) {
        let Some((id, view)) = reading.instance().and_then(|id| Some((id, world.tree.view(id)?))) else { continue };
        if wanted.is_empty() || view.type_name().is_some_and(|own| wanted.iter().any(|wanted| wanted.covers(&own))) {
            note_target(scope, id);
            let whole = world.configured.whole(&Subject::instance(view));
            return Ok(Some(whole.supplied_by(Supplier::Configured { id, is_exact: is_one_instance(reading) })));
        }
    }
    Ok(None)
}

/// The condition that switches a block off probably changes other instances too, so the block is not compared with them.
fn is_switched_off(scope: &RuleScope) -> bool {
    matches!(scope.subjects, Subjects::Real { case, .. } if case.innermost().view.presence == Presence::Absent)
}

fn is_one_instance(reading: &Provenance) -> bool {
    matches!(reading.supplier, Supplier::Instance(_) | Supplier::Configured { is_exact: true, .. })
}

fn note_target(scope: &RuleScope, id: InstanceId) {
    let mut targets = scope.targets.borrow_mut();
    if targets.len() < MAX_TARGETS && !targets.contains(&id) {
        targets.push(id);
    }
}

/// What `target` gives while a rule is held against the schemas.
fn any_instance_of(scope: &RuleScope, wanted: &[TypeName]) -> Option<Value> {
    let [only] = wanted else { return None };
    Some(Value::opaque(as_rules_see(&only.bundled_schema(&scope.preamble.providers)?.object_type())))
}
