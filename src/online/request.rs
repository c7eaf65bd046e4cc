//! The questions that the service answers. Each holds only public names, and names that the service itself has listed.

use std::fmt;

use crate::module::Package;
use crate::schema::manual::ListedPage;
use crate::schema::{Address, TypeKind, Version};
use crate::syntax::Name;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Request {
    Providers,
    ProviderReleases(PublicProvider),
    PageList(PublicProvider, Version),
    /// Without a page, the manual's front page, which describes the `provider` block.
    Page(PublicProvider, Version, Option<(TypeKind, Name)>),
    Modules,
    ModuleReleases(Package),
    Interfaces(Package, Version),
}

/// The address of a provider of the public registries. It can go into a URL as it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PublicProvider(String);

impl PublicProvider {
    pub fn of(address: &Address) -> Option<Self> {
        let text = address.to_string();
        (address.host.is_none() && text.is_ascii()).then_some(Self(text))
    }
}

impl Request {
    pub fn for_page(provider: PublicProvider, release: Version, page: Option<&ListedPage>) -> Self {
        Self::Page(provider, release, page.map(|page| (page.kind, page.name.clone())))
    }

    pub fn path(&self) -> String {
        let (providers, modules) = ("/registry/docs/providers", "/registry/docs/modules");
        match self {
            Self::Providers => "/top/providers?limit=500".to_owned(),
            Self::ProviderReleases(PublicProvider(name)) => format!("{providers}/{name}/index.json"),
            Self::PageList(PublicProvider(name), release) => format!("{providers}/{name}/v{release}/index.json"),
            Self::Page(PublicProvider(name), release, None) => format!("{providers}/{name}/v{release}/index.md"),
            Self::Page(PublicProvider(name), release, Some((kind, page))) => {
                format!("{providers}/{name}/v{release}/{}/{page}.md", chapter(*kind))
            }
            Self::Modules => format!("{modules}/index.json"),
            Self::ModuleReleases(package) => format!("{modules}/{package}/index.json"),
            Self::Interfaces(package, release) => format!("{modules}/{package}/v{release}/index.json"),
        }
    }

    /// Where a person can read a page.
    pub fn browser_url(&self) -> Option<String> {
        let Self::Page(PublicProvider(name), release, page) = self else { return None };
        let page = page.as_ref().map(|(kind, page)| format!("/docs/{}/{page}", chapter(*kind))).unwrap_or_default();
        Some(format!("https://search.opentofu.org/provider/{name}/v{release}{page}"))
    }

    /// The answer about one release never changes.
    pub fn is_about_one_release(&self) -> bool {
        matches!(self, Self::PageList(..) | Self::Page(..) | Self::Interfaces(..))
    }

    /// The most that an answer may have once it is unpacked.
    pub(super) fn max_mib(&self) -> u64 {
        match self {
            Self::Page(..) => 2,
            Self::Modules => 128,
            _ => 16,
        }
    }
}

fn chapter(kind: TypeKind) -> &'static str {
    if kind == TypeKind::Data { "datasources" } else { "resources" }
}

impl fmt::Display for Request {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Providers => write!(formatter, "the list of providers"),
            Self::Modules => write!(formatter, "the list of modules"),
            Self::ProviderReleases(PublicProvider(name)) => write!(formatter, "the releases of `{name}`"),
            Self::ModuleReleases(package) => write!(formatter, "the releases of `{package}`"),
            Self::PageList(PublicProvider(name), release) | Self::Page(PublicProvider(name), release, None) => {
                write!(formatter, "the manual of `{name}` {release}")
            }
            Self::Page(PublicProvider(name), release, Some((_, page))) => {
                write!(formatter, "the page `{page}` of `{name}` {release}")
            }
            Self::Interfaces(package, release) => write!(formatter, "the inputs of `{package}` {release}"),
        }
    }
}
