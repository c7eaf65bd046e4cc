//! Reports a call of a remote module whose code may change under it.

use super::{Style, lacks};
use crate::module::{Declaration, Module, RemoteSource, SourceKind, Symbol};
use crate::rules::{Diagnostic, Source};
use crate::schema::Version;

rule!("unpinned-module", Hint, written: check);

const MOVING_BRANCHES: [&str; 4] = ["main", "master", "default", "develop"];

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let (module, style) = (source.module, source.registry.style());
    for call in source.focus.declarations.iter().filter(|declared| matches!(declared.symbol, Symbol::Call(_))) {
        let Some(address) = module.constant_argument(call, "source") else { continue };
        found.extend(match RemoteSource::parse(&address).map(|remote| remote.kind) {
            Some(SourceKind::Git { revision }) => check_revision(call, "ref", revision.as_deref(), style),
            Some(_) => check_version(module, call, style),
            None if address.starts_with("hg::") => {
                let revision = address.split(['?', '&']).find_map(|pair| pair.strip_prefix("rev="));
                check_revision(call, "rev", revision, style)
            }
            None => None,
        });
    }
}

fn check_version(module: &Module, call: &Declaration, style: &Style) -> Option<Diagnostic> {
    if lacks(call, "version") {
        let message = format!("`{}` has no `version`, so `init` takes the newest", call.symbol);
        return Some(Diagnostic::new(&RULE, call.name_span, message));
    }
    let written = module.constant_argument(call, "version").filter(|_| style.exact_modules)?;
    let is_exact = Version::parse(written.trim().trim_start_matches('=').trim()).is_ok();
    let message = format!("`{}` admits more than one version", call.symbol);
    (!is_exact).then_some(Diagnostic::new(&RULE, call.argument("version")?.value.span, message))
}

fn check_revision(call: &Declaration, key: &str, revision: Option<&str>, style: &Style) -> Option<Diagnostic> {
    let is_moving = |name: &str| MOVING_BRANCHES.contains(&name) || style.moving_branches.iter().any(|it| it == name);
    let problem = match revision {
        None | Some("") => format!("has no `{key}`, so it follows the default branch"),
        Some(branch) if is_moving(branch) => format!("follows the branch `{branch}`"),
        Some(name) if style.exact_modules && Version::parse(name).is_err() => "is not pinned to a version".into(),
        Some(_) => return None,
    };
    Some(Diagnostic::new(&RULE, call.argument("source")?.value.span, format!("`{}` {problem}", call.symbol)))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn knows_registries_and_repositories() {
        check(
            &RULE,
            r#"
module "registry" { source = "acme/net/aws" }
module "ranged" {
  source  = "acme/net/aws"
  version = "~> 1.0"
}
module "bare" { source = "github.com/acme/net" }
module "branch" { source = "git::https://example.com/net.git//vpc?ref=main" }
module "tag" { source = "git@example.com:acme/net.git?ref=v1.2.0" }
module "mercurial" { source = "hg::https://example.com/net?rev=default" }
module "archive" { source = "https://example.com/net.zip" }
"#,
            expect![[r#"
                main.tf:1 hint at «registry»: `module.registry` has no `version`, so `init` takes the newest
                main.tf:6 hint at «"github.com/acme/net"»: `module.bare` has no `ref`, so it follows the default branch
                main.tf:7 hint at «"git::https://example.com/net.git//vpc?ref=main"»: `module.branch` follows the branch `main`
                main.tf:9 hint at «"hg::https://example.com/net?rev=default"»: `module.mercurial` follows the branch `default`
            "#]],
        );
    }
}
