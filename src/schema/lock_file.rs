//! The provider versions that `.terraform.lock.hcl` selects.

use std::collections::BTreeMap;

use super::{Address, Version};
use crate::syntax::{Block, Name, Tree};

pub struct LockFile {
    /// `None` where entries disagree.
    selections: BTreeMap<Address, Option<Selection>>,
}

#[derive(Clone, PartialEq)]
pub struct Selection {
    pub version: Version,
    /// The version as it is written, with any build metadata. It names the folder that `init` installs into.
    pub spelling: Name,
}

impl LockFile {
    /// An entry that cannot be read locks nothing. Nor do two that disagree, such as one for each public registry.
    pub fn read(tree: &Tree) -> Self {
        let mut selections = BTreeMap::new();
        for (address, selection) in tree.body.blocks_of("provider").filter_map(|block| entry(block)) {
            selections.entry(address).or_insert(Some(selection.clone())).take_if(|earlier| *earlier != selection);
        }
        Self { selections }
    }

    pub fn selection(&self, address: &Address) -> Option<&Selection> {
        self.selections.get(address)?.as_ref()
    }
}

fn entry(block: &Block) -> Option<(Address, Selection)> {
    let spelling = block.body.attribute("version")?.value.as_str()?.clone();
    Some((Address::parse(block.label(0)?).ok()?, Selection { version: Version::parse(&spelling).ok()?, spelling }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::FileId;

    #[test]
    fn reads_each_sound_entry_that_no_other_contradicts() {
        let text = r#"
provider "registry.opentofu.org/mongey/kafka" {
  version     = "0.13.1"
  constraints = "~> 0.13"
}
provider "registry.terraform.io/hashicorp/aws" {
  version = "six"
}
provider "registry.opentofu.org/hashicorp/tls" { version = "4.0.0" }
provider "registry.terraform.io/hashicorp/tls" { version = "4.1.0" }
provider "registry.opentofu.org/hashicorp/null" { version = "3.0.0" }
provider "registry.terraform.io/hashicorp/null" { version = "3.0.0" }
provider "example.com:8443/corp/tls" { version = "1.0.0-rc.1+corp" }
"#;
        let lock = LockFile::read(&Tree::parse(FileId(0), text));
        let locked = |source| Some(lock.selection(&Address::parse(source).unwrap())?.version.to_string());
        assert_eq!(
            ["Mongey/kafka", "aws", "tls", "null", "example.com:8443/corp/tls"].map(locked),
            [Some("0.13.1"), None, None, Some("3.0.0"), Some("1.0.0-rc.1")].map(|version| version.map(String::from))
        );
    }
}
