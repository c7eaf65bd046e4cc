//! Hover in HCL that is not Terraform's: on its blocks and arguments, and then on whatever its expressions have.

use super::{Hover, blocks, schemas};
use crate::ide::markdown::Markdown;
use crate::ide::place::{Place, Subexpr};
use crate::syntax::{Item, Span};

/// Describes the expression at the cursor, and returns the span that the description is about.
type Describer = fn(&Place, &Subexpr, Span, &mut Markdown) -> Option<Span>;

pub fn hover(top: Place, cursor: Span, describe: Describer) -> Option<Hover> {
    let (place, item) = top.descend_to(cursor)?;
    let mut contents = Markdown::default();
    let span = match item {
        Item::Block(block) => blocks::header(&place, block, cursor, &mut contents)?,
        Item::Attribute(attribute) if attribute.name.span.contains(cursor) => {
            schemas::argument(&attribute.name.name, place.shape.attribute(&attribute.name.name)?, &mut contents);
            attribute.name.span
        }
        Item::Attribute(attribute) => describe(&place, &place.subexpr(attribute, cursor)?, cursor, &mut contents)?,
    };
    Some(Hover { span, contents })
}
