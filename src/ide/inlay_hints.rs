//! Hints after expressions whose value the text does not show: the value, or that it is known only after apply.

use std::sync::Arc;

use super::place::{Evaluated, Place, Premise, Subexpr};
use crate::module::{Snapshot, repetition_of};
use crate::schema::Usage;
use crate::syntax::{Attribute, Block, Body, Expr, ExprKind, Item, Span};
use crate::value::{Budget, MAX_SIZE};

/// The longest value in a hint, in characters.
const VALUE_LENGTH: usize = 40;
/// How many of a block's items or a collection's elements can be passed over in one step of the budget.
const PARTS_PER_STEP: usize = 8;

pub struct InlayHint {
    pub position: Span,
    pub label: String,
    pub tooltip: Option<String>,
}

/// The hints in source order. They end early where a huge block, collection or value would make them slow.
pub fn inlay_hints(snapshot: &Snapshot, range: Span) -> Vec<InlayHint> {
    let mut search = HintSearch { range, budget: Budget::default(), hints: Vec::new() };
    let place = Place::of_file(snapshot, range.file);
    if let Some(place) = place.filter(|place| place.file.kind.declares() && !place.file.is_json()) {
        search.body(&place, place.file.body(), 0);
    }
    search.hints
}

/// Each value is evaluated from the top of its block. The methods pass the cost of that down as `base_cost`.
struct HintSearch {
    range: Span,
    budget: Budget,
    hints: Vec<InlayHint>,
}

impl HintSearch {
    fn body<'a>(&mut self, place: &Place<'a>, body: &'a Body, base_cost: usize) {
        for item in &body.items {
            match item {
                _ if !self.takes(item.span()) => {}
                // These blocks hold constants, or conditions whose value says little.
                Item::Block(block) if matches!(block.kind.name.as_str(), "terraform" | "variable" | "lifecycle") => {}
                Item::Block(block) => self.block(&place.inside(block), block, base_cost),
                Item::Attribute(attribute) => self.value(place, &place.whole(attribute), base_cost),
            }
        }
    }

    fn block<'a>(&mut self, inside: &Place<'a>, block: &'a Block, mut base_cost: usize) {
        if !inside.is_at(&["locals"]) {
            base_cost += block.body.items.len() / PARTS_PER_STEP;
            let repetition = repetition_of(block);
            let instances = repetition.and_then(|(_, it)| self.evaluate(inside, it, it.value.span, base_cost));
            base_cost += instances.map_or(0, |instances| self.size(&instances));
        }
        self.body(inside, &block.body, base_cost);
    }

    fn value<'a>(&mut self, place: &Place<'a>, subexpr: &Subexpr<'a>, base_cost: usize) {
        let span = subexpr.expr.span;
        let is_one_line = !place.file.tree.slice(span).contains('\n');
        match &subexpr.expr.kind {
            _ if subexpr.usage != Usage::Value => {}
            ExprKind::Object(items) if !is_one_line => {
                self.parts(place, subexpr, items.iter().map(|item| &item.value), base_cost);
            }
            ExprKind::Tuple(elements) if !is_one_line => self.parts(place, subexpr, elements.iter(), base_cost),
            // A heredoc's last line holds only its marker.
            ExprKind::Template(_) if !is_one_line => {}
            _ if !self.range.contains(Span::at(span.file, span.end))
                || subexpr.is_literal()
                || subexpr.hides_value() => {}
            _ => {
                let found = self.evaluate(place, subexpr.attribute, span, base_cost);
                self.hints.extend(found.and_then(|found| hint(&found, span)));
            }
        }
    }

    fn parts<'a>(
        &mut self,
        place: &Place<'a>,
        whole: &Subexpr<'a>,
        parts: impl ExactSizeIterator<Item = &'a Expr>,
        base_cost: usize,
    ) {
        let base_cost = base_cost + parts.len() / PARTS_PER_STEP;
        for part in parts {
            if self.takes(part.span) {
                self.value(place, &whole.enter(part), base_cost);
            }
        }
    }

    fn evaluate(&self, place: &Place, attribute: &Arc<Attribute>, span: Span, base_cost: usize) -> Option<Evaluated> {
        place.shown_value_at(attribute, span).filter(|found| self.spend(base_cost + self.size(found)))
    }

    fn takes(&self, span: Span) -> bool {
        span.start <= self.range.end && self.range.start <= span.end && self.spend(1)
    }

    fn size(&self, found: &Evaluated) -> usize {
        self.budget.size(&found.value).unwrap_or(MAX_SIZE)
    }

    fn spend(&self, steps: usize) -> bool {
        self.budget.spend(steps as u64)
    }
}

fn hint(Evaluated { value, premise, .. }: &Evaluated, span: Span) -> Option<InlayHint> {
    let (text, tooltip) = match value.first_unknown() {
        _ if value.deep_marks().sensitive => return None,
        Some(unknown) => {
            let extent = if value.as_unknown().is_some() { "known" } else { "partly known" };
            (format!("{extent} after apply"), Some(format!("It depends on {}.", unknown.cause)))
        }
        None if value.has_opaque() => return None,
        None => (format!("= {}", value.render(VALUE_LENGTH)), None),
    };
    let label = match premise {
        Premise::Nothing => text,
        Premise::Defaults => format!("{text} by default"),
        Premise::Environment(name) => format!("{text} in {name}"),
    };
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
    fn a_huge_value_gets_hints_for_a_few_lines_but_not_for_all() {
        let doubling: String =
            (0..16).map(|index| format!("l{} = [local.l{index}, local.l{index}]\n", index + 1)).collect();
        let uses: String = (100..400).map(|index| format!("a{index} = local.l16\n")).collect();
        let fixture = Fixture::new(&format!("locals {{\nl0 = 1\n{doubling}{uses}$0}}"));
        let (file, end) = (FileId(0), fixture.cursor().end);
        let last_lines = 5 * "a399 = local.l16\n".len() as u32;
        assert_eq!(inlay_hints(&fixture.snapshot, Span::new(file, end - last_lines, end)).len(), 5);
        assert!((16..100).contains(&inlay_hints(&fixture.snapshot, Span::new(file, 0, end)).len()));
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
