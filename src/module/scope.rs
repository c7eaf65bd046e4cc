//! What repeats a block, and which of the language's own names an expression can see.

use std::sync::Arc;

use super::{FileKind, Module, Symbol, iterator_of};
use crate::syntax::{Attribute, Block, Ident, Item, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RepeatedBy {
    Count,
    ForEach,
}

/// Whether a name such as `each` means something at a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Availability {
    Available,
    /// A syntax error may hide what would make the name available, or another rule covers this place.
    Doubtful,
    /// The name is not available here. The text completes "is only available ...".
    Only(&'static str),
}

impl RepeatedBy {
    pub const ALL: [Self; 2] = [Self::Count, Self::ForEach];

    /// The argument's name.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Count => "count",
            Self::ForEach => "for_each",
        }
    }

    /// The name under which an instance sees its own key.
    pub fn binding(self) -> &'static str {
        match self {
            Self::Count => "count",
            Self::ForEach => "each",
        }
    }

    pub fn of_keyword(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|by| by.keyword() == name)
    }

    pub fn of_binding(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|by| by.binding() == name)
    }

    /// The block's `count` or `for_each`. In a `locals` block, those are names like any other.
    pub fn argument_of(self, block: &Block) -> Option<&Arc<Attribute>> {
        block.body.attribute(self.keyword()).filter(|_| block.kind.name != "locals")
    }
}

/// The attributes of a name that the language defines. Empty for one that stands for a resource, as `self` does.
pub fn members_of(name: &str) -> &'static [&'static str] {
    match name {
        "count" => &["index"],
        "each" => &["key", "value"],
        "path" => &["module", "root", "cwd"],
        "terraform" | "tofu" => &["workspace", "applying"],
        _ => &[],
    }
}

/// A block's `count` or `for_each`. Having both is an error, and `count` is taken then.
pub fn repetition_of(block: &Block) -> Option<(RepeatedBy, &Arc<Attribute>)> {
    RepeatedBy::ALL.into_iter().find_map(|by| Some((by, by.argument_of(block)?)))
}

/// The `enabled` in a block's `lifecycle`, with which OpenTofu makes its one instance conditional.
pub fn enabled_of(block: &Block) -> Option<&Arc<Attribute>> {
    block.body.blocks_of("lifecycle").find_map(|lifecycle| lifecycle.body.attribute("enabled"))
}

/// The `count`, `for_each` or `enabled` that decides how many instances a block has.
pub fn switch_of(block: &Block) -> Option<&Arc<Attribute>> {
    repetition_of(block).map(|(_, argument)| argument).or_else(|| enabled_of(block))
}

/// The iterators that an argument sees, innermost last. `blocks` enclose it, outermost first.
pub fn iterators_in_scope<'a>(blocks: impl ExactSizeIterator<Item = &'a Block>, argument: &Attribute) -> Vec<Ident> {
    // A `dynamic` block's collection is worked out before its iterator has a value.
    let seen = blocks.len().saturating_sub(usize::from(argument.name.name == "for_each"));
    blocks.take(seen).skip(1).filter(|block| block.kind.name == "dynamic").filter_map(iterator_of).collect()
}

impl Module {
    /// The block that Terraform makes of the top-level block `top` and those that it overrides or that override it.
    pub fn with_overrides<'a>(&'a self, top: &'a Block) -> &'a Block {
        let is_configuration = self.file(top.span.file).is_some_and(|file| file.kind.is_configuration());
        if is_configuration
            && let Some(symbol) = Symbol::declared_by(top)
            && let Some(declared) = self.declaration(&symbol)
            && declared.has_overrides
            && let Some(merged) = declared.block()
        {
            return merged;
        }
        top
    }

    /// Whether a name that the language defines is available at a span within `top`. That block may be one that was
    /// repaired around a cursor.
    pub fn availability(&self, name: &str, top: &Block, at: Span) -> Availability {
        if name == "caller" && top.kind.name != "action" {
            return Availability::Only("in an `action` block");
        }
        if let Some(availability) = self.availability_by_file(name, top) {
            return availability;
        }
        let item = top.body.item_around(at);
        let nested = item.and_then(Item::as_block);
        let is_provisioning =
            nested.is_some_and(|block| matches!(block.kind.name.as_str(), "provisioner" | "connection"));
        let repeated_by = RepeatedBy::of_binding(name);
        if name != "self" && repeated_by.is_none() {
            return Availability::Available;
        }
        // The provisioners of a `removed` block run for the instances of a resource that is no longer written.
        if top.kind.name == "removed" && RepeatedBy::ForEach.argument_of(top).is_none() {
            return if is_provisioning { Availability::Available } else { Availability::Doubtful };
        }
        let Some(by) = repeated_by else {
            return match is_provisioning || nested.is_some_and(|block| follows_change(block, at)) {
                true => Availability::Available,
                false => Availability::Only("in `provisioner`, `connection` and `postcondition` blocks"),
            };
        };
        let block = self.with_overrides(top);
        let is_outside_argument = item.is_none_or(|item| item.name().name != by.keyword());
        match by {
            _ if is_outside_argument && by.argument_of(block).is_some() => Availability::Available,
            _ if is_outside_argument && block.body.damaged => Availability::Doubtful,
            RepeatedBy::Count => Availability::Only("in a block that has `count`"),
            RepeatedBy::ForEach => Availability::Only("in a block that has `for_each`"),
        }
    }

    /// `None` unless the kind of file settles it.
    fn availability_by_file(&self, name: &str, top: &Block) -> Option<Availability> {
        let file = self.stack_files().iter().find(|file| file.id() == top.span.file).map(|file| file.kind);
        match (file, name, top.kind.name.as_str()) {
            (Some(FileKind::Deployments), "context", "deployment_auto_approve" | "orchestrate") => {
                Some(Availability::Available)
            }
            (_, "context", _) => Some(Availability::Only("in the checks of a `deployment_auto_approve` block")),
            (Some(FileKind::Components), "each" | "terraform", _) | (None, ..) => None,
            (Some(_), ..) => Some(Availability::Only("in a module")),
        }
    }
}

/// Whether `block` is a `lifecycle`, and `at` lies in a part of it that is evaluated once the instance is planned.
fn follows_change(block: &Block, at: Span) -> bool {
    block.kind.name == "lifecycle"
        && block.body.blocks().any(|nested| nested.kind.name != "precondition" && nested.span.contains(at))
}
