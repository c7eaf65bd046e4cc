//! The other units whose outputs a unit reads.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::config::Config;
use crate::module::{Dependency, UNIT_FILE, folder_of};
use crate::syntax::{Block, Name};

pub(super) fn of(own: &Config) -> BTreeMap<Name, Dependency> {
    let mut dependencies: BTreeMap<Name, Dependency> = BTreeMap::new();
    for (config, block) in own.merged_blocks("dependency") {
        let Some(name) = block.label(0) else { continue };
        // A deep merge lets a block add to the included one of its name.
        let earlier = dependencies.remove(name);
        let stand_ins = stand_ins_of(config, block).filter(|_| earlier.is_none());
        let folder = match block.body.attribute("config_path") {
            Some(_) => folder_named_by(config, block),
            None => earlier.and_then(|earlier| earlier.folder),
        };
        dependencies.insert(name.clone(), Dependency { folder, stand_ins });
    }
    dependencies
}

fn folder_named_by(config: &Config, block: &Block) -> Option<PathBuf> {
    let written = &block.body.attribute("config_path").filter(|_| !config.evaluation.reader.is_copied)?.value;
    let path = config.evaluation.path(config.evaluate(written).as_str()?);
    if block.body.attribute("enabled").is_none() {
        config.evaluation.require(&path, written.span, "folder");
    }
    Some(if path.ends_with(UNIT_FILE) { folder_of(&path).to_owned() } else { path })
}

/// The mock outputs that can still be read after the other unit's first apply. There are none unless an argument says
/// so. Returns `None` if their names are not known.
fn stand_ins_of(config: &Config, block: &Block) -> Option<Vec<Name>> {
    let keeps_mocks = |name: &str| matches!(name, "enabled" | "skip_outputs") || name.starts_with("mock_outputs_merge");
    if !block.body.attributes().any(|argument| keeps_mocks(&argument.name.name)) {
        return Some(Vec::new());
    }
    Some(config.argument(block, "mock_outputs")?.fields()?.keys().cloned().collect())
}
