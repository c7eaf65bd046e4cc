//! What a unit gives its module's variables: its `inputs`, and the value files that win over them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::MAX_FOLLOWED;
use super::config::{Config, Strategy};
use crate::module::{Answer, Input, Layer, is_loaded_automatically};
use crate::syntax::{Block, Expr, ExprKind, ObjectItem};
use crate::value::{Type, Value};

/// The sources of the unit's values, from the weakest to the strongest.
pub(super) fn layers_of(own: &Config) -> Vec<Layer> {
    let mut layers = input_layers(own);
    layers.push(Layer::Automatic);
    add_files_beside(own, &mut layers);
    for (config, settings) in own.merged_blocks("terraform") {
        settings.body.blocks_of("extra_arguments").for_each(|extra| add_options(config, extra, &mut layers));
    }
    layers
}

pub(super) fn as_value(config: &Config) -> Value {
    let mut fields = BTreeMap::new();
    for layer in input_layers(config) {
        let Layer::Inputs(inputs) = layer else { return Value::opaque(Type::Any) };
        fields.extend(inputs.iter().map(|input| (input.name.clone(), input.value.clone())));
    }
    Value::object(fields)
}

fn input_layers(own: &Config) -> Vec<Layer> {
    let mut layers = Vec::from_iter(own.has_unknown_include().then_some(Layer::Unknown));
    let is_deep = own.includes().any(|include| include.strategy == Strategy::Deep);
    for config in own.merged() {
        let Some(inputs) = config.file.body().attribute("inputs") else { continue };
        let earlier = layers.len();
        add_inputs(config, &inputs.value, MAX_FOLLOWED, &mut layers);
        if is_deep {
            let (before, added) = layers.split_at_mut(earlier);
            added.iter_mut().for_each(|layer| hide_deep_merges(layer, before));
        }
    }
    layers
}

/// The parts of a `merge` stay apart, so that one which is not known hides only those before it.
fn add_inputs(config: &Config, expr: &Expr, followed_left: usize, layers: &mut Vec<Layer>) {
    match &expr.kind {
        _ if let Some(local) = config.local_behind(expr).filter(|_| followed_left > 0) => {
            add_inputs(config, local, followed_left - 1, layers);
        }
        ExprKind::Parenthesized(inner) => add_inputs(config, inner, followed_left, layers),
        ExprKind::Call(call)
            if call.function() == "merge" && !call.expands_last && config.evaluation.budget.spend(100) =>
        {
            call.arguments.iter().for_each(|part| add_inputs(config, part, followed_left, layers));
        }
        ExprKind::Object(items) if items.iter().all(|item| item.key.as_str().is_some()) => {
            let input = |item: &ObjectItem| {
                Some(Input {
                    name: item.key.as_str()?.clone(),
                    value: config.evaluate(&item.value),
                    span: Some(item.value.span),
                })
            };
            layers.push(Layer::Inputs(items.iter().filter_map(input).collect()));
        }
        _ => layers.push(layer_of(&config.evaluate(expr))),
    }
}

fn layer_of(whole: &Value) -> Layer {
    let Some(fields) = whole.fields() else {
        return if whole.is_null() { Layer::Inputs(Arc::default()) } else { Layer::Unknown };
    };
    let inputs = fields.iter().map(|(name, value)| Input {
        name: name.clone(),
        value: value.clone().with_marks(whole.marks),
        span: value.origin,
    });
    Layer::Inputs(inputs.collect())
}

/// A deep merge joins a collection with an earlier one of its name. We do not, so such an input becomes opaque.
fn hide_deep_merges(layer: &mut Layer, before: &[Layer]) {
    let Layer::Inputs(inputs) = layer else { return };
    for input in Arc::make_mut(inputs).iter_mut().filter(|input| !input.value.outline().is_primitive()) {
        let may_set = |earlier: &Layer| match earlier {
            Layer::Inputs(earlier) => earlier.iter().any(|other| other.name == input.name),
            _ => true,
        };
        if before.iter().any(may_set) {
            input.value = Value::opaque(Type::Any);
        }
    }
}

/// The unit's own files are copied into the module, where Terraform loads some by their names.
fn add_files_beside(own: &Config, layers: &mut Vec<Layer>) {
    let evaluation = own.evaluation;
    let listing = evaluation.own_listing();
    let mut names = Vec::from_iter(listing.files.iter().filter(|name| is_loaded_automatically(name.as_ref())));
    names.sort_by_key(|name| !name.starts_with("terraform.tfvars"));
    layers.extend(names.into_iter().filter_map(|name| evaluation.value_file(&evaluation.path(name))).map(Layer::File));
}

/// Adds the values that an `extra_arguments` block passes to Terraform.
fn add_options(config: &Config, extra: &Block, layers: &mut Vec<Layer>) {
    let evaluation = config.evaluation;
    for written in value_files_named_by(config, extra) {
        let Some(path) = written.map(|written| evaluation.path(&written)) else {
            layers.push(Layer::Unknown);
            continue;
        };
        if evaluation.entry(&path) != Answer::Absent {
            layers.push(evaluation.value_file(&path).map_or(Layer::Unknown, Layer::File));
        }
    }
    // The environment is the weakest source of values.
    let variables = extra.body.attribute("env_vars");
    if variables.is_some_and(|written| config.file.tree.slice(written.span).contains("TF_VAR_")) {
        layers.insert(0, Layer::Unknown);
    }
}

/// The paths in the order in which they are passed. `None` stands for a `-var`, or for a path that is not known.
fn value_files_named_by(config: &Config, extra: &Block) -> Vec<Option<String>> {
    let mut paths = Vec::new();
    if let Some(written) = extra.body.attribute("arguments") {
        let mentions_values = config.file.tree.slice(written.value.span).contains("-var");
        for option in elements_or_whole(&config.evaluate(&written.value)) {
            match option.as_str() {
                Some(text) if text.starts_with("-var") => paths.push(text.strip_prefix("-var-file=").map(String::from)),
                None if mentions_values => paths.push(None),
                _ => {}
            }
        }
    }
    for name in ["required_var_files", "optional_var_files"] {
        let Some(files) = config.argument(extra, name) else { continue };
        paths.extend(elements_or_whole(&files).iter().map(|path| path.as_str().map(ToString::to_string)));
    }
    paths
}

/// A list that is not known counts as one element that is not known.
fn elements_or_whole(list: &Value) -> &[Value] {
    list.elements().unwrap_or(std::slice::from_ref(list))
}
