//! What `check` could not look into, and why.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::module::{Declaration, LinkedModule, RealFile, SourceFile, StackKind, Symbol, Unlinked};
use crate::value::Confidence;

/// A block that was not held against a schema, or a call whose module was not read.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Gap {
    /// With `start`, this counts a block in a linked file once.
    file: RealFile,
    start: u32,
    is_call: bool,
    reason: String,
}

#[derive(Default, Serialize)]
pub struct Unchecked {
    #[serde(flatten)]
    pub total: Count,
    /// The most common first.
    pub reasons: Vec<Reason>,
}

#[derive(Serialize)]
pub struct Reason {
    #[serde(flatten)]
    pub count: Count,
    pub reason: String,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Count {
    blocks: usize,
    module_calls: usize,
}

impl Gap {
    /// The gaps in those of a module's files that are wanted.
    pub fn all(linked: &LinkedModule, is_wanted: impl Fn(&SourceFile) -> bool) -> Vec<Gap> {
        let mut gaps = Vec::new();
        for declaration in &linked.module.declarations {
            let is_call = matches!(declaration.symbol, Symbol::Call(_))
                || declaration.symbol.stack_kind().is_some_and(StackKind::is_call);
            let reason =
                if is_call { reason_for_call(linked, declaration) } else { reason_for_block(linked, declaration) };
            if let Some(reason) = reason
                && let Some(file) = linked.module.file(declaration.name_span.file)
                && is_wanted(file)
            {
                gaps.push(Gap { file: file.real.clone(), start: declaration.name_span.start, is_call, reason });
            }
        }
        gaps
    }
}

fn reason_for_block(linked: &LinkedModule, declaration: &Declaration) -> Option<String> {
    let (name, block) = (declaration.provider()?.local_name, declaration.block()?);
    let Some(provider) = linked.provider_of(block) else {
        return Some(format!("the source of provider `{name}` is not an address"));
    };
    // A fact file may know the shape of one type better than the provider's schema does.
    let is_checked = provider.confidence != Confidence::Mismatched
        || linked.schema_of(block).is_some_and(|schema| schema.confidence != Confidence::Mismatched);
    (!is_checked).then(|| provider.explain())
}

/// A call that leads back to its caller, or to no folder, has an error instead.
fn reason_for_call(linked: &LinkedModule, call: &Declaration) -> Option<String> {
    let reason = match linked.unlinked.get(&call.symbol.call_key())? {
        Unlinked::Recursive | Unlinked::Missing { .. } => return None,
        Unlinked::NotInstalled if linked.listed_only(call.symbol.name()).is_some() => return None,
        Unlinked::TooDeep => "the calls are nested too deeply",
        Unlinked::NotInstalled => "the module is remote, and `init` has not fetched it",
        Unlinked::OpenSource => "the source is an expression that cannot be worked out",
        Unlinked::Empty => "the source's folder has no configuration yet",
    };
    Some(reason.to_owned())
}

impl Unchecked {
    pub fn of(gaps: BTreeSet<Gap>) -> Self {
        let mut gaps = Vec::from_iter(gaps);
        gaps.dedup_by(|later, first| (&later.file, later.start) == (&first.file, first.start));
        let (mut total, mut by_reason) = (Count::default(), BTreeMap::<String, Count>::new());
        for gap in gaps {
            total.add(gap.is_call);
            by_reason.entry(gap.reason).or_default().add(gap.is_call);
        }
        let mut reasons = Vec::from_iter(by_reason.into_iter().map(|(reason, count)| Reason { count, reason }));
        reasons.sort_by_key(|Reason { count, .. }| std::cmp::Reverse(count.blocks + count.module_calls));
        Self { total, reasons }
    }

    /// A line for each reason, such as "2 blocks not checked: ...".
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.reasons.iter().map(|Reason { count, reason }| format!("{count} not checked: {reason}"))
    }
}

impl Count {
    fn add(&mut self, is_call: bool) {
        *if is_call { &mut self.module_calls } else { &mut self.blocks } += 1;
    }
}

impl std::fmt::Display for Count {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let counts = [(self.blocks, "block"), (self.module_calls, "module call")];
        let parts = counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| super::counted(count, noun));
        formatter.write_str(&Vec::from_iter(parts).join(" and "))
    }
}
