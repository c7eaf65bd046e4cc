//! Reports a Git source that fetches the whole history for one tag or branch.

use crate::module::{Declaration, Module, RemoteSource, SourceKind, Symbol};
use crate::rules::{Diagnostic, Fix, Source};
use crate::syntax::TextEdit;

rule!("full-clone", Hint, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let calls = source.focus.declarations.iter().filter(|declared| matches!(declared.symbol, Symbol::Call(_)));
    found.extend(calls.filter_map(|call| check_call(source.module, call)));
}

fn check_call(module: &Module, call: &Declaration) -> Option<Diagnostic> {
    let address = module.constant_argument(call, "source")?;
    let SourceKind::Git { revision: Some(revision) } = RemoteSource::parse(&address)?.kind else { return None };
    // A shallow clone cannot start at a commit.
    let is_commit = revision.len() >= 7 && revision.bytes().all(|byte| byte.is_ascii_hexdigit());
    if is_commit || address.split(['?', '&']).any(|pair| pair.starts_with("depth=")) {
        return None;
    }
    let written = &call.argument("source")?.value;
    let inside_quotes = written.as_name().filter(|name| name.span != written.span);
    let edit = inside_quotes.map(|name| TextEdit::insert(name.span.file, name.span.end, "&depth=1"));
    let finding = Diagnostic::new(&RULE, written.span, format!("`{}` clones its whole repository", call.symbol));
    Some(finding.fix(Fix::new("Add `depth=1`", edit)))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check_fixed;

    #[test]
    fn a_commit_needs_the_history() {
        check_fixed(
            &RULE,
            r#"
module "tag" { source = "github.com/acme/net?ref=v1.2.0" }
module "shallow" { source = "github.com/acme/net?depth=1&ref=v1.2.0" }
module "commit" { source = "github.com/acme/net?ref=0a1b2c3d" }
"#,
            expect![[r#"
                main.tf:1 hint at «"github.com/acme/net?ref=v1.2.0"»: `module.tag` clones its whole repository
                  fix: Add `depth=1`
                #- main.tf
                module "tag" { source = "github.com/acme/net?ref=v1.2.0&depth=1" }
                module "shallow" { source = "github.com/acme/net?depth=1&ref=v1.2.0" }
                module "commit" { source = "github.com/acme/net?ref=0a1b2c3d" }
            "#]],
        );
    }
}
