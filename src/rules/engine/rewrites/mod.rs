//! Keeps a fix from changing more than what is at fault.
//!
//! A wrong value is best corrected where it is written, which may be a local value, a variable or a `for_each`.
//! But the same text may also name a bucket. So it is rewritten only if every argument that reads it is at fault.

mod trace;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::eval::Evaluator;
use crate::rules::{Diagnostic, Fix};
use crate::syntax::{Block, Span, TextEdit};
use crate::value::Value;
use trace::{Carrier, Enclosure, Position, Trace};

/// Each costs a search of the module. Past this many, a fix is made in place or not offered.
const MAX_TRACED: usize = 200;

/// Takes away each fix that would change another argument too, or puts its fallback in its place.
pub(in crate::rules) fn keep_to_the_fault(evaluator: &Evaluator, found: &mut [Diagnostic]) {
    let mut served: FxHashMap<Span, FxHashSet<Span>> = FxHashMap::default();
    for finding in found.iter() {
        for edit in finding.fixes.iter().flat_map(|fix| &fix.edits) {
            served.entry(edit.span).or_default().insert(finding.span);
        }
    }
    let mut reader_counts: FxHashMap<Span, usize> = FxHashMap::default();
    for finding in found {
        let (place, culprit) = (finding.span, finding.culprit);
        let mut is_confined = |edit: &TextEdit| {
            let Some(literal) = Literal::away_from(evaluator, edit.span, place, culprit) else { return true };
            let may_trace = reader_counts.len() < MAX_TRACED;
            let count = || if may_trace { literal.count_readers(evaluator) } else { usize::MAX };
            *reader_counts.entry(edit.span).or_insert_with(count) <= served[&edit.span].len()
        };
        let confine = |fix: Fix| match fix.edits.iter().all(&mut is_confined) {
            true => Some(fix),
            false => Some(Fix::new(fix.title, [fix.fallback?])),
        };
        finding.fixes = std::mem::take(&mut finding.fixes).into_iter().filter_map(confine).collect();
    }
}

/// Text that a fix rewrites, in another place than that of its finding.
struct Literal<'a> {
    span: Span,
    culprit: Option<Span>,
    enclosure: Enclosure<'a>,
}

impl<'a> Literal<'a> {
    fn away_from(evaluator: &Evaluator<'a>, span: Span, finding: Span, culprit: Option<Span>) -> Option<Self> {
        let enclosure = Enclosure::around(&evaluator.snapshot.module_of(span.file)?.module, span)?;
        let is_beside = |top: &&Block| top.span.contains(finding);
        let is_input =
            enclosure.blocks.is_empty() || enclosure.is_in("variable") || evaluator.module().file(span.file).is_none();
        let is_other_argument = culprit == Some(span) && !enclosure.blocks.first().is_some_and(is_beside);
        let is_shared = is_input || is_other_argument || enclosure.carrier().is_some();
        let is_away = span.start < span.end && !enclosure.attribute.span.contains(finding);
        (is_shared && is_away).then_some(Self { span, culprit, enclosure })
    }

    /// The number of arguments whose value the literal may bear on.
    fn count_readers(&self, evaluator: &Evaluator<'a>) -> usize {
        let module = evaluator.module();
        let mut trace = Trace::new(module);
        let is_own = module.file(self.span.file).is_some() && !self.enclosure.blocks.is_empty();
        if is_own && !self.enclosure.is_in("variable") {
            if self.enclosure.carrier().is_none() {
                // It is another block's argument, and so has a meaning of its own.
                return usize::MAX;
            }
            trace.pass_on(&self.enclosure, self.span, Position::default());
        } else {
            let position = Position::default().inside(&self.enclosure.attribute.value, self.span);
            let is_literal = |origin: Span| origin == self.span || Some(origin) == self.culprit;
            for variable in module.variables().filter(|variable| holds(&evaluator.value(variable), &is_literal)) {
                trace.pending.push((Carrier::Symbol(variable.symbol.clone()), position.clone()));
            }
        }
        trace.run()
    }
}

