//! Links from providers, their types and module sources to their public documentation.

use crate::module::{LinkedModule, SourceFile, StackKind, Symbol};
use crate::schema::{PUBLIC_REGISTRIES, Provider, Version};
use crate::syntax::{Block, Span};

/// The links in source order, each with the span of the text to underline.
pub fn links(linked: &LinkedModule, file: &SourceFile) -> Vec<(Span, String)> {
    let mut links = Vec::new();
    for block in file.body().blocks().filter(|_| file.kind.declares()) {
        links.extend(block_link(linked, file, block));
        if block.kind.name == "check" {
            links.extend(block.body.blocks_of("data").filter_map(|scoped| block_link(linked, file, scoped)));
        }
    }
    for (local_name, requirement) in &linked.module.requirements {
        let span = requirement.source().map_or(requirement.entry.name.span, |source| source.span);
        let provider = linked.providers.get(local_name).filter(|_| span.file == file.id());
        links.extend(provider.and_then(|provider| Some((span, provider_page(provider)?))));
    }
    // A label is empty until its name is typed, and an editor that gets an empty link drops all the others.
    links.retain(|(span, _)| span.start < span.end);
    links.sort();
    links
}

fn block_link(linked: &LinkedModule, file: &SourceFile, block: &Block) -> Option<(Span, String)> {
    let label = block.labels.first()?.name_span;
    match Symbol::declared_in(file.kind, block)? {
        Symbol::Resource { kind, type_name, .. } => {
            Some((label, linked.provider_of(block)?.documentation_url(kind, &type_name)?))
        }
        Symbol::Provider { .. } | Symbol::Stack { kind: StackKind::Provider, .. } => {
            Some((label, provider_page(linked.provider_of(block)?)?))
        }
        Symbol::Call(_) | Symbol::Stack { kind: StackKind::Component, .. } => {
            let source = &block.body.attribute("source")?.value;
            let version = block.body.attribute("version").and_then(|version| version.value.as_str());
            Some((source.span, module_page(source.as_str()?, version.map_or("", |version| version))?))
        }
        _ => None,
    }
}

fn provider_page(provider: &Provider) -> Option<String> {
    let address = Some(&provider.address).filter(|address| address.host.is_none())?;
    let release = provider.version.as_ref().filter(|version| version.is_release());
    let release = release.map_or_else(|| "latest".to_owned(), Version::to_string);
    Some(format!("https://registry.terraform.io/providers/{address}/{release}/docs"))
}

/// The page of a module in a public registry or on GitHub.
fn module_page(source: &str, version: &str) -> Option<String> {
    let (location, query) = source.split_once('?').unwrap_or((source, ""));
    let location = location.trim_start_matches("git::").trim_start_matches("https://");
    let (package, folder) = match location.split_once("//") {
        Some((package, folder)) => (package, is_plain_path(folder).then_some(folder)),
        None => (location, None),
    };
    match package.strip_prefix("github.com/").or_else(|| package.strip_prefix("git@github.com:")) {
        Some(repository) => github_page(repository, folder, query),
        None if query.is_empty() => registry_page(package, folder, version),
        None => None,
    }
}

fn github_page(repository: &str, folder: Option<&str>, query: &str) -> Option<String> {
    if !is_plain_path(repository) {
        return None;
    }
    let revision = query.split('&').find_map(|pair| pair.strip_prefix("ref="));
    let revision = revision.filter(|name| is_plain_path(name)).unwrap_or("HEAD");
    let (repository, folder) = (repository.trim_end_matches(".git"), folder.unwrap_or_default());
    Some(format!("https://github.com/{repository}/tree/{revision}/{folder}"))
}

fn registry_page(package: &str, folder: Option<&str>, version: &str) -> Option<String> {
    let without_host = PUBLIC_REGISTRIES.iter().find_map(|host| package.strip_prefix(host)?.strip_prefix('/'));
    let package = without_host.unwrap_or(package);
    if !is_plain_path(package) || package.contains('.') || package.split('/').count() != 3 {
        return None;
    }
    let release = match Version::parse(version.trim_start_matches(['=', ' ']).trim_end()) {
        Ok(exact) => exact.to_string(),
        Err(_) => "latest".to_owned(),
    };
    let page = format!("https://registry.terraform.io/modules/{package}/{release}");
    match folder.and_then(|folder| folder.strip_prefix("modules/")) {
        Some(submodule) => Some(format!("{page}/submodules/{submodule}")),
        None => Some(page),
    }
}

/// Whether a path can go into a URL as it is.
fn is_plain_path(path: &str) -> bool {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
    path.split('/').all(|part| !part.is_empty() && !part.starts_with('.') && part.chars().all(is_plain))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::module::fixture::Fixture;

    #[test]
    fn links_only_what_has_a_public_page() {
        let fixture = Fixture::new(
            r#"
terraform {
  required_providers {
    acme = { source = "acme/acme" }
    corp = { source = "example.com/corp/corp" }
  }
}
provider "acme" {}
provider "" {}
resource "" "name" {}
data "acme_widget" "a" {}
resource "corp_thing" "b" {}
module "pinned" {
  source  = "acme/net/aws//modules/peering"
  version = "5.1.0"
}
module "ranged" {
  source  = "registry.terraform.io/acme/net/aws"
  version = "~> 5.0"
}
module "git" { source = "git::https://github.com/acme/net.git//vpc?ref=v1" }
module "secret" { source = "git::https://user:token@github.com/acme/net.git" }
module "private" { source = "example.com/acme/net/aws" }
module "local" { source = "./a/b" }
#- .terraform.lock.hcl
provider "registry.terraform.io/acme/acme" { version = "1.2.3" }
"#,
        );
        let found = links(fixture.module(), &fixture.files[0]);
        expect![[r#"
            "acme/acme" https://registry.terraform.io/providers/acme/acme/1.2.3/docs
            acme https://registry.terraform.io/providers/acme/acme/1.2.3/docs
            acme_widget https://registry.terraform.io/providers/acme/acme/1.2.3/docs/data-sources/widget
            "acme/net/aws//modules/peering" https://registry.terraform.io/modules/acme/net/aws/5.1.0/submodules/peering
            "registry.terraform.io/acme/net/aws" https://registry.terraform.io/modules/acme/net/aws/latest
            "git::https://github.com/acme/net.git//vpc?ref=v1" https://github.com/acme/net/tree/v1/vpc
        "#]]
        .assert_eq(&found.iter().map(|(span, url)| format!("{} {url}\n", fixture.text(*span))).collect::<String>());
    }
}
