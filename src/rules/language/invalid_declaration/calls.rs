//! Module calls that `init` refuses.

use super::{RULE, check_constraints};
use crate::module::{Declaration, RemoteSource, SourceKind, Symbol, Unlinked, local_source};
use crate::rules::language::common;
use crate::rules::{Diagnostic, Fix, Source};
use crate::syntax::{Expr, ExprKind, TextEdit, quote};

pub(super) fn check(source: &Source, call: &Declaration, found: &mut Vec<Diagnostic>) {
    found.extend(check_source(call));
    found.extend(check_folder(source, call));
    found.extend(check_version(call));
    found.extend(check_constants(source, call));
}

/// How `init` gets a module.
enum Delivery {
    Path,
    Registry,
    /// A repository, an archive, a bucket or an absolute path.
    Package,
}

fn delivery_of(source: &str) -> Option<Delivery> {
    if local_source("".as_ref(), source).is_some() {
        return Some(Delivery::Path);
    }
    let has_scheme = source.split('/').next().is_some_and(|start| start.contains(':'));
    let is_bucket = source.contains("googleapis.com/") || source.contains(".amazonaws.com/");
    match RemoteSource::parse(source).map(|remote| remote.kind) {
        Some(SourceKind::PublicRegistry(_) | SourceKind::PrivateRegistry) => Some(Delivery::Registry),
        // A repository on GitHub or Bitbucket is named with its owner.
        Some(SourceKind::Git { .. }) if !has_scheme && source.matches('/').count() < 2 => None,
        Some(SourceKind::Git { .. }) => Some(Delivery::Package),
        None if source.contains("//../") => None,
        None => (has_scheme || is_bucket || source.starts_with(['/', '\\'])).then_some(Delivery::Package),
    }
}

fn check_source(call: &Declaration) -> Option<Diagnostic> {
    let written = &call.argument("source")?.value;
    let path = match &written.kind {
        ExprKind::String(path) if delivery_of(path).is_none() => path,
        ExprKind::Null | ExprKind::Number(_) | ExprKind::Bool(_) | ExprKind::Tuple(_) | ExprKind::Object(_) => {
            return Some(Diagnostic::new(&RULE, written.span, "a module's `source` is a string"));
        }
        _ => return None,
    };
    let diagnostic = Diagnostic::new(&RULE, written.span, format!("`{path}` is not a module source"))
        .help("a local path starts with `./` or `../`, and a registry address is `NAMESPACE/NAME/SYSTEM`");
    let is_plain = |part: &str| !part.is_empty() && part.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
    let local = quote(&format!("./{path}"));
    let fix = Fix::new(format!("Change to {local}"), [TextEdit::replace(written.span, local)]);
    Some(diagnostic.fix(path.split('/').all(is_plain).then_some(fix)))
}

fn check_folder(source: &Source, call: &Declaration) -> Option<Diagnostic> {
    let (reason, path) =
        (source.linked.unlinked.get(call.symbol.name())?, source.module.constant_argument(call, "source")?);
    // Terragrunt copies the folders beside a unit's file into its module.
    let may_be_added = path.starts_with("./") && source.snapshot.is_run_by_a_unit(&source.module.directory);
    let is_doubtful = may_be_added && matches!(reason, Unlinked::Missing { nearest: None });
    missing_folder(&call.argument("source")?.value, &path, reason).filter(|_| !is_doubtful)
}

/// Checks the modules that test runs pick.
pub(super) fn check_picks(source: &Source, found: &mut Vec<Diagnostic>) {
    for written in source.module.picked_sources() {
        let Some(path) = written.as_str() else { continue };
        let reason = source.snapshot.absent_pick(source.linked, path);
        found.extend(reason.and_then(|reason| missing_folder(written, path, reason)));
    }
}

pub(in crate::rules::language) fn missing_folder(written: &Expr, path: &str, reason: &Unlinked) -> Option<Diagnostic> {
    let Unlinked::Missing { nearest } = reason else { return None };
    let diagnostic = Diagnostic::new(&RULE, written.span, format!("there is no folder `{path}`"));
    let Some(nearest) = nearest else { return Some(diagnostic) };
    let edit = written.as_str().map(|_| TextEdit::replace(written.span, quote(nearest)));
    Some(
        diagnostic
            .help(format!("did you mean `{nearest}`?"))
            .fix(Fix::new(format!("Change to {}", quote(nearest)), edit)),
    )
}

fn check_version(call: &Declaration) -> Option<Diagnostic> {
    let version = call.argument("version")?;
    if matches!(version.value.kind, ExprKind::Tuple(_) | ExprKind::Object(_)) {
        return Some(Diagnostic::new(
            &RULE,
            version.value.span,
            "a version constraint is a string, such as `\"~> 5.0\"`",
        ));
    }
    version.value.as_str()?;
    let message = match delivery_of(call.argument("source")?.value.as_str()?) {
        Some(Delivery::Path) => common::VERSION_OF_LOCAL_MODULE,
        Some(Delivery::Package) => "only a module from a registry can have a `version`\na Git source takes `?ref=TAG`",
        Some(Delivery::Registry) | None => return check_constraints(&version.value),
    };
    Some(Diagnostic::new(&RULE, version.name.span, message))
}

/// A `const` variable gets its value at `init`, before any resource or module has one.
fn check_constants(source: &Source, call: &Declaration) -> Option<Diagnostic> {
    let child = source.snapshot.child(source.linked, call.symbol.name())?;
    call.block()?.body.attributes().find_map(|argument| {
        argument.value.as_reference()?;
        let reference = source.module.references_in(argument.value.span).first()?;
        let read = reference.symbol().filter(|read| matches!(read, Symbol::Resource { .. } | Symbol::Call(_)))?;
        let name = &argument.name.name;
        child.module.declaration(&Symbol::Variable(name.clone())).filter(|variable| variable.is_constant())?;
        let message = format!("`{name}` is `const`, so it is needed at `init`, before `{read}` exists");
        Some(Diagnostic::new(&RULE, reference.span, message))
    })
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    #[test]
    fn reports_sources_and_versions() {
        crate::rules::testing::check_all(
            r#"
module "bare" { source = "modules/child" }
module "registry" { source = "acme/child/aws" }
module "deep" { source = "modules/net/core_vpc" }
module "private" { source = "app.example.com:8443/acme/child/aws//modules/core" }
module "secure" { source = "git@example.com:acme/child.git//core?ref=v1" }
module "bucket" { source = "acme.s3-eu-west-1.amazonaws.com/child.zip" }
module "hostless" { source = "example.com/acme/child.git" }
module "tagged" {
  source  = "github.com/acme/child"
  version = "1.0.0"
}
"#,
            expect![[r#"
                main.tf:1 error at «"modules/child"»: `modules/child` is not a module source
                  help: a local path starts with `./` or `../`, and a registry address is `NAMESPACE/NAME/SYSTEM`
                  fix: Change to "./modules/child"
                main.tf:3 error at «"modules/net/core_vpc"»: `modules/net/core_vpc` is not a module source
                  help: a local path starts with `./` or `../`, and a registry address is `NAMESPACE/NAME/SYSTEM`
                  fix: Change to "./modules/net/core_vpc"
                main.tf:7 error at «"example.com/acme/child.git"»: `example.com/acme/child.git` is not a module source
                  help: a local path starts with `./` or `../`, and a registry address is `NAMESPACE/NAME/SYSTEM`
                main.tf:10 error at «version»: only a module from a registry can have a `version`
                  help: a Git source takes `?ref=TAG`
            "#]],
        );
    }
}
