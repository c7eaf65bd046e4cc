//! The source address that identifies a provider.

use std::fmt;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use crate::syntax::Name;

/// The registries of Terraform and OpenTofu, which name the same providers.
pub const PUBLIC_REGISTRIES: [&str; 2] = ["registry.terraform.io", "registry.opentofu.org"];

/// A provider's source address, in lower case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Address {
    /// The registry's host name, or `None` for the public registries.
    pub host: Option<Name>,
    pub namespace: Name,
    pub name: Name,
}

impl Address {
    /// Reads `[[HOST/]NAMESPACE/]NAME`.
    pub fn parse(source: &str) -> Result<Self> {
        let lower = source.to_lowercase();
        let (host, namespace, name) = match *lower.split('/').collect::<Vec<_>>() {
            [name] => (None, "hashicorp", name),
            [namespace, name] => (None, namespace, name),
            [host, namespace, name] => (Some(host), namespace, name),
            _ => bail!("`{source}` is not a provider source such as `hashicorp/aws`: it has more than three parts"),
        };
        if let Some(fault) = fault_in_source(host, namespace, name) {
            bail!("`{source}` is not a provider source such as `hashicorp/aws`: {fault}");
        }
        let host = host.filter(|host| !PUBLIC_REGISTRIES.contains(host));
        Ok(Self { host: host.map(Name::from), namespace: namespace.into(), name: name.into() })
    }

    /// The provider that a local name stands for when no `source` is declared.
    pub fn implied(local_name: &str) -> Self {
        match local_name {
            "terraform" => Self::built_in(),
            _ => Self { host: None, namespace: "hashicorp".into(), name: local_name.to_lowercase().into() },
        }
    }

    /// Whether this is the provider inside Terraform itself, which needs no installing.
    pub fn is_built_in(&self) -> bool {
        *self == Self::built_in()
    }

    fn built_in() -> Self {
        Self { host: Some("terraform.io".into()), namespace: "builtin".into(), name: "terraform".into() }
    }
}

/// Checks the name that a module gives to a provider.
pub fn check_local_name(name: &str) -> Result<()> {
    match fault_in_part(name) {
        Some(fault) => bail!("`{name}` cannot be the name of a provider: {fault}"),
        None if name != name.to_lowercase() => bail!("`{name}` cannot be the name of a provider: it has capitals"),
        None => Ok(()),
    }
}

fn fault_in_source(host: Option<&str>, namespace: &str, name: &str) -> Option<String> {
    let in_host = || fault_in_letters(host?, "-_.:");
    let is_built_in = host == Some("terraform.io") && namespace == "builtin";
    fault_in_part(namespace).or_else(|| fault_in_part(name)).or_else(in_host).or_else(|| match name {
        _ if name.starts_with("terraform-") => Some("its last part must not start with `terraform-`".into()),
        _ if is_built_in && name != "terraform" => Some("the only built-in provider is `terraform`".into()),
        _ => None,
    })
}

/// A namespace and a name are each like one label of a host name.
fn fault_in_part(part: &str) -> Option<String> {
    let has_stray_dash = part.starts_with('-') || part.ends_with('-') || part.contains("--");
    fault_in_letters(part, "-").or_else(|| has_stray_dash.then(|| "a `-` must stand between letters or digits".into()))
}

fn fault_in_letters(part: &str, punctuation: &str) -> Option<String> {
    match part.chars().find(|letter| !letter.is_alphanumeric() && !punctuation.contains(*letter)) {
        Some(stray) => Some(format!("it contains `{stray}`")),
        None => (!part.contains(char::is_alphanumeric)).then(|| "a part has no name".into()),
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(host) = &self.host {
            write!(formatter, "{host}/")?;
        }
        write!(formatter, "{}/{}", self.namespace, self.name)
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    #[test]
    fn reads_sources() {
        let sources = [
            "Mongey/kafka",
            "aws",
            "registry.terraform.io/hashicorp/aws",
            "registry.opentofu.org/hashicorp/aws",
            "Example.com:8443/corp/aws",
            "a/b/c/d",
            "hashicorp/",
            "../corp/aws",
            "hashicorp/aws ",
            "my_corp/aws",
            "corp/aws-",
            "corp/terraform-provider-aws",
            "terraform.io/builtin/aws",
        ];
        let lines = sources.map(|source| match Address::parse(source) {
            Ok(address) => format!("{address}\n"),
            Err(error) => format!("{error}\n"),
        });
        expect![[r#"
            mongey/kafka
            hashicorp/aws
            hashicorp/aws
            hashicorp/aws
            example.com:8443/corp/aws
            `a/b/c/d` is not a provider source such as `hashicorp/aws`: it has more than three parts
            `hashicorp/` is not a provider source such as `hashicorp/aws`: a part has no name
            `../corp/aws` is not a provider source such as `hashicorp/aws`: a part has no name
            `hashicorp/aws ` is not a provider source such as `hashicorp/aws`: it contains ` `
            `my_corp/aws` is not a provider source such as `hashicorp/aws`: it contains `_`
            `corp/aws-` is not a provider source such as `hashicorp/aws`: a `-` must stand between letters or digits
            `corp/terraform-provider-aws` is not a provider source such as `hashicorp/aws`: its last part must not start with `terraform-`
            `terraform.io/builtin/aws` is not a provider source such as `hashicorp/aws`: the only built-in provider is `terraform`
        "#]]
        .assert_eq(&lines.concat());
    }

    #[test]
    fn implies_the_built_in_provider() {
        assert_eq!(Address::implied("terraform"), Address::parse("terraform.io/builtin/terraform").unwrap());
        assert!(!Address::implied("aws").is_built_in());
    }
}
