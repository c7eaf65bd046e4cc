//! Reads the service's answers, and keeps the little of each that we use. None of it is trusted.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, BufReader, Read};
use std::sync::Arc;

use regex::regex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Request;
use super::interface::ListedInterface;
use crate::module::{Offer, RemoteSource};
use crate::schema::manual::{ListedPage, PageList, plain_text};
use crate::schema::{Address, TypeKind, Version};
use crate::syntax::Name;

/// Completion offers no module that is less popular than this many others.
const MAX_OFFERED: usize = 5000;
/// The most characters that are kept of a description.
const MAX_SUMMARY: usize = 300;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// The service has no such thing, or may not show it.
    Absent,
    /// The most popular first.
    Offers(Arc<[Offer]>),
    /// The newest first.
    Releases(Arc<[Version]>),
    PageList(Arc<PageList>),
    Markdown(String),
    /// By each module's folder in the package, the text of a file that declares its inputs and outputs.
    Interfaces(BTreeMap<Name, String>),
}

impl Reply {
    pub fn read(request: &Request, mut body: impl Read) -> io::Result<Self> {
        Ok(match request {
            Request::Providers => providers(json(body)?),
            Request::Modules => modules(json(body)?),
            Request::ProviderReleases(_) | Request::ModuleReleases(_) => releases(json(body)?),
            Request::PageList(..) => page_list(json(body)?),
            Request::Interfaces(..) => interfaces(json(body)?),
            Request::Page(..) => {
                let mut bytes = Vec::new();
                body.read_to_end(&mut bytes)?;
                Self::Markdown(String::from_utf8_lossy(&bytes).into_owned())
            }
        })
    }
}

fn json<T: DeserializeOwned>(body: impl Read) -> io::Result<T> {
    Ok(serde_json::from_reader(BufReader::new(body))?)
}

fn summary(markdown: Option<&str>) -> String {
    plain_text(markdown.unwrap_or_default()).chars().take(MAX_SUMMARY).collect()
}

#[derive(Deserialize)]
struct TopProvider {
    addr: Name,
}

fn providers(listed: Vec<TopProvider>) -> Reply {
    let valid = listed.into_iter().filter(|it| Address::parse(&it.addr).is_ok());
    Reply::Offers(valid.map(|it| Offer { source: it.addr, description: String::new() }).collect())
}

#[derive(Deserialize)]
struct ModuleList {
    modules: Vec<ListedModule>,
}

#[derive(Deserialize)]
struct ListedModule {
    addr: ModuleAddress,
    description: Option<String>,
    #[serde(default)]
    popularity: i64,
    #[serde(default)]
    is_blocked: bool,
}

#[derive(Deserialize)]
struct ModuleAddress {
    display: Name,
}

fn modules(ModuleList { mut modules }: ModuleList) -> Reply {
    modules.sort_by_key(|module| Reverse(module.popularity));
    let is_public = |source: &str| RemoteSource::parse(source).is_some_and(|source| source.package().is_some());
    let offered = modules.into_iter().filter(|it| !it.is_blocked && is_public(&it.addr.display)).take(MAX_OFFERED);
    let offer = |it: ListedModule| Offer { source: it.addr.display, description: summary(it.description.as_deref()) };
    Reply::Offers(offered.map(offer).collect())
}

#[derive(Deserialize)]
struct ReleaseList {
    versions: Vec<Release>,
}

#[derive(Deserialize)]
struct Release {
    id: String,
}

fn releases(ReleaseList { versions }: ReleaseList) -> Reply {
    let mut releases = Vec::from_iter(versions.iter().filter_map(|release| Version::parse(&release.id).ok()));
    releases.sort_by(|left, right| right.cmp(left));
    releases.dedup();
    Reply::Releases(releases.into())
}

#[derive(Deserialize)]
struct ProviderRelease {
    docs: Chapters,
    #[serde(default)]
    incompatible_license: bool,
}

#[derive(Deserialize)]
struct Chapters {
    resources: Option<Vec<ChapterItem>>,
    datasources: Option<Vec<ChapterItem>>,
}

#[derive(Deserialize)]
struct ChapterItem {
    name: Option<Name>,
    title: Option<String>,
    description: Option<String>,
}

fn page_list(release: ProviderRelease) -> Reply {
    if release.incompatible_license {
        return Reply::Absent;
    }
    let mut pages = Vec::new();
    for (kind, items) in [(TypeKind::Resource, release.docs.resources), (TypeKind::Data, release.docs.datasources)] {
        for ChapterItem { name, title, description } in items.into_iter().flatten() {
            let Some(name) = name.filter(|name| is_plain_name(name)) else { continue };
            pages.push(ListedPage {
                kind,
                name,
                title: title.unwrap_or_default(),
                summary: summary(description.as_deref()),
            });
        }
    }
    Reply::PageList(Arc::new(PageList(pages)))
}

/// Whether the name is safe as one step of a URL's or a folder's path.
fn is_plain_name(name: &str) -> bool {
    regex!(r"(?-u)^\w[\w.-]*$").is_match(name)
}

#[derive(Deserialize)]
struct ModuleRelease {
    #[serde(flatten)]
    top: ListedInterface,
    submodules: Option<BTreeMap<Name, ListedInterface>>,
    #[serde(default)]
    incompatible_license: bool,
}

fn interfaces(release: ModuleRelease) -> Reply {
    if release.incompatible_license {
        return Reply::Absent;
    }
    let submodules = release.submodules.into_iter().flatten().filter(|(name, _)| is_plain_name(name));
    let all = submodules.map(|(name, it)| (format!("modules/{name}").into(), it)).chain([("".into(), release.top)]);
    Reply::Interfaces(all.filter_map(|(folder, interface)| Some((folder, interface.to_source()?))).collect())
}