fn holds(value: &Value, is_wanted: &impl Fn(Span) -> bool) -> bool {
    value.origin.is_some_and(is_wanted) || value.children().any(|child| holds(child, is_wanted))
}

#[cfg(test)]
mod tests {
    use crate::module::fixture::Fixture;
    use crate::rules::testing::findings;

    /// The text that the fix for `Raed` replaces, where an ACL has `arguments` and the module has `rest`.
    fn replaced(arguments: &str, rest: &str) -> Option<String> {
        let acl = r#"
terraform {
  required_providers {
    kafka = { source = "Mongey/kafka" }
  }
}
resource "kafka_acl" "a" {
  resource_type       = "Topic"
  acl_principal       = "User:a"
  acl_host            = "*"
  acl_permission_type = "Allow"
"#;
        let fixture = Fixture::new(&format!("{acl}{arguments}\n}}\n{rest}\n"));
        let found = findings(&fixture);
        let finding = found.iter().find(|finding| finding.text().contains("did you mean `Read`")).unwrap();
        finding.fixes.first().map(|fix| fixture.text(fix.edits[0].span).to_owned())
    }

    const BUCKET: &str = "resource \"terraform_data\" \"bucket\" {\n";

    #[test]
    fn a_literal_with_another_reader_stays() {
        let direct = "resource_name = \"a\"\nacl_operation = local.op";
        let local = "locals { op = \"Raed\" }\n";
        assert_eq!(replaced(direct, local).unwrap(), "\"Raed\"");
        for other in ["input = local.op", "input = \"x-${local.op}\"", "for_each = toset([local.op])"] {
            assert_eq!(replaced(direct, &format!("{local}{BUCKET}{other}\n}}")).unwrap(), "local.op", "{other}");
        }
        let through = format!("{local}locals {{ name = lower(local.op) }}\n{BUCKET}input = local.name\n}}");
        assert_eq!(replaced(direct, &through).unwrap(), "local.op");

        let of_resource = "resource_name = \"a\"\nacl_operation = kafka_topic.t.name";
        let topic = "resource \"kafka_topic\" \"t\" { name = \"Raed\" }";
        assert_eq!(replaced(of_resource, topic).unwrap(), "kafka_topic.t.name");
    }

    #[test]
    fn readers_of_other_fields_do_not_count() {
        let each = "for_each = { for it in local.all : \"${it.name}-${it.op}\" => it }\n\
            resource_name = each.value.name\nacl_operation = each.value.op";
        let table = "locals { all = [{ name = \"a\", op = \"Raed\" }] }\n";
        for (other, is_offered) in [
            ("input = local.all[0].name", true),
            ("input = [for it in local.all : it.name]", true),
            ("input = length(local.all)", true),
            ("input = local.all[0].op", false),
            ("input = jsonencode(local.all)", false),
            ("for_each = { for it in local.all : it.op => it.name }", false),
        ] {
            let fix = replaced(each, &format!("{table}{BUCKET}{other}\n}}"));
            assert_eq!(fix.as_deref(), is_offered.then_some("\"Raed\""), "{other}");
        }
    }

    #[test]
    fn an_input_with_another_reader_stays() {
        let of_variable = "resource_name = \"a\"\nacl_operation = var.op";
        for given in [
            "variable \"op\" { default = \"Raed\" }",
            "variable \"op\" {}\n#- terraform.tfvars\nop = \"Raed\"",
            "variable \"op\" {}\n#- root/main.tf\nmodule \"m\" {\nsource = \"../\"\nop = \"Raed\"\n}",
        ] {
            assert_eq!(replaced(of_variable, given).unwrap(), "\"Raed\"", "{given}");
            assert_eq!(replaced(of_variable, &format!("{BUCKET}input = var.op\n}}\n{given}")), None, "{given}");
        }
    }
}
