//! Reads the source of a module that is in a registry or a Git repository.

use std::fmt;

use percent_encoding::percent_decode_str;
use regex::regex;

use crate::schema::{Constraints, PUBLIC_REGISTRIES};
use crate::syntax::Name;

#[derive(Clone, Debug, PartialEq)]
pub struct RemoteSource {
    /// See [`location_of`].
    pub location: String,
    /// The module's path within the package or repository. It is empty for the top.
    pub folder: String,
    pub kind: SourceKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SourceKind {
    PublicRegistry(Package),
    PrivateRegistry,
    Git { revision: Option<String> },
}

/// A module of the public registries, as `NAMESPACE/NAME/SYSTEM` in lower case. It can go into a URL as it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Package(Name);

impl fmt::Display for Package {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl RemoteSource {
    /// Returns `None` for a local path, an archive, and a folder that leaves its package.
    pub fn parse(source: &str) -> Option<Self> {
        if source.starts_with('.') {
            return None;
        }
        let (address, query) = source.split_once('?').unwrap_or((source, ""));
        let after_scheme = address.find("://").map_or(0, |scheme_end| scheme_end + "://".len());
        let folder_start = address[after_scheme..].find("//").map_or(address.len(), |offset| after_scheme + offset);
        let (address, folder) = address.split_at(folder_start);
        let (mut location, mut folder) = (location_of(address), folder.to_owned());
        let is_shorthand = address.starts_with("github.com/") || address.starts_with("bitbucket.org/");
        if is_shorthand && let Some((third_slash, _)) = address.match_indices('/').nth(2) {
            (location, folder) =
                (location_of(&address[..third_slash]), format!("{}/{folder}", &address[third_slash..]));
        }
        let kind = if is_shorthand || address.starts_with("git::") || address.starts_with("git@") {
            let revision = query.split('&').find_map(|pair| pair.strip_prefix("ref="));
            SourceKind::Git { revision: revision.map(|name| percent_decode_str(name).decode_utf8_lossy().into_owned()) }
        } else if !query.is_empty() || !is_registry_address(address) {
            return None;
        } else if location.split('/').count() == 3 {
            SourceKind::PublicRegistry(Package(location.as_str().into()))
        } else {
            SourceKind::PrivateRegistry
        };
        let steps = Vec::from_iter(folder.split('/').filter(|step| !["", "."].contains(step)));
        let stays_inside = steps.iter().all(|step| *step != ".." && !step.contains(['\\', ':']));
        stays_inside.then(|| Self { location, folder: steps.join("/"), kind })
    }

    pub fn package(&self) -> Option<&Package> {
        if let SourceKind::PublicRegistry(package) = &self.kind { Some(package) } else { None }
    }
}

fn is_registry_address(address: &str) -> bool {
    regex!(r"(?-u)^(?:[\w-]+(?:\.[\w-]+)+(?::\d+)?/)?\w[\w-]*/\w[\w-]*/[0-9A-Za-z]+$").is_match(address)
}

/// The host and path that every spelling of an address has in common, in lower case and without credentials.
pub fn location_of(address: &str) -> String {
    let address = address.strip_prefix("git::").unwrap_or(address);
    let (has_scheme, rest) = address.split_once("://").map_or((false, address), |(_, rest)| (true, rest));
    let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
    let host = authority.rsplit('@').next().unwrap_or_default();
    // After a scheme a colon starts a port, and otherwise a path.
    let (host, first_step) =
        host.split_once(':').map_or((host, ""), |(host, after)| (host, if has_scheme { "" } else { after }));
    let host = if PUBLIC_REGISTRIES.contains(&host.to_lowercase().as_str()) { "" } else { host };
    let steps = Vec::from_iter([host, first_step].into_iter().chain(path.split('/')).filter(|step| !step.is_empty()));
    steps.join("/").trim_end_matches(".git").to_lowercase()
}

/// Reads a call's `version`. For a module, unlike a provider, `~> 5` sets no upper bound.
pub fn module_constraints(text: &str) -> Option<Constraints> {
    Constraints::parse(&regex!(r"~>(\s*v?[0-9]+\s*(?:,|$))").replace_all(text, ">=$1")).ok()
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    #[test]
    fn tells_where_a_source_leads() {
        let sources = [
            "Acme/net/aws",
            "registry.opentofu.org/acme/net/aws//./modules/core/",
            "app.example.com/acme/net/aws",
            "app.example.com:8443/acme/net/aws",
            "app.example.com/acme/net",
            "github.com/Acme/net/vpc?ref=fix%2Fone",
            "git@github.com:acme/net.git//vpc",
            "git::ssh://git@example.com:2222/acme/net.git?depth=1&ref=v1",
            "git::https://user:token@example.com/acme/net//a/b",
            "git::https://example.com/acme/net//../../etc",
            "https://example.com/acme/net.zip",
            "./acme/net/aws",
            "",
        ];
        let lines = sources.map(|source| match RemoteSource::parse(source) {
            Some(RemoteSource { location, folder, kind }) => format!("{location} [{folder}] {kind:?}\n"),
            None => "-\n".to_owned(),
        });
        expect![[r#"
            acme/net/aws [] PublicRegistry(Package("acme/net/aws"))
            acme/net/aws [modules/core] PublicRegistry(Package("acme/net/aws"))
            app.example.com/acme/net/aws [] PrivateRegistry
            app.example.com/8443/acme/net/aws [] PrivateRegistry
            -
            github.com/acme/net [vpc] Git { revision: Some("fix/one") }
            github.com/acme/net [vpc] Git { revision: None }
            example.com/acme/net [] Git { revision: Some("v1") }
            example.com/acme/net [a/b] Git { revision: None }
            -
            -
            -
            -
        "#]]
        .assert_eq(&lines.concat());
    }
}
