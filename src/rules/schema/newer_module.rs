//! Says that the registry has a release of a module that its call does not admit.

use regex::regex;

use crate::module::{Declaration, ModuleReleases, Symbol};
use crate::rules::{Diagnostic, Fix, Source};
use crate::syntax::{TextEdit, quote};

rule!("newer-module", Hint, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    if source.linked.registry_calls.is_empty() {
        return;
    }
    for call in &source.focus.declarations {
        if let Symbol::Call(name) = &call.symbol
            && let Some(known) = source.linked.registry_calls.get(name)
        {
            found.extend(check_call(call, &known.releases));
        }
    }
}

fn check_call(
    call: &Declaration,
    ModuleReleases { package, newest, selected, .. }: &ModuleReleases,
) -> Option<Diagnostic> {
    let version = &call.argument("version")?.value;
    // A constraint that admits nothing may name a release that is newer than our list.
    let selected = selected.as_ref().filter(|selected| *selected < newest)?;
    let mut finding =
        Diagnostic::new(&RULE, version.span, format!("`{package}` {newest} is out, and this selects {selected}"));
    if selected.major() != newest.major() {
        finding = finding.help("it is another major version, so its inputs and resources may differ");
    }
    let raised = version.as_str().and_then(|written| raised(written, &newest.to_string())).map(|raised| quote(&raised));
    Some(
        finding.fix(
            raised.map(|raised| Fix::new(format!("Change to {raised}"), [TextEdit::replace(version.span, raised)])),
        ),
    )
}

/// Keeps the operator and the number of parts of a single condition.
fn raised(constraint: &str, newest: &str) -> Option<String> {
    let parts = regex!(r"^(\s*(?:=|~>)?\s*v?)[0-9]+\.[0-9]+(\.[0-9]+)?\s*$").captures(constraint)?;
    let is_short = parts.get(2).is_none() && parts[1].contains('~');
    let numbers = if is_short { newest.rsplit_once('.')?.0 } else { newest };
    Some(format!("{}{numbers}", &parts[1]))
}

#[cfg(test)]
mod tests {
    use super::raised;

    #[test]
    fn a_raised_constraint_keeps_its_form() {
        for (constraint, expected) in [
            ("5.1.0", Some("6.2.3")),
            ("= v5.1", Some("= v6.2.3")),
            ("~> 5.1", Some("~> 6.2")),
            ("~>5.1.0", Some("~>6.2.3")),
            (">= 5, < 6", None),
        ] {
            assert_eq!(raised(constraint, "6.2.3").as_deref(), expected, "{constraint}");
        }
    }
}
