//! What the public registry has: the sources and versions of modules and providers.

use super::{Completion, CompletionKind, Completions, Rank, Word};
use crate::ide::place::{Place, Subexpr};
use crate::module::{Offer, Published, RemoteSource};
use crate::schema::Version;
use crate::syntax::Name;

/// Adds to the values of a `source` or a `version`. While a download is under way, the list is marked
/// incomplete so that the editor asks again.
pub fn add(place: &Place, subexpr: &Subexpr, word: &Word, found: &mut Completions) {
    let (Some(published), Some(keys)) = (place.snapshot.published.as_deref(), &subexpr.keys) else { return };
    let argument = &subexpr.attribute.name.name;
    let offers = match (argument.as_str(), keys.first().map(Name::as_str)) {
        ("source", None) if place.is_at(&["module"]) => module_sources(published, word),
        ("version", None) if place.is_at(&["module"]) => module_versions(place, published),
        (_, Some("source")) if place.is_among_requirements() => published.providers().map(|offers| offers.to_vec()),
        (_, Some("version")) if place.is_among_requirements() => provider_versions(place, published, argument),
        _ => return,
    };
    let known = Vec::from_iter(found.items.iter().map(|item| item.label.to_lowercase()));
    let wanted =
        offers.iter().flatten().filter(|it| word.matches(&[&it.source]) && !known.contains(&it.source.to_lowercase()));
    // Many names have the typed letters somewhere, so those that have them in one piece go first.
    let (whole, scattered): (Vec<_>, Vec<_>) = wanted.partition(|offer| offer.source.contains(word.typed));
    let items = whole.into_iter().chain(scattered).map(|Offer { source, description }| {
        let item = Completion::string(word, source.clone(), CompletionKind::Value);
        item.documented(Some(description)).ranked(Rank::Expected)
    });
    found.add_limited(items);
    found.is_incomplete |= offers.is_none() && published.may_grow();
}

fn module_sources(published: &dyn Published, word: &Word) -> Option<Vec<Offer>> {
    if word.typed.starts_with('.') {
        return Some(Vec::new());
    }
    let Some((address, _)) = word.typed.split_once("//") else { return Some(published.modules()?.to_vec()) };
    let Some(package) = RemoteSource::parse(address).and_then(|source| source.package().cloned()) else {
        return Some(Vec::new());
    };
    Some(published.submodules(&package)?.iter().map(|folder| plain(format!("{address}//{folder}"))).collect())
}

fn module_versions(place: &Place, published: &dyn Published) -> Option<Vec<Offer>> {
    let source = place.linked.module.constant_argument(place.declaration()?, "source")?;
    Some(constraints(&published.module_releases(RemoteSource::parse(&source)?.package()?)?))
}

fn provider_versions(place: &Place, published: &dyn Published, local_name: &Name) -> Option<Vec<Offer>> {
    Some(constraints(&published.provider_releases(&place.linked.providers.get(local_name)?.address)?))
}

/// The series of the newest release, and then each release.
fn constraints(releases: &[Version]) -> Vec<Offer> {
    let stable = || releases.iter().filter(|release| release.is_stable());
    stable().take(1).map(Version::compatible_range).chain(stable().map(Version::to_string)).map(plain).collect()
}

fn plain(text: String) -> Offer {
    Offer { source: text.into(), description: String::new() }
}
