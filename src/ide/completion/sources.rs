//! Where providers and modules come from: entries of `required_providers`, and local paths.

use std::path::Path;

use super::snippet::escape;
use super::{Completion, CompletionKind, Word, labels};
use crate::ide::place::Place;
use crate::module::{RemoteSource, SourceKind};
use crate::schema::{Provider, bundles};
use crate::syntax::{Name, quote};

/// Whole entries of `required_providers`.
pub fn requirements(place: &Place, word: &Word, is_missing: impl Fn(&str) -> bool) -> Vec<Completion> {
    let mut entries = Vec::new();
    for (name, provider, rank) in labels::providers(place) {
        if !is_missing(&name) || provider.address.is_built_in() || provider.schema.is_none() {
            continue;
        }
        let source = provider.address.to_string();
        let mut item = Completion::new(name, CompletionKind::Module).detailed(&source).ranked(rank);
        if !word.rest.starts_with('=') {
            let (source, version) = (escape(&quote(&source)), constraint_for(&provider).unwrap_or_default());
            item.snippet += &format!(" = {{\n\tsource  = {source}\n\tversion = \"${{1:{version}}}\"\n}}");
        }
        entries.push(item);
    }
    entries
}

/// The values to offer for the `source` or `version` of an entry.
pub fn requirement_values(place: &Place, local_name: &Name, key: &str) -> Vec<Name> {
    match key {
        "source" => {
            let bundles = bundles::all().filter(|bundle| !bundle.address.is_built_in());
            let mut addresses: Vec<_> = bundles.map(|bundle| bundle.address.clone()).collect();
            addresses.sort_by_key(|address| address.name != *local_name);
            addresses.iter().map(|address| address.to_string().into()).collect()
        }
        "version" => {
            let provider = place.linked.providers.get(local_name);
            provider.and_then(|provider| constraint_for(provider)).map(Name::from).into_iter().collect()
        }
        _ => Vec::new(),
    }
}

/// A constraint that admits the version whose schema is at hand, and later ones that should not break it.
fn constraint_for(provider: &Provider) -> Option<String> {
    Some(provider.schema.as_ref()?.version.as_ref()?.compatible_range())
}

/// Whether the enclosing block has a module source that no registry serves, and so takes no `version`.
pub fn has_unversioned_source(place: &Place) -> bool {
    let call = place.blocks.last().filter(|block| block.kind.name == "module" || block.kind.name == "component");
    let Some(source) = call.and_then(|block| block.body.attribute("source")?.value.as_str()) else { return false };
    let kind = RemoteSource::parse(source).map(|remote| remote.kind);
    !source.is_empty() && !matches!(kind, Some(SourceKind::PublicRegistry(_) | SourceKind::PrivateRegistry))
}

/// The other modules of the snapshot, as paths from this one, nearest first.
pub fn local_modules(place: &Place) -> Vec<Name> {
    let own = &place.linked.module.directory;
    let others = place.snapshot.all().iter().filter(|other| !other.installed && other.module.has_configuration());
    let mut sources: Vec<(usize, Name)> = others.filter_map(|other| relative(own, &other.module.directory)).collect();
    sources.sort();
    sources.into_iter().map(|(_, source)| source).collect()
}

/// The path from one folder to another, and how many folders it goes up. Returns `None` if they are the same.
fn relative(from: &Path, to: &Path) -> Option<(usize, Name)> {
    let (ups, rest) = from.ancestors().enumerate().find_map(|(ups, base)| Some((ups, to.strip_prefix(base).ok()?)))?;
    let downs = rest.iter().map(|name| name.to_str()).collect::<Option<Vec<_>>>()?.join("/");
    let start = if ups == 0 { "./".to_owned() } else { "../".repeat(ups) };
    (from != to).then(|| (ups, (start + &downs).into()))
}
