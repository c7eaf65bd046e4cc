//! Reads the output of `terraform providers schema -json`.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Deserializer};

use super::{Address, AttributeSchema, BlockSchema, NestedBlock, Nesting, ProviderDescription, TypeKind};
use crate::syntax::Name;
use crate::value::{Parameter, Signature, Type};

impl ProviderDescription {
    /// Reads every provider. None has a version, since the format does not state it.
    pub fn read_json(text: &str) -> Result<Vec<ProviderDescription>> {
        let document: JsonDocument = serde_json::from_str(text)
            .map_err(|error| anyhow!("not the output of `terraform providers schema -json`: {error}"))?;
        let format = document.format_version;
        ensure!(matches!(format.split('.').next(), Some("0" | "1")), "schema format `{format}` is not supported");
        let providers = document.provider_schemas.context("the file has no `provider_schemas`")?;
        providers.into_iter().map(|(source, provider)| Ok(provider.describe(Address::parse(&source)?))).collect()
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `format_version` and `provider_schemas`")]
struct JsonDocument {
    format_version: String,
    provider_schemas: Option<BTreeMap<String, JsonProvider>>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a provider's schemas")]
struct JsonProvider {
    provider: JsonSchema,
    resource_schemas: BTreeMap<Name, JsonSchema>,
    data_source_schemas: BTreeMap<Name, JsonSchema>,
    ephemeral_resource_schemas: BTreeMap<Name, JsonSchema>,
    action_schemas: BTreeMap<Name, JsonSchema>,
    list_resource_schemas: BTreeMap<Name, JsonSchema>,
    resource_identity_schemas: BTreeMap<Name, JsonIdentity>,
    functions: BTreeMap<Name, JsonFunction>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an identity")]
struct JsonIdentity {
    attributes: BTreeMap<Name, JsonAttribute>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object with a `block`")]
struct JsonSchema {
    block: JsonBlock,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a block")]
struct JsonBlock {
    attributes: BTreeMap<Name, JsonAttribute>,
    block_types: BTreeMap<Name, JsonNested>,
    description: Option<String>,
    deprecated: bool,
    deprecation_message: String,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an attribute")]
struct JsonAttribute {
    #[serde(rename = "type", deserialize_with = "read_type")]
    ty: Type,
    nested_type: Option<JsonNested>,
    #[serde(alias = "required_for_import")]
    required: bool,
    #[serde(alias = "optional_for_import")]
    optional: bool,
    computed: bool,
    sensitive: bool,
    write_only: bool,
    description: Option<String>,
    deprecated: bool,
    deprecation_message: String,
}

/// A nested block has a `block`, and a nested attribute has `attributes`.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "a nested block or attribute")]
struct JsonNested {
    block: Option<JsonBlock>,
    attributes: BTreeMap<Name, JsonAttribute>,
    nesting_mode: Nesting,
    min_items: u32,
    max_items: u32,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a function")]
struct JsonFunction {
    parameters: Vec<JsonParameter>,
    variadic_parameter: Option<JsonParameter>,
    #[serde(deserialize_with = "read_type")]
    return_type: Type,
    summary: Option<String>,
    description: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a parameter")]
struct JsonParameter {
    name: Name,
    #[serde(rename = "type", deserialize_with = "read_type")]
    ty: Type,
    is_nullable: bool,
}

/// Reads a type in Terraform's JSON notation, such as `["list", "string"]`.
pub(super) fn read_type<'de, Source: Deserializer<'de>>(source: Source) -> Result<Type, Source::Error> {
    let json = serde_json::Value::deserialize(source)?;
    Type::from_json(&json).ok_or_else(|| serde::de::Error::custom(format!("`{json}` is not a type")))
}

impl JsonProvider {
    fn describe(self, address: Address) -> ProviderDescription {
        let kinds = [
            (TypeKind::Resource, self.resource_schemas),
            (TypeKind::Data, self.data_source_schemas),
            (TypeKind::Ephemeral, self.ephemeral_resource_schemas),
            (TypeKind::Action, self.action_schemas),
            (TypeKind::List, self.list_resource_schemas),
        ];
        let types = kinds.into_iter().flat_map(|(kind, schemas)| {
            schemas.into_iter().map(move |(name, schema)| ((kind, name), schema.block.into()))
        });
        let mut description = ProviderDescription {
            configuration: self.provider.block.into(),
            types: types.collect(),
            functions: convert(self.functions),
            ..ProviderDescription::new(address, None)
        };
        for (type_name, identity) in self.resource_identity_schemas {
            description.set_identity(type_name, convert(identity.attributes));
        }
        description
    }
}

fn convert<Json: Into<Ours>, Ours>(entries: BTreeMap<Name, Json>) -> BTreeMap<Name, Ours> {
    entries.into_iter().map(|(name, json)| (name, json.into())).collect()
}

impl From<JsonBlock> for BlockSchema {
    fn from(json: JsonBlock) -> Self {
        Self {
            attributes: convert(json.attributes),
            blocks: convert(json.block_types),
            description: json.description,
            deprecation: json.deprecated.then_some(json.deprecation_message),
            ..Self::default()
        }
    }
}

impl From<JsonAttribute> for AttributeSchema {
    fn from(json: JsonAttribute) -> Self {
        let nested = json.nested_type.map(NestedBlock::from);
        Self {
            ty: nested.as_ref().map_or(json.ty, NestedBlock::constraint),
            nested,
            required: json.required,
            optional: json.optional,
            computed: json.computed,
            sensitive: json.sensitive,
            write_only: json.write_only,
            description: json.description,
            deprecation: json.deprecated.then_some(json.deprecation_message),
            ..Self::default()
        }
    }
}

impl From<JsonNested> for NestedBlock {
    fn from(json: JsonNested) -> Self {
        let is_labelled = json.block.is_some() && json.nesting_mode == Nesting::Map;
        let block = json.block.unwrap_or(JsonBlock { attributes: json.attributes, ..JsonBlock::default() });
        Self {
            block: Arc::new(block.into()),
            nesting: json.nesting_mode,
            min_items: json.min_items,
            max_items: Some(json.max_items).filter(|limit| *limit > 0),
            labels: is_labelled.then(|| "key".into()).into_iter().collect(),
            ..Self::default()
        }
    }
}

impl From<JsonFunction> for Signature {
    fn from(json: JsonFunction) -> Self {
        Self {
            parameters: json.parameters.into_iter().map(Parameter::from).collect(),
            variadic: json.variadic_parameter.map(Parameter::from),
            result: json.return_type,
            description: json.description.or(json.summary),
        }
    }
}

impl From<JsonParameter> for Parameter {
    fn from(json: JsonParameter) -> Self {
        Self { name: json.name, ty: json.ty, allows_null: json.is_nullable }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use expect_test::expect;

    use super::*;

    /// A provider with one of everything.
    pub fn acme() -> ProviderDescription {
        let text = r#"{"format_version": "1.0", "provider_schemas": {"example.com/corp/acme": {
            "provider": {"block": {"attributes": {"token": {"type": "string", "optional": true, "sensitive": true}}}},
            "resource_schemas": {"acme_anvil": {"block": {
                "description": "PROSE",
                "attributes": {
                    "mass": {"type": "number", "optional": true, "deprecated": true, "deprecation_message": "PROSE"},
                    "marks": {"type": ["set", ["object", {"text": "string"}]], "optional": true},
                    "parts": {"optional": true, "nested_type": {"nesting_mode": "list", "attributes": {
                        "name": {"type": "string", "required": true, "description": "PROSE"},
                        "size": {"type": "number", "optional": true}}}}},
                "block_types": {
                    "horn": {"nesting_mode": "list", "max_items": 1, "block": {"description": "PROSE"}},
                    "heel": {"nesting_mode": "map", "block": {"description": "PROSE"}}}}}},
            "data_source_schemas": {"acme_anvil": {"block": {}}},
            "ephemeral_resource_schemas": {"acme_key": {"block": {}}},
            "action_schemas": {"acme_drop": {"block": {}}},
            "list_resource_schemas": {"acme_anvil": {"block": {}}},
            "resource_identity_schemas": {"acme_anvil": {"attributes": {
                "serial": {"type": "string", "required_for_import": true, "description": "PROSE"}}}},
            "functions": {"weigh": {"summary": "PROSE", "return_type": "number",
                "parameters": [{"name": "unit", "type": "string"}],
                "variadic_parameter": {"name": "anvils", "type": "dynamic", "is_nullable": true}}}}}}"#;
        ProviderDescription::read_json(text).unwrap().remove(0)
    }

    #[test]
    fn reads_every_kind_of_entry() {
        let acme = acme();
        assert_eq!(acme.types.len(), 5);
        assert!(acme.configuration.attributes["token"].sensitive);
        assert!(acme.functions["weigh"].variadic.as_ref().unwrap().allows_null);
        let anvil = &acme.types[&(TypeKind::Resource, "acme_anvil".into())];
        assert_eq!(anvil.attributes["mass"].deprecation.as_deref(), Some("PROSE"));
        assert_eq!((anvil.blocks["horn"].max_items, anvil.blocks["heel"].max_items), (Some(1), None));
        assert!(anvil.identity.as_ref().unwrap().attributes["serial"].required);
        assert_eq!(anvil.blocks["heel"].labels, ["key"]);
        assert!(anvil.attributes["marks"].as_block().unwrap().block.attributes["text"].optional);
        assert_eq!(anvil.attributes["parts"].as_block(), None);
        expect![[r#"["list",["object",{"name":"string","size":"number"},["size"]]]"#]]
            .assert_eq(&anvil.attributes["parts"].ty.to_json().to_string());
        expect![[r#"["object",{"heel":["map",["object",{}]],"horn":["list",["object",{}]],"marks":["set",["object",{"text":"string"}]],"mass":"number","parts":["list",["object",{"name":"string","size":"number"}]]}]"#]].assert_eq(&anvil.object_type().to_json().to_string());
    }

    #[test]
    fn drops_all_prose_on_request() {
        let bare = acme().without_descriptions();
        assert!(!format!("{bare:?}").contains("PROSE"));
        assert!(bare.types[&(TypeKind::Resource, "acme_anvil".into())].attributes["mass"].deprecation.is_some());
    }

    #[test]
    fn names_the_fault_in_a_file() {
        let errors = [
            "",
            "true",
            r#"{"format_version": "1.0"}"#,
            r#"{"format_version": "2.0"}"#,
            r#"{"format_version": "1.0", "provider_schemas": {"a/b/c/d": {}}}"#,
            r#"{"provider_schemas": {"a": {"provider": {"block": {"attributes": {"x": {"type": "text"}}}}}}}"#,
        ]
        .map(|text| format!("{}\n", ProviderDescription::read_json(text).unwrap_err()));
        expect![[r#"
            not the output of `terraform providers schema -json`: EOF while parsing a value at line 1 column 0
            not the output of `terraform providers schema -json`: invalid type: boolean `true`, expected an object with `format_version` and `provider_schemas` at line 1 column 4
            the file has no `provider_schemas`
            schema format `2.0` is not supported
            `a/b/c/d` is not a provider source such as `hashicorp/aws`: it has more than three parts
            not the output of `terraform providers schema -json`: `"text"` is not a type at line 1 column 87
        "#]].assert_eq(&errors.concat());
    }
}
