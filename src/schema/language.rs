//! The schema of the language itself, read from `schemas/language/`.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use serde::Deserialize;

use super::json::read_type;
use super::{Allowed, AttributeSchema, BlockSchema, Facts, NestedBlock, Nesting, Usage};
use crate::syntax::Name;
use crate::value::Type;

static CONFIGURATION: LazyLock<Bodies> = LazyLock::new(|| {
    Bodies::read(&[
        include_str!("../../schemas/language/configuration.toml"),
        include_str!("../../schemas/language/backends.toml"),
        include_str!("../../schemas/language/encryption.toml"),
        include_str!("../../schemas/language/query.toml"),
    ])
});
static TEST: LazyLock<Bodies> = LazyLock::new(|| Bodies::read(&[include_str!("../../schemas/language/test.toml")]));
static COMPONENTS: LazyLock<Bodies> =
    LazyLock::new(|| Bodies::read(&[include_str!("../../schemas/language/components.toml")]));
static DEPLOYMENTS: LazyLock<Bodies> =
    LazyLock::new(|| Bodies::read(&[include_str!("../../schemas/language/deployments.toml")]));
static PACK: LazyLock<Bodies> = LazyLock::new(|| Bodies::read(&[include_str!("../../schemas/language/pack.toml")]));
static TERRAGRUNT: LazyLock<Bodies> =
    LazyLock::new(|| Bodies::read(&[include_str!("../../schemas/language/terragrunt.toml")]));

/// The top level of a `.tf` or `.tofu` file. A body that a provider or a module completes lists only its meta-arguments.
pub fn configuration() -> &'static BlockSchema {
    static FILE: LazyLock<&BlockSchema> = LazyLock::new(|| &CONFIGURATION.0["file"]);
    *FILE
}

/// The settings of each backend that we know.
pub fn backends() -> impl Iterator<Item = &'static BlockSchema> {
    CONFIGURATION.0.iter().filter(|(name, _)| name.starts_with("backend ")).map(|(_, body)| &**body)
}

/// The body of a `dynamic` block.
pub fn dynamic() -> &'static BlockSchema {
    &CONFIGURATION.0["dynamic"]
}

/// The top level of a `.tftest.hcl` or `.tofutest.hcl` file.
pub fn test_file() -> &'static BlockSchema {
    &TEST.0["file"]
}

/// The top level of a `.tfmock.hcl` file.
pub fn mock_file() -> &'static BlockSchema {
    &TEST.0["mock_file"]
}

/// The top level of a `.tfquery.hcl` file.
pub fn query_file() -> &'static BlockSchema {
    &CONFIGURATION.0["query_file"]
}

/// The top level of a `.tfcomponent.hcl` file.
pub fn component_file() -> &'static BlockSchema {
    &COMPONENTS.0["file"]
}

/// The top level of a `.tfdeploy.hcl` file.
pub fn deployment_file() -> &'static BlockSchema {
    &DEPLOYMENTS.0["file"]
}

/// The objects that a deployment file can read, each as a block.
pub fn deployment_values() -> &'static BlockSchema {
    &DEPLOYMENTS.0["values"]
}

/// The top level of a pack's `.hcl` file.
pub fn pack_file() -> &'static BlockSchema {
    &PACK.0["file"]
}

/// The top level of a `terragrunt.hcl`, or of a file that one includes.
pub fn terragrunt_file() -> &'static BlockSchema {
    &TERRAGRUNT.0["file"]
}

/// The functions that Terragrunt adds, each as an attribute with the type of its result.
pub fn terragrunt_functions() -> &'static BlockSchema {
    &TERRAGRUNT.0["functions"]
}

