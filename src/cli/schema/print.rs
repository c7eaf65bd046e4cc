//! `tf-analyzer schema print`: a bundle as plain text.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::cli::terminal;
use crate::schema::{Address, ProviderDescription, Version, bundles};

#[derive(clap::Args)]
pub struct Arguments {
    /// A bundle's file, or the source address of a bundled provider, such as hashicorp/aws
    bundle: String,
    /// The bundled provider's version, or only its major version
    version: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let path = Path::new(&arguments.bundle);
    let is_file = arguments.version.is_none() && (path.is_file() || path.extension() == Some("bundle".as_ref()));
    let description = if is_file { read_bundle(path)? } else { bundled(arguments)? };
    terminal::print(&description.to_text())
}

pub fn read_bundle(path: &Path) -> Result<ProviderDescription> {
    let read = || ProviderDescription::from_archive(fs::read(path)?);
    read().with_context(|| format!("cannot read `{}`", path.display()))
}

fn bundled(arguments: &Arguments) -> Result<ProviderDescription> {
    let address = Address::parse(&arguments.bundle)?;
    let default = bundles::get(&address).with_context(|| format!("`{address}` is neither a file nor bundled"))?;
    let Some(wanted) = &arguments.version else { return default.describe() };
    let version = Version::parse(wanted)?;
    let is_wanted = |bundled: &Version| *bundled == version || !wanted.contains('.');
    match bundles::of_major(&address, version.major()) {
        Some(bundle) if bundle.version.as_ref().is_none_or(is_wanted) => bundle.describe(),
        _ => {
            let majors = bundles::majors(&address).into_iter();
            let versions = majors.filter_map(|major| bundles::of_major(&address, major)?.version.clone());
            let versions: Vec<_> = versions.map(|version| version.to_string()).collect();
            bail!("`{address}` {wanted} is not bundled, only {}", versions.join(", "))
        }
    }
}
