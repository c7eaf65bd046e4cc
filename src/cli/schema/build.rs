//! `tf-analyzer schema build`: makes a bundle from a provider's binary, its JSON schema or a bundle's text.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;

use super::print::read_bundle;
use crate::cli::terminal;
use crate::plugin::{Plugin, Timeouts};
use crate::schema::{Address, BlockSchema, Facts, ProviderDescription, Version};
use crate::workspace::{disk, read_schema_file};

const BEST_COMPRESSION: i32 = 19;
const LARGEST_TEXT_MIB: u64 = 64;

#[derive(clap::Args)]
pub struct Arguments {
    /// The provider's source address, such as hashicorp/aws
    #[arg(required_unless_present = "text", conflicts_with = "text")]
    source: Option<String>,
    /// The provider's version
    #[arg(required_unless_present = "text")]
    version: Option<String>,
    #[command(flatten)]
    input: ProviderInput,
    /// Read the binary's schema, and do not probe it
    #[arg(long, conflicts_with_all = ["json", "text"])]
    shape_only: bool,
    /// Take facts from these bundles of nearby releases: those that several agree on, and other values as suggestions
    #[arg(long, value_name = "FILE", conflicts_with = "binary")]
    neighbour: Vec<PathBuf>,
    /// Where to write the bundle
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct ProviderInput {
    /// Run this provider and probe all of its types, which can take many minutes
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// Read the output of `terraform providers schema -json`, which has no facts
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Read the output of `schema print`, which names its provider and version
    #[arg(long, value_name = "FILE")]
    text: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let output = &arguments.output;
    let cannot_write = || format!("cannot write `{}`", output.display());
    // The output path is tested now, so that a bad one does not waste the probe.
    ensure!(!output.is_dir(), "{}: it is a folder", cannot_write());
    tempfile::tempfile_in(std::path::absolute(output)?.with_file_name("")).with_context(cannot_write)?;

    let mut description = describe(arguments)?.without_descriptions();
    if !arguments.neighbour.is_empty() {
        let neighbours: Vec<_> = arguments.neighbour.iter().map(|path| read_bundle(path)).collect::<Result<_>>()?;
        description.borrow_facts(&neighbours);
    }
    disk::write_atomically(output, description.to_archive(BEST_COMPRESSION)).with_context(cannot_write)?;
    terminal::print(&summary(&description))
}

fn describe(arguments: &Arguments) -> Result<ProviderDescription> {
    let cannot = |verb: &str, path: &Path| format!("cannot {verb} `{}`", path.display());
    let input = &arguments.input;
    if let Some(text) = &input.text {
        let read = || ProviderDescription::read_text(&disk::read_text(text, LARGEST_TEXT_MIB)?);
        return read().with_context(|| cannot("read", text));
    }
    let address = Address::parse(arguments.source.as_deref().unwrap_or_default())?;
    let version = Version::parse(arguments.version.as_deref().unwrap_or_default())?;
    if let Some(binary) = &input.binary {
        return ask(binary, address, version, arguments.shape_only).with_context(|| cannot("probe", binary));
    }
    let json = input.json.as_ref().context("no provider is given")?;
    read_json(json, &address, version).with_context(|| cannot("read", json))
}

fn read_json(json: &Path, address: &Address, version: Version) -> Result<ProviderDescription> {
    let description = read_schema_file(json)?.into_iter().find(|description| description.address == *address);
    Ok(ProviderDescription { version: Some(version), ..description.with_context(|| format!("it lacks `{address}`"))? })
}

fn ask(binary: &Path, address: Address, version: Version, shape_only: bool) -> Result<ProviderDescription> {
    // A busy machine must make the build slow, not incomplete.
    let long = Duration::from_secs(1800);
    let plugin =
        Plugin::new(binary.to_owned().into(), Timeouts { start: long, schema: long, validation: long, idle: long });
    let mut description = plugin.describe(address, Some(version))?;
    if shape_only {
        return Ok(description);
    }
    for ((kind, name), block) in
        ProgressBar::new(description.types.len() as u64).wrap_iter(description.types.iter_mut())
    {
        plugin.probe(*kind, name, block).with_context(|| format!("in `{}`", name.escape_debug()))?.add_to(block);
    }
    Ok(ProviderDescription { probed: true, ..description })
}

fn summary(description: &ProviderDescription) -> String {
    let blocks = description.types.values().flat_map(BlockSchema::distinct_blocks);
    let attributes = blocks.flat_map(|block| block.attributes.values());
    let facts: Vec<_> = attributes.filter_map(|attribute| attribute.facts.as_deref()).collect();
    let count = |has: fn(&Facts) -> bool| facts.iter().filter(|facts| has(facts)).count();
    format!(
        "{} types, {} value lists, {} ranges, {} lengths, {} patterns, {} exclusions, {} maps' keys, {} item counts, {} relations\n",
        description.types.len(),
        count(|facts| facts.allowed.is_some()),
        count(|facts| facts.range.is_some()),
        count(|facts| facts.length.is_some()),
        count(|facts| facts.pattern.is_some()),
        count(|facts| !facts.forbidden.is_empty()),
        count(|facts| facts.keys.is_some()),
        count(|facts| facts.items.is_some()),
        description.types.values().map(|block| block.relations.len()).sum::<usize>(),
    )
}