type Definitions = BTreeMap<Name, BodyDefinition>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct BodyDefinition {
    description: Option<String>,
    open: bool,
    /// Bodies whose attributes and blocks this one has too.
    include: Vec<Name>,
    attributes: BTreeMap<Name, AttributeDefinition>,
    blocks: BTreeMap<Name, BlockDefinition>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AttributeDefinition {
    description: String,
    #[serde(rename = "type", default = "string_type", deserialize_with = "read_type")]
    ty: Type,
    #[serde(default)]
    usage: Usage,
    #[serde(default)]
    constant: bool,
    #[serde(default)]
    required: bool,
    #[serde(default)]
    sensitive: bool,
    deprecation: Option<String>,
    default: Option<String>,
    values: Option<Vec<Name>>,
    #[serde(default)]
    other_values: bool,
}

fn string_type() -> Type {
    Type::String
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct BlockDefinition {
    /// The name of the block's body, if that is not the block's own name.
    body: Option<Name>,
    labels: Vec<Name>,
    min: u32,
    max: Option<u32>,
    /// A body named `BODY LABEL` serves the blocks with that first label.
    by_label: bool,
}

/// The bodies, by name.
#[derive(Default)]
struct Bodies(BTreeMap<Name, Arc<BlockSchema>>);

impl Bodies {
    fn read(files: &[&str]) -> Self {
        let parse = |text: &&str| toml::from_str::<Definitions>(text).expect("tests read every language file");
        let definitions: Definitions = files.iter().flat_map(parse).collect();
        let mut bodies = Self::default();
        for name in definitions.keys() {
            bodies.body(name, &definitions);
        }
        bodies
    }

    fn body(&mut self, name: &Name, definitions: &Definitions) -> Arc<BlockSchema> {
        if let Some(built) = self.0.get(name) {
            return built.clone();
        }
        let definition = &definitions[name];
        let mut body =
            BlockSchema { description: definition.description.clone(), open: definition.open, ..Default::default() };
        for included in &definition.include {
            let included = self.body(included, definitions);
            body.attributes.extend(included.attributes.clone());
            body.blocks.extend(included.blocks.clone());
        }
        body.attributes.extend(definition.attributes.iter().map(|(name, attribute)| (name.clone(), attribute.build())));
        for (kind, block) in &definition.blocks {
            body.blocks.insert(kind.clone(), self.block(kind, block, definitions));
        }
        self.0.entry(name.clone()).or_insert(Arc::new(body)).clone()
    }

    fn block(&mut self, kind: &Name, definition: &BlockDefinition, definitions: &Definitions) -> NestedBlock {
        let body = definition.body.as_ref().unwrap_or(kind);
        let mut bodies_by_label = BTreeMap::new();
        if definition.by_label {
            for name in definitions.keys() {
                if let Some((_, label)) = name.split_once(' ').filter(|(prefix, _)| prefix == body) {
                    bodies_by_label.insert(label.into(), self.body(name, definitions));
                }
            }
        }
        NestedBlock {
            block: self.body(body, definitions),
            nesting: if definition.max == Some(1) { Nesting::Single } else { Nesting::List },
            min_items: definition.min,
            max_items: definition.max,
            labels: definition.labels.clone(),
            bodies_by_label,
            facts: None,
        }
    }
}

impl AttributeDefinition {
    fn build(&self) -> AttributeSchema {
        let allowed =
            self.values.clone().map(|values| Allowed { values, open: self.other_values, ..Allowed::default() });
        let facts = Facts { allowed, default: self.default.clone(), ..Facts::default() };
        AttributeSchema {
            ty: if self.usage == Usage::Value { self.ty.clone() } else { Type::Any },
            required: self.required,
            optional: !self.required,
            sensitive: self.sensitive,
            description: Some(self.description.clone()),
            deprecation: self.deprecation.clone(),
            usage: self.usage,
            constant: self.constant,
            facts: (facts != Facts::default()).then(|| Arc::new(facts)),
            ..AttributeSchema::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    fn outline(body: &BlockSchema) -> String {
        let attributes =
            body.attributes.iter().map(|(name, it)| format!("{name}{}", if it.required { "*" } else { "" }));
        let blocks = body.blocks.keys().map(|name| format!("{name}{{}}"));
        attributes.chain(blocks).chain(body.open.then(|| "...".to_owned())).collect::<Vec<_>>().join(" ")
    }

    fn assert_described(body: &BlockSchema) {
        for (kind, nested) in &body.blocks {
            for inner in nested.bodies_by_label.values().chain([&nested.block]) {
                assert!(inner.description.is_some(), "{kind}");
                assert_described(inner);
            }
        }
    }

    #[test]
    fn every_block_is_described() {
        [configuration(), dynamic(), test_file(), mock_file()].into_iter().for_each(assert_described);
    }

    #[test]
    fn bodies_share_their_meta_arguments() {
        let top = &configuration().blocks;
        let resource = &top["resource"].block;
        let bodies = [
            &**resource,
            &top["ephemeral"].block,
            &top["check"].block.blocks["data"].block,
            &resource.blocks["provisioner"].bodies_by_label["file"],
            dynamic(),
            mock_file(),
        ];
        expect![[r#"
            count depends_on for_each provider _{} connection{} lifecycle{} provisioner{} ...
            count depends_on for_each provider _{} lifecycle{} ...
            depends_on provider _{} lifecycle{} ...
            content destination* on_failure source when _{} connection{}
            for_each* iterator labels content{}
            mock_data{} mock_resource{} override_data{} override_resource{}
        "#]]
        .assert_eq(&bodies.map(|body| outline(body) + "\n").concat());
        assert_eq!(resource.attributes["depends_on"].usage, Usage::References);
    }

    #[test]
    fn a_backend_takes_anything_and_requires_nothing() {
        let backends = &configuration().blocks["terraform"].block.blocks["backend"].bodies_by_label;
        assert!(backends["s3"].attributes.contains_key("bucket"));
        assert!(backends.values().all(|body| body.open && body.attributes.values().all(|it| !it.required)));
    }
}
