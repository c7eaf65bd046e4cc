//! The functions that rules have on top of Terraform's: their table, and how one is called.

mod of_instances;
mod of_values;

use std::ops::RangeInclusive;

pub(in super::super) use of_values::pattern_refusal;

use super::World;
use super::scope::{RuleScope, Subjects};
use crate::eval::Resolver;
use crate::syntax::Name;
use crate::value::functions::Refusal;
use crate::value::{Type, Value};

/// `Ok(None)` is a result that cannot be told.
type Outcome<T = Value> = Result<Option<T>, Refusal>;

pub struct RuleFunction {
    pub name: &'static str,
    pub description: &'static str,
    /// One that ends in `...` may be left out or repeated.
    pub parameters: &'static [&'static str],
    pub result: Type,
    run: fn(&RuleScope, &[Value]) -> Outcome,
}

pub static FUNCTIONS: [RuleFunction; 20] = [
    RuleFunction {
        name: "address",
        description: "The instance's address, such as `module.network.aws_vpc.main`.",
        parameters: &["instance"],
        result: Type::String,
        run: of_instances::address,
    },
    RuleFunction {
        name: "attribute",
        description: "The attribute that the value was read from, such as `arn`.",
        parameters: &["value"],
        result: Type::String,
        run: of_instances::attribute,
    },
    RuleFunction {
        name: "blank",
        description: "Whether the value is null or empty.",
        parameters: &["value"],
        result: Type::Bool,
        run: of_values::blank,
    },
    RuleFunction {
        name: "bytes",
        description: "The length of the text in UTF-8.",
        parameters: &["text"],
        result: Type::Number,
        run: of_values::bytes,
    },
    RuleFunction {
        name: "cidroverlaps",
        description: "Whether two CIDR blocks share an address.",
        parameters: &["a", "b"],
        result: Type::Bool,
        run: of_values::cidr_overlaps,
    },
    RuleFunction {
        name: "kind",
        description: "What the value is: `null`, `bool`, `number`, `string`, `list`, `object`, `after_apply` or `open`.",
        parameters: &["value"],
        result: Type::String,
        run: of_values::kind,
    },
    RuleFunction {
        name: "matches",
        description: "Whether the regular expression matches anywhere in the text.",
        parameters: &["text", "pattern"],
        result: Type::Bool,
        run: of_values::matches,
    },
    RuleFunction {
        name: "nearest",
        description: "The element that the word misspells, or null.",
        parameters: &["word", "list"],
        result: Type::String,
        run: of_values::nearest,
    },
    RuleFunction {
        name: "nonsensitive",
        description: "The value as it is. A rule cannot take the mark off a secret.",
        parameters: &["value"],
        result: Type::Any,
        run: |_, all| Ok(Some(all[0].clone())),
    },
    RuleFunction {
        name: "outline",
        description: "The text, with `…` for each part that is not known.",
        parameters: &["text"],
        result: Type::String,
        run: of_values::outline,
    },
    RuleFunction {
        name: "provider",
        description: "The instance's `provider` block, as configured.",
        parameters: &["instance"],
        result: Type::Any,
        run: of_instances::provider,
    },
    RuleFunction {
        name: "referrers",
        description: "The instances that refer to this one in an argument such as `aws_subnet.vpc_id`.",
        parameters: &["instance", "argument", "more..."],
        result: Type::Any,
        run: of_instances::referrers,
    },
    RuleFunction {
        name: "resource_type",
        description: "The instance's type, such as `aws_vpc` or `data.aws_vpc`.",
        parameters: &["instance"],
        result: Type::String,
        run: of_instances::resource_type,
    },
    RuleFunction {
        name: "same",
        description: "Whether two values or instances are one, even if neither is known.",
        parameters: &["a", "b"],
        result: Type::Bool,
        run: of_instances::same,
    },
    RuleFunction {
        name: "seconds",
        description: "A duration such as `PT5M` or `1h30m`, in seconds.",
        parameters: &["text"],
        result: Type::Number,
        run: of_values::seconds,
    },
    RuleFunction {
        name: "show",
        description: "The value as HCL, cut short, for a message.",
        parameters: &["value"],
        result: Type::String,
        run: of_values::show,
    },
    RuleFunction {
        name: "statements",
        description: "The statements of an IAM policy, from JSON or from an `aws_iam_policy_document`.",
        parameters: &["policy"],
        result: Type::Any,
        run: of_instances::statements,
    },
    RuleFunction {
        name: "target",
        description: "The instance that the value was read from, if it has one of the types.",
        parameters: &["value", "types..."],
        result: Type::Any,
        run: of_instances::target,
    },
    RuleFunction {
        name: "unordered",
        description: "The module's resources of these types, if the instance waits for none and none waits for it.",
        parameters: &["instance", "type", "more..."],
        result: Type::Any,
        run: of_instances::unordered,
    },
    RuleFunction {
        name: "written",
        description: "Whether the argument or block is set.",
        parameters: &["argument"],
        result: Type::Bool,
        run: of_values::written,
    },
];

impl RuleFunction {
    /// The parameters in their brackets.
    pub fn label(&self) -> String {
        format!("({})", self.parameters.join(", "))
    }

    pub fn arity(&self) -> RangeInclusive<usize> {
        let count = self.parameters.len();
        if self.parameters.last().is_some_and(|last| last.ends_with("...")) {
            count - 1..=usize::MAX
        } else {
            count..=count
        }
    }
}

pub(super) fn call(scope: &RuleScope, name: &str, arguments: &[Value]) -> Option<Result<Value, Refusal>> {
    if let ("jsondecode", [text]) = (name, arguments) {
        return decoded(scope, text).map(Ok);
    }
    let function = FUNCTIONS.iter().find(|function| function.name == name)?;
    let outcome = if function.arity().contains(&arguments.len()) { (function.run)(scope, arguments) } else { Ok(None) };
    Some(outcome.map(|result| result.unwrap_or_else(|| Value::opaque(function.result.clone()))))
}

/// Unlike Terraform's `jsondecode`, it keeps the known parts of a text that is not known, and the place of each.
fn decoded(scope: &RuleScope, text: &Value) -> Option<Value> {
    let document = world_of(scope)?.configured.document(world_of(scope)?.tree.root.snapshot, text)?;
    scope.budget().spend(scope.budget().size(&document)? as u64 / 4).then_some(document)
}

fn text_at(arguments: &[Value], position: usize) -> Outcome<Name> {
    let argument = &arguments[position];
    let refusal = |message: String, is_about_type| Refusal { argument: position, message, is_about_type };
    match crate::value::convert(argument, &Type::String) {
        _ if argument.is_null() => Err(refusal("it is null".into(), false)),
        Ok(text) => Ok(text.as_str().cloned()),
        Err(error) => Err(refusal(error.to_string(), true)),
    }
}

fn refuse<T>(argument: usize, message: &str) -> Outcome<T> {
    Err(Refusal { argument, message: message.to_owned(), is_about_type: false })
}

fn world_of<'s, 'w, 'a>(scope: &RuleScope<'s, 'w, 'a>) -> Option<&'s World<'w, 'a>> {
    if let Subjects::Real { world, .. } = scope.subjects { Some(world) } else { None }
}
