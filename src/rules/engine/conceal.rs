//! Keeps the text of secrets out of findings, whichever rule or provider made them.

use super::diagnostic::DID_YOU_MEAN;
use crate::eval::Secrets;
use crate::module::{Module, Snapshot};
use crate::rules::Diagnostic;
use crate::syntax::Span;

pub(in crate::rules) fn conceal(snapshot: &Snapshot, diagnostics: &mut [Diagnostic]) {
    let (secrets, at_worst) = (Secrets::new(snapshot), Secrets::at_worst(snapshot));
    let quotable = |span: Span| snapshot.file(span.file).map(|file| secrets.quotable(file, span)).unwrap_or_default();
    for diagnostic in diagnostics {
        let span = diagnostic.span;
        let module = snapshot.module_of(span.file).map(|linked| &*linked.module);
        if snapshot.file(span.file).is_none() || module.is_some_and(|module| is_declared_name(module, span)) {
            continue;
        }
        if !at_worst.touch(span) && diagnostic.related.iter().all(|(related, _)| !at_worst.touch(*related)) {
            continue;
        }
        let mut hidden = quotable(span);
        diagnostic.related.iter().for_each(|(related, _)| hidden.extend(quotable(*related)));
        if hidden.is_empty() {
            continue;
        }
        let argument = module.and_then(|module| module.items_around(span).last()).map(|item| item.name());
        let subject = argument.filter(|name| !secrets.touch(name.span)).map(|name| name.name.as_str());
        let root = snapshot.module_of(diagnostic.place_in_module().file).map(|linked| &linked.module.directory);
        let environments = root.into_iter().flat_map(|root| snapshot.environments_of(root));
        let public = &Vec::from_iter(environments.map(|environment| environment.name.as_str()).chain(subject));
        diagnostic.message = hidden.conceal(&diagnostic.message, public);
        diagnostic.related.iter_mut().for_each(|(_, label)| *label = hidden.conceal(label, public));
        // A suggestion or a fix tells what the secret is close to.
        let is_safe = |advice: &&str| !hidden.is_at_secret() || !advice.starts_with(DID_YOU_MEAN);
        let advice = diagnostic.help.iter().flat_map(|help| help.lines()).filter(is_safe);
        let advice: Vec<String> = advice.map(|line| hidden.conceal(line, public)).collect();
        diagnostic.help = (!advice.is_empty()).then(|| advice.join("\n"));
        diagnostic.fixes.retain(|fix| !hidden.is_at_secret() && hidden.conceal(&fix.title, public) == fix.title);
    }
}

/// Many hints are on such names, and passing over them spares a search of the module after each edit.
fn is_declared_name(module: &Module, span: Span) -> bool {
    module.file(span.file).is_some_and(|file| file.tree.errors.is_empty())
        && module.declaration_around(span).is_some_and(|declaration| declaration.name_span == span)
}
