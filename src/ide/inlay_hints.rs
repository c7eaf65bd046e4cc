//! Hints after expressions whose value the text does not show: the value, or that it is known only after apply.

use super::place::{Evaluated, Place, Spot};
use crate::module::Snapshot;
use crate::schema::Usage;
use crate::syntax::{Body, ExprKind, Item, Span};

/// In characters.
const VALUE_LENGTH: usize = 40;

pub struct InlayHint {
    pub position: Span,
    pub label: String,
    pub tooltip: Option<String>,
}

/// In the order of the text.
pub fn inlay_hints(snapshot: &Snapshot, range: Span) -> Vec<InlayHint> {
    let mut hints = Vec::new();
    let place = Place::of_file(snapshot, range.file);
    if let Some(place) = place.filter(|place| place.file.kind.is_configuration() && !place.file.is_json()) {
        add_body(&place, place.file.body(), range, &mut hints);
    }
    hints
}

fn overlaps(span: Span, range: Span) -> bool {
    span.start <= range.end && range.start <= span.end
}

fn add_body<'a>(place: &Place<'a>, body: &'a Body, range: Span, hints: &mut Vec<InlayHint>) {
    for item in body.items.iter().filter(|item| overlaps(item.span(), range)) {
        match item {
            // These hold constants, or conditions whose value says little.
            Item::Block(block) if matches!(block.kind.name.as_str(), "terraform" | "variable" | "lifecycle") => {}
            Item::Block(block) => add_body(&place.inside(block), &block.body, range, hints),
            Item::Attribute(attribute) => add_value(place, &place.whole(attribute), range, hints),
        }
    }
}

fn add_value<'a>(place: &Place<'a>, spot: &Spot<'a>, range: Span, hints: &mut Vec<InlayHint>) {
    let span = spot.expr.span;
    if spot.usage != Usage::Value || !overlaps(span, range) {
        return;
    }
    let is_one_line = !place.file.tree.slice(span).contains('\n');
    match &spot.expr.kind {
        ExprKind::Object(items) if !is_one_line => {
            items.iter().for_each(|item| add_value(place, &spot.enter(&item.value), range, hints));
        }
        ExprKind::Tuple(elements) if !is_one_line => {
            elements.iter().for_each(|element| add_value(place, &spot.enter(element), range, hints));
        }
        // A heredoc's last line holds only its marker.
        ExprKind::Template(_) if !is_one_line => {}
        _ if span.end > range.end || spot.is_literal() || spot.hides_value() => {}
        _ => hints.extend(place.value_at(spot.attribute, span).and_then(|found| hint(&found, span))),
    }
}

fn hint(Evaluated { value, is_overridable }: &Evaluated, span: Span) -> Option<InlayHint> {
    let (text, tooltip) = match value.first_unknown() {
        _ if value.deep_marks().sensitive => return None,
        Some(unknown) => {
            let extent = if value.as_unknown().is_some() { "known" } else { "partly known" };
            (format!("{extent} after apply"), Some(format!("It depends on {}.", unknown.cause)))
        }
        None if value.has_opaque() => return None,
        None => (format!("= {}", value.render(VALUE_LENGTH)), None),
    };
    let label = if *is_overridable { format!("{text} by default") } else { text };
    Some(InlayHint { position: Span::at(span.file, span.end), label, tooltip })
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use super::*;
    use crate::module::fixture::Fixture;
    use crate::syntax::FileId;

    /// The range ends at the cursor.
    fn check(text: &str, expected: Expect) {
        let fixture = Fixture::new(text);
        let mut shown = fixture.files[0].tree.text.to_string();
        for hint in inlay_hints(&fixture.snapshot, Span::at(FileId(0), 0).to(fixture.cursor())).iter().rev() {
            shown.insert_str(hint.position.start as usize, &format!(" «{}»", hint.label));
        }
        expected
            .assert_eq(&shown.lines().filter(|line| line.contains('«')).map(str::trim).collect::<Vec<_>>().join("\n"));
    }

    #[test]
    fn shows_what_the_text_does_not() {
        check(
            r#"
variable "team" { default = "shop" }
variable "unset" {}
resource "terraform_data" "seed" {
  depends_on = [local.sum]
}
locals {
  literal  = [1, -2, "a", { b = true }]
  set      = toset(["a"])
  sum      = 1 + 2
  name     = "${var.team}-${local.sum}"
  opaque   = var.unset
  token    = terraform_data.seed.id
  tokens   = [local.token, "b"]
  long     = "${local.sum} is followed by more words than a hint has room for"
  tags = {
    fixed = "a"
    sum   = local.sum
  }$0
  outside = local.sum
}
"#,
            expect![[r#"
                sum      = 1 + 2 «= 3»
                name     = "${var.team}-${local.sum}" «= "shop-3" by default»
                token    = terraform_data.seed.id «known after apply»
                tokens   = [local.token, "b"] «partly known after apply»
                long     = "${local.sum} is followed by more words than a hint has room for" «= "3 is followed by more words than a hin…»
                sum   = local.sum «= 3»"#]],
        );
    }

    #[test]
    fn shows_no_secret() {
        check(
            r#"
variable "key" {
  default   = "hunter2"
  sensitive = true
}
locals {
  plain   = "hunter2"
  derived = "a${var.key}"
  nested  = [var.key]
  shown   = 1 + 1
}
resource "aws_db_instance" "main" {
  password = local.plain
}
output "key" {
  value = {
    key = local.plain
  }
  sensitive = true
}
$0"#,
            expect!["shown   = 1 + 1 «= 2»"],
        );
    }
}
