//! Writes what the service lists of a module as Terraform, so that it is read as any other module is.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value as Json;

use crate::syntax::{Name, is_identifier, quote};
use crate::value::Type;

const HEADER: &str =
    "# The inputs and outputs that the registry lists for this module. `init` fetches the module itself.\n";

#[derive(Deserialize)]
pub struct ListedInterface {
    variables: Option<BTreeMap<Name, Member>>,
    outputs: Option<BTreeMap<Name, Member>>,
    schema_error: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Member {
    #[serde(rename = "type")]
    ty: Json,
    default: Json,
    description: Option<String>,
    required: bool,
    sensitive: bool,
}

impl ListedInterface {
    /// Returns `None` if the service could not read the module. It does not always say so, but then lists nothing.
    pub fn to_source(&self) -> Option<String> {
        let (variables, outputs) = (self.variables.as_ref()?, self.outputs.iter().flatten());
        let is_empty = variables.is_empty() && outputs.clone().next().is_none();
        let has_bad_name = variables.iter().chain(outputs.clone()).any(|(name, _)| !is_identifier(name));
        if is_empty || has_bad_name || self.schema_error.as_ref().is_some_and(|error| !error.is_empty()) {
            return None;
        }
        let mut source = HEADER.to_owned();
        for (name, variable) in variables {
            let mut arguments = vec![("type", constraint(&variable.ty()))];
            if !variable.required {
                arguments.push(("default", literal(&variable.default)));
            }
            source += &variable.block("variable", name, arguments);
        }
        for (name, output) in outputs {
            source += &output.block("output", name, vec![("value", "null".to_owned())]);
        }
        Some(source)
    }
}

impl Member {
    /// Writes a block with these arguments, and with those that variables and outputs both have.
    fn block(&self, kind: &str, name: &str, mut arguments: Vec<(&str, String)>) -> String {
        if let Some(description) = self.description.as_deref().filter(|text| !text.is_empty()) {
            arguments.insert(0, ("description", quote(description)));
        }
        if self.sensitive {
            arguments.push(("sensitive", "true".to_owned()));
        }
        let lines: String = arguments.iter().map(|(name, value)| format!("  {name:11} = {value}\n")).collect();
        format!("\n{kind} \"{name}\" {{\n{lines}}}\n")
    }

    /// The service gives a type in Terraform's JSON notation, or as a string that holds that.
    fn ty(&self) -> Type {
        let inner = || Type::from_json(&serde_json::from_str(self.ty.as_str()?).ok()?);
        Type::from_json(&self.ty).or_else(inner).unwrap_or_default()
    }
}

fn constraint(ty: &Type) -> String {
    match ty {
        Type::List(element) => format!("list({})", constraint(element)),
        Type::Set(element) => format!("set({})", constraint(element)),
        Type::Map(element) => format!("map({})", constraint(element)),
        Type::Tuple(_) => format!("tuple([{}])", joined(ty.children().map(constraint))),
        Type::Object(fields) if fields.keys().all(|name| is_identifier(name) && name != "for") => {
            let fields = fields.iter().map(|(name, field)| match field.optional {
                true => format!("{name} = optional({})", constraint(&field.ty)),
                false => format!("{name} = {}", constraint(&field.ty)),
            });
            format!("object({{ {} }})", joined(fields))
        }
        Type::Object(_) => Type::Any.to_string(),
        Type::Any | Type::Bool | Type::Number | Type::String => ty.to_string(),
    }
}

fn literal(value: &Json) -> String {
    match value {
        Json::String(text) => quote(text),
        Json::Array(elements) => format!("[{}]", joined(elements.iter().map(literal))),
        Json::Object(fields) => {
            format!("{{{}}}", joined(fields.iter().map(|(key, value)| format!("{} = {}", quote(key), literal(value)))))
        }
        Json::Null | Json::Bool(_) | Json::Number(_) => value.to_string(),
    }
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    Vec::from_iter(parts).join(", ")
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use serde_json::json;

    use super::*;
    use crate::syntax::{FileId, Tree};

    fn source(interface: Json) -> Option<String> {
        serde_json::from_value::<ListedInterface>(interface).unwrap().to_source()
    }

    #[test]
    fn the_service_s_text_stays_text() {
        let source = source(json!({
            "variables": {
                "name": { "type": "string", "required": true, "description": "\"}\n${file(\"a\")}" },
                "rules": { "type": ["list", ["object", { "port": "number", "note": "string" }, ["note"]]], "default": [] },
                "tags": { "type": "[\"map\",\"string\"]", "default": { "${a}": "%{b}" }, "sensitive": true },
                "odd": { "type": "list of whatever", "default": null },
            },
            "outputs": { "id": { "description": "Its number.", "sensitive": false } },
            "schema_error": "",
        }));
        let source = source.unwrap();
        assert_eq!(Tree::parse(FileId::default(), &source).errors.len(), 0);
        expect![[r##"
            # The inputs and outputs that the registry lists for this module. `init` fetches the module itself.

            variable "name" {
              description = "\"}\n$${file(\"a\")}"
              type        = string
            }

            variable "odd" {
              type        = any
              default     = null
            }

            variable "rules" {
              type        = list(object({ note = optional(string), port = number }))
              default     = []
            }

            variable "tags" {
              type        = map(string)
              default     = {"$${a}" = "%%{b}"}
              sensitive   = true
            }

            output "id" {
              description = "Its number."
              value       = null
            }
        "##]]
        .assert_eq(&source);
    }

    #[test]
    fn a_module_that_the_service_could_not_read_has_no_interface() {
        for interface in [
            json!({ "variables": { "a": {} }, "outputs": {}, "schema_error": "it does not parse" }),
            json!({ "variables": {}, "outputs": {} }),
            json!({ "variables": null, "outputs": { "a": {} } }),
            json!({ "variables": { "a\" {}": {} } }),
        ] {
            assert_eq!(source(interface), None);
        }
    }
}
