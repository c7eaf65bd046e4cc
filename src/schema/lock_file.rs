//! The provider versions that `.terraform.lock.hcl` selects.

use std::collections::BTreeMap;

use super::{Address, Version};
use crate::syntax::{Block, Tree};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LockFile {
    versions: BTreeMap<Address, Version>,
}

impl LockFile {
    /// An entry that cannot be read locks nothing.
    pub fn read(tree: &Tree) -> Self {
        Self { versions: tree.body.blocks_of("provider").filter_map(|block| entry(block)).collect() }
    }

    pub fn version(&self, address: &Address) -> Option<&Version> {
        self.versions.get(address)
    }
}

fn entry(block: &Block) -> Option<(Address, Version)> {
    let version = block.body.attribute("version")?.value.as_str()?;
    Some((Address::parse(block.label(0)?).ok()?, Version::parse(version).ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::FileId;

    #[test]
    fn reads_each_sound_entry() {
        let text = r#"
provider "registry.opentofu.org/mongey/kafka" {
  version     = "0.13.1"
  constraints = "~> 0.13"
}
provider "registry.terraform.io/hashicorp/aws" {
  version = "six"
}
"#;
        let lock = LockFile::read(&Tree::parse(FileId(0), text));
        assert_eq!(lock.version(&Address::parse("Mongey/kafka").unwrap()), Some(&Version::new(0, 13, 1)));
        assert_eq!(lock.version(&Address::implied("aws")), None);
    }
}
