//! Which modules a unit runs.

use std::path::{Path, PathBuf};

use super::config::Config;
use super::{Evaluation, MAX_FOLLOWED};
use crate::module::{Answer, UnitSource, normalize};
use crate::syntax::{Expr, ExprKind, TemplatePart};

/// Stands in a text for a part that is not known.
const GAP: char = '\0';
const MAX_ALTERNATIVES: usize = 16;

pub(super) fn of(own: &Config) -> UnitSource {
    let evaluation = own.evaluation;
    let written = own
        .merged_blocks("terraform")
        .filter_map(|(config, block)| Some((config, &block.body.attribute("source")?.value)));
    let Some((config, written)) = written.last() else {
        return UnitSource {
            modules: vec![evaluation.folder.to_owned()],
            namesakes: Vec::new(),
            has_others: own.has_unknown_include(),
        };
    };
    let (mut source, texts) = (UnitSource::default(), alternatives(config, written, MAX_FOLLOWED));
    for text in &texts {
        let address = text.split('?').next().unwrap_or_default();
        let is_local = !address.contains(GAP) && (address.starts_with('.') || Path::new(address).is_absolute());
        if is_local {
            source.modules.push(evaluation.path(address));
        } else {
            source.has_others = true;
            source.namesakes.extend(namesake(evaluation, address));
        }
    }
    if let ([only], [_]) = (&source.modules[..], &texts[..]) {
        evaluation.require(only, written.span, "folder");
    }
    source.modules.sort();
    source.modules.dedup();
    source
}

/// The texts that the expression can have. What is not known in them is a [`GAP`].
fn alternatives(config: &Config, expr: &Expr, depth: usize) -> Vec<String> {
    if let Some(text) = config.evaluate(expr).as_str() {
        return vec![text.to_string()];
    }
    let inner = |expr: &Expr| alternatives(config, expr, depth - 1);
    let mut texts = match &expr.kind {
        _ if depth == 0 || config.evaluation.budget.is_spent() => vec![GAP.to_string()],
        _ if let Some(local) = config.local_behind(expr) => inner(local),
        ExprKind::Parenthesized(enclosed) => inner(enclosed),
        ExprKind::Conditional(choice) => [inner(&choice.if_true), inner(&choice.if_false)].concat(),
        ExprKind::Template(parts) => parts.iter().fold(vec![String::new()], |starts, part| {
            let ends = match part {
                TemplatePart::Literal(text) => vec![text.to_string()],
                TemplatePart::Interpolation(part) => inner(part),
                _ => vec![GAP.to_string()],
            };
            let joined = starts.iter().flat_map(|start| ends.iter().map(move |end| format!("{start}{end}")));
            joined.take(MAX_ALTERNATIVES + 1).collect()
        }),
        _ => vec![GAP.to_string()],
    };
    if texts.len() > MAX_ALTERNATIVES {
        texts = vec![GAP.to_string()];
    }
    texts
}

/// Many units fetch a release of their own repository, so the path at the end of the source is a folder here too.
fn namesake(evaluation: &Evaluation, address: &str) -> Option<PathBuf> {
    let after_scheme = address.rsplit("://").next()?;
    let start = after_scheme.find("//").max(after_scheme.rfind(GAP))?;
    let below = after_scheme[start + 1..].trim_matches('/');
    let candidates = evaluation.folder.ancestors().skip(1).map(|above| normalize(&above.join(below)));
    candidates
        .filter(|path| !below.is_empty() && path != evaluation.folder)
        .find(|path| evaluation.entry(path) == Answer::Folder)
}
