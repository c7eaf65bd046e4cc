//! Finds the text that spells out a secret, so that no message or excerpt repeats it.

use std::sync::Arc;

use super::BodyShape;
use crate::module::{Declaration, LinkedModule, Snapshot, SourceFile, Symbol};
use crate::schema::AttributeSchema;
use crate::syntax::{Block, Body, Expr, ExprKind, Item, Span};
use crate::value::Marks;

/// The marks that a variable or output gives its value.
pub fn secrecy_of(declaration: &Declaration) -> Marks {
    Marks { sensitive: declaration.is_secret(), ..Marks::default() }
}

/// The literals that go into a sensitive variable, output or argument, or into `sensitive`, in order.
pub fn secrets_in(snapshot: &Snapshot, file: &SourceFile) -> Vec<Span> {
    let Some(linked) = snapshot.module_of(file.id()) else { return Vec::new() };
    let mut search = Search { snapshot, linked, found: Vec::new() };
    search.body(file.body(), &BodyShape::of_file(snapshot, linked, file), None);
    search.found.sort();
    search.found
}

struct Search<'a> {
    snapshot: &'a Snapshot,
    linked: &'a LinkedModule,
    found: Vec<Span>,
}

impl Search<'_> {
    fn body(&mut self, body: &Body, shape: &BodyShape, owner: Option<&Block>) {
        let subject = &self.snapshot.subject_of(self.linked).module;
        let is_secret = |symbol: Symbol| subject.declaration(&symbol).is_some_and(Declaration::is_secret);
        let is_secret_declaration = owner.and_then(Symbol::declared_by).is_some_and(is_secret);
        for item in &body.items {
            match item {
                Item::Attribute(attribute) => {
                    let name = &attribute.name.name;
                    let is_secret = shape.attribute(name).is_some_and(AttributeSchema::holds_secret)
                        || (is_secret_declaration && (name == "default" || name == "value"))
                        || (shape.owner == "variables" && is_secret(Symbol::Variable(name.clone())));
                    self.expression(&attribute.value, is_secret);
                }
                Item::Block(block) => self.block(block, shape),
            }
        }
    }

    fn block(&mut self, block: &Arc<Block>, parent: &BodyShape) {
        let shape = parent.nested(self.snapshot, self.linked, block);
        let block = shape.with_nested_blocks(&self.linked.module, block);
        self.body(&block.body, &shape, Some(&block));
    }

    fn expression(&mut self, expr: &Expr, is_secret: bool) {
        expr.walk(&mut |part, bound| match &part.kind {
            ExprKind::Call(call) if !is_secret && call.name.name == "sensitive" => {
                call.arguments.iter().for_each(|argument| self.expression(argument, true));
                false
            }
            ExprKind::Variable(name) if bound.iter().any(|variable| variable.name == *name) => false,
            // A bare word is a string that lacks its quotes.
            ExprKind::String(_)
            | ExprKind::Number(_)
            | ExprKind::Template(_)
            | ExprKind::Variable(_)
            | ExprKind::Unparsed(_)
                if is_secret =>
            {
                self.found.push(part.span);
                false
            }
            _ => true,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::module::fixture::Fixture;

    #[test]
    fn finds_each_way_to_write_a_secret() {
        let fixture = Fixture::new(
            r#"
variable "token" {
  description = "plain"
  default     = "a"
  sensitive   = true
}
locals { marked = ["plain", sensitive("b")] }
resource "tls_self_signed_cert" "main" {
  private_key_pem = join("c", [var.token])
  dns_names       = ["plain"]
}
module "child" {
  source = "./child"
  key    = "d"
}
#- terraform.tfvars
token = e
#- main.tftest.hcl
variables { token = "f" }
#- child/main.tf
variable "key" { sensitive = true }
"#,
        );
        let secrets = fixture.files.iter().flat_map(|file| secrets_in(&fixture.snapshot, file));
        assert_eq!(secrets.map(|span| fixture.text(span).trim_matches('"')).collect::<String>(), "abcdef");
    }
}
