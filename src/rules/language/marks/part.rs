//! The part of a value that a search for a mark asks about, and how it shifts as the search follows the text.

use crate::rules::written::is_splat;
use crate::syntax::{ExprKind, Name, Step, StepKind};

/// Where a mark counts. Terraform marks the parts of a collection one by one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::rules::language) enum Extent {
    Whole,
    AnyPart,
}

/// One step into a value.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Selector {
    Field(Name),
    Index(usize),
    /// Each element in turn.
    Every,
    /// One element, by a key that is computed.
    Computed,
}

/// The part of a value that a search asks about. A mark on anything that holds that part counts too.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Part {
    pub path: Vec<Selector>,
    pub extent: Extent,
    pub is_certain: bool,
}

impl Part {
    /// All of a value from which this one is computed.
    pub fn input(&self, extent: Extent) -> Self {
        Self { path: Vec::new(), extent, is_certain: self.is_certain }
    }

    pub fn doubtful(&self) -> Self {
        Self { is_certain: false, ..self.clone() }
    }

    /// The same part, seen from an element of the value. `None` if it is the value as a whole.
    pub fn in_element(&self) -> Option<Self> {
        match self.path.split_first() {
            Some((_, rest)) => Some(Self { path: rest.to_vec(), ..*self }),
            None => (self.extent == Extent::AnyPart).then(|| self.clone()),
        }
    }

    /// The same part, seen from a collection whose elements the value stands for.
    pub fn in_collection(&self) -> Self {
        Self { path: [&[Selector::Every], &self.path[..]].concat(), ..self.doubtful() }
    }

    /// The same part, seen from the value to which `steps` are applied.
    /// A splat makes a list, which has a mark as a whole only if the value before the splat has it.
    pub fn through(&self, steps: &[Step]) -> Self {
        let Some(splat) = steps.iter().position(is_splat) else { return self.before(steps) };
        match (self.path.first(), self.in_element()) {
            (None | Some(Selector::Every), Some(inner)) => inner.before(steps),
            _ => self.input(Extent::Whole).before(&steps[..splat]),
        }
    }

    /// Puts a selector for each step in front of the path.
    fn before(&self, steps: &[Step]) -> Self {
        let mut part = self.clone();
        for step in steps.iter().rev() {
            let selector = match &step.kind {
                StepKind::Attribute(name) => Selector::Field(name.name.clone()),
                StepKind::LegacyIndex(index) => usize::try_from(*index).map_or(Selector::Computed, Selector::Index),
                StepKind::Index(key) => match &key.kind {
                    ExprKind::String(name) => Selector::Field(name.clone()),
                    ExprKind::Number(digits) => digits.parse().map_or(Selector::Computed, Selector::Index),
                    _ => Selector::Computed,
                },
                StepKind::AttributeSplat | StepKind::FullSplat => Selector::Every,
            };
            part.is_certain &= selector != Selector::Every;
            part.path.insert(0, selector);
        }
        part
    }
}
