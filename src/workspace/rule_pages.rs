//! Rules' pages as files, since a file is what every editor can open without a network.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Workspace, cache};

impl Workspace {
    /// Writes the page of a rule that is in force for the folder into the cache, unless it is there.
    pub fn rule_page(&self, directory: &Path, code: &str) -> Result<PathBuf> {
        let page = self.registry(directory).describe(code).with_context(|| format!("there is no rule `{code}`"))?.page;
        let folder = cache::folder_named("rules").context("cannot find the cache folder")?;
        // Two releases or two packs may have different pages for one code.
        let version = format!("{:08x}", crc32fast::hash(page.as_bytes()));
        // A pack chooses its own codes.
        let name = code.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
        let path = folder.join(version).join(format!("{name}.md"));
        cache::keep_file(&path, &page).with_context(|| format!("cannot write `{}`", path.display()))?;
        Ok(path)
    }
}
