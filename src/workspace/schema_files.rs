//! The output of `terraform providers schema -json`, in files that the user names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::{Workspace, disk};
use crate::schema::{ProviderDescription, ProviderSchema};

const MAX_SCHEMA_MIB: u64 = 1024;
const FASTEST_COMPRESSION: i32 = 1;

pub fn read_schema_file(path: &Path) -> Result<Vec<ProviderDescription>> {
    ProviderDescription::read_json(&disk::read_decoded(path, MAX_SCHEMA_MIB)?.text)
}

impl Workspace {
    /// A root's schema files. Those from the command line or the editor come first.
    pub(super) fn schema_files(&self, root: &Path) -> Vec<(PathBuf, Arc<[Arc<ProviderSchema>]>)> {
        let (options, settings) = (self.options(), self.settings(root));
        let load =
            |path: &PathBuf| (path.clone(), self.installation.schema_files.get(path, || self.read_schemas(path)));
        options.settings_in(root).schemas.iter().chain(&settings.schemas).map(load).collect()
    }

    fn read_schemas(&self, path: &Path) -> Arc<[Arc<ProviderSchema>]> {
        self.watch_file(path);
        let store = |description: &ProviderDescription| {
            ProviderSchema::from_archive(description.to_archive(FASTEST_COMPRESSION)).map(Arc::new)
        };
        read_schema_file(path).and_then(|all| all.iter().map(store).collect()).unwrap_or_else(|error| {
            self.notifier.problem(format!("cannot read the schema file `{}`: {error:#}", path.display()));
            Arc::default()
        })
    }
}
