//! `tf-analyzer schema`: builds a bundle, and shows which schemas a module uses.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::{MultiProgress, ProgressBar};

use super::{COULD_NOT_RUN, terminal};
use crate::plugin::{Limits, Plugin};
use crate::schema::{Address, BlockSchema, Facts, ProviderDescription, Version};
use crate::workspace::paths::normalize;
use crate::workspace::{Event, Options, Workspace, disk};

const MAX_SCHEMA_MIB: u64 = 1024;
const BEST_COMPRESSION: i32 = 19;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Say which schema each provider of a module uses in the editor, and why
    Show {
        /// The module's folder
        #[arg(default_value = ".")]
        directory: PathBuf,
    },
    /// Build a bundle: a provider's schema and facts, without its descriptions
    Build(BuildArguments),
}

#[derive(clap::Args)]
pub struct BuildArguments {
    /// The provider's source address, such as hashicorp/aws
    source: String,
    /// The provider's version
    version: String,
    #[command(flatten)]
    origin: Origin,
    /// Where to write the bundle
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Origin {
    /// Run this provider and probe all of its types, which can take many minutes
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// Read the output of `terraform providers schema -json`, which has no facts
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

pub fn run(command: &Command) -> Result<ExitCode> {
    match command {
        Command::Show { directory } => show(directory),
        Command::Build(arguments) => build(arguments).map(|()| ExitCode::SUCCESS),
    }
}

fn show(directory: &Path) -> Result<ExitCode> {
    let folder = normalize(&terminal::working_directory()?.join(directory));
    fs::read_dir(&folder).with_context(|| format!("cannot read the folder `{}`", directory.display()))?;
    let (sender, events) = std::sync::mpsc::channel();
    let spinners = MultiProgress::new();
    let options = Options {
        roots: super::check::repositories([folder.clone()].into_iter()),
        waits_for_providers: true,
        ..Options::default()
    };
    let workspace = Workspace::new(options, move |event| match event {
        Event::Working { title, finished } => terminal::show_progress(&spinners, &title, finished),
        other => _ = sender.send(other),
    });
    let snapshot = workspace.snapshot_with_callers(&folder);
    let linked = snapshot.module_at(&folder).filter(|linked| linked.module.has_configuration());
    let providers = &linked.with_context(|| format!("`{}` holds no module", directory.display()))?.providers;
    let mut text: String =
        providers.iter().map(|(name, provider)| format!("{name}: {}\n", provider.explain())).collect();
    if text.is_empty() {
        text += "the module uses no provider\n";
    }
    let (mut problems, mut untrusted) = (Vec::new(), None);
    for event in events.try_iter() {
        match event {
            Event::Problem(problem) => problems.push(problem),
            Event::TrustNeeded(root) => untrusted = Some(root),
            Event::Changed | Event::Working { .. } => {}
        }
    }
    if let Some(root) = untrusted {
        let root = root.display();
        text += &format!(
            "the providers installed in `{root}` are run only by `check`, until `tf-analyzer trust` allows them\n"
        );
    }
    terminal::print(&terminal::harmless(&text))?;
    problems.iter().for_each(|problem| terminal::complain(problem));
    Ok(if problems.is_empty() { ExitCode::SUCCESS } else { COULD_NOT_RUN.into() })
}

fn build(arguments: &BuildArguments) -> Result<()> {
    let (address, version) = (Address::parse(&arguments.source)?, Version::parse(&arguments.version)?);
    let output = &arguments.output;
    let cannot_write = || format!("cannot write `{}`", output.display());
    // A bad path should not show only after the probe.
    ensure!(!output.is_dir(), "{}: it is a folder", cannot_write());
    tempfile::tempfile_in(std::path::absolute(output)?.with_file_name("")).with_context(cannot_write)?;

    let description = match (&arguments.origin.binary, &arguments.origin.json) {
        (Some(binary), _) => {
            probe(binary, address, version).with_context(|| format!("cannot probe `{}`", binary.display()))?
        }
        (_, json) => {
            let json = json.as_ref().context("no provider is given")?;
            read(json, &address, version).with_context(|| format!("cannot read `{}`", json.display()))?
        }
    };
    let description = description.without_descriptions();
    disk::write_atomically(output, description.to_archive(BEST_COMPRESSION)).with_context(cannot_write)?;
    terminal::print(&summary(&description))
}

fn read(json: &Path, address: &Address, version: Version) -> Result<ProviderDescription> {
    let descriptions = ProviderDescription::read_json(&disk::read_text(json, MAX_SCHEMA_MIB)?)?;
    let description = descriptions.into_iter().find(|description| description.address == *address);
    Ok(ProviderDescription { version: Some(version), ..description.with_context(|| format!("it lacks `{address}`"))? })
}

fn probe(binary: &Path, address: Address, version: Version) -> Result<ProviderDescription> {
    // A busy machine must make the build slow, not incomplete.
    let patient = Duration::from_secs(1800);
    let plugin =
        Plugin::new(binary.into(), Limits { start: patient, schema: patient, validation: patient, idle: patient });
    let mut description = plugin.describe(address, Some(version))?;
    for ((kind, name), block) in
        ProgressBar::new(description.types.len() as u64).wrap_iter(description.types.iter_mut())
    {
        plugin.probe(*kind, name, block).with_context(|| format!("in `{}`", name.escape_debug()))?.add_to(block);
    }
    Ok(ProviderDescription { probed: true, ..description })
}

fn summary(description: &ProviderDescription) -> String {
    fn gather<'a>(block: &'a BlockSchema, facts: &mut Vec<&'a Facts>) {
        facts.extend(block.attributes.values().filter_map(|attribute| attribute.facts.as_deref()));
        let nested_attributes = block.attributes.values().filter_map(|attribute| attribute.nested.as_ref());
        nested_attributes.chain(block.blocks.values()).for_each(|nested| gather(&nested.block, facts));
    }
    let mut facts = Vec::new();
    description.types.values().for_each(|block| gather(block, &mut facts));
    let count = |has: fn(&Facts) -> bool| facts.iter().filter(|facts| has(facts)).count();
    format!(
        "{} types, {} value lists, {} ranges, {} lengths, {} patterns, {} item counts, {} relations\n",
        description.types.len(),
        count(|facts| facts.allowed.is_some()),
        count(|facts| facts.range.is_some()),
        count(|facts| facts.length.is_some()),
        count(|facts| facts.pattern.is_some()),
        count(|facts| facts.items.is_some()),
        description.types.values().map(|block| block.relations.len()).sum::<usize>(),
    )
}
