//! Holds the paths in `ignore_changes` against the resource's schema.

use super::unknown_attribute::{RULE, missing};
use crate::rules::{Diagnostic, Fix, Source};
use crate::syntax::{Block, Expr, ExprKind, Ident, Name, Span, Step, StepKind, TextEdit, is_identifier};
use crate::value::Type;

pub(super) fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    for block in source.focus.declarations.iter().filter_map(|declaration| declaration.block()) {
        let lifecycles = block.body.blocks_of("lifecycle").filter(|_| block.kind.name == "resource");
        for ignored in lifecycles.filter_map(|lifecycle| lifecycle.body.attribute("ignore_changes")) {
            let ExprKind::Tuple(paths) = &ignored.value.kind else { continue };
            found.extend(paths.iter().filter_map(|path| check_path(source, block, path)));
        }
    }
}

/// A path in quotes is a legacy form, and only its first name is checked.
fn check_path(source: &Source, resource: &Block, path: &Expr) -> Option<Diagnostic> {
    let (first, steps) = match path.as_str() {
        Some(quoted) => {
            let name = quoted.split(['.', '[']).next().filter(|name| is_identifier(name))?;
            (Ident { name: name.into(), span: path.span }, &[][..])
        }
        None => path.as_reference()?,
    };
    let schema = source.linked.schema_of(resource)?;
    let Type::Object(fields) = schema.block.object_type() else { return None };
    let unknown = || Some(missing(Some(resource.label(0)?), &first.name, first.span));
    let diagnostic = match fields.get(&first.name) {
        Some(field) => check_steps(source, &field.ty, first.span, steps)?,
        None if first.name == "all" => {
            unknown()?.help("to ignore everything, write `ignore_changes = all`, without brackets")
        }
        None => {
            let meant = source.nearest(&first.name, fields.keys().map(Name::as_str));
            unknown()?.suggest(first.span, meant.filter(|_| path.as_str().is_none()))
        }
    };
    diagnostic.resting_on_release(schema.confidence, source.linked.provider_of(resource).map(|provider| &**provider))
}

/// `owner` is the text before the steps, and `ty` its type.
fn check_steps(source: &Source, ty: &Type, owner: Span, steps: &[Step]) -> Option<Diagnostic> {
    let (step, rest) = steps.split_first()?;
    let written = source.module.text(owner);
    let refuse = |problem: &str| Diagnostic::new(&RULE, step.span, format!("`{written}` {problem}"));
    let next = match (ty, &step.kind) {
        (Type::Object(fields), StepKind::Attribute(name)) => match fields.get(&name.name) {
            Some(field) => &field.ty,
            None => {
                let meant = source.nearest(&name.name, fields.keys().map(Name::as_str));
                return Some(missing(Some(written), &name.name, name.span).suggest(name.span, meant));
            }
        },
        (Type::List(_), StepKind::Attribute(_)) => {
            let fix = Fix::new("Insert `[0]`", [TextEdit::insert(owner.file, owner.end, "[0]")]);
            return Some(refuse("is a list, so an index such as `[0]` has to follow").fix(fix));
        }
        (Type::List(element) | Type::Map(element), _) => &**element,
        (Type::Set(_), _) => return Some(refuse("is a set, so it can be ignored only as a whole")),
        (Type::String | Type::Number | Type::Bool, _) => {
            return Some(refuse(&format!("is {}, which has no parts", ty.noun())));
        }
        _ => return None,
    };
    check_steps(source, next, owner.to(step.span), rest)
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    #[test]
    fn follows_a_path_through_blocks_and_collections() {
        crate::rules::testing::check(
            &super::RULE,
            r#"
resource "aws_instance" "web" {
  lifecycle {
    ignore_changes = [
      tags.Name, tags["Team"], root_block_device[0].volume_size, root_block_device.0.tags.Name, timeouts.create,
      root_block_device.volume_size,
      root_block_device[0].volume_siz,
      ebs_block_device[0].volume_size,
      ami.id,
    ]
  }
}
"#,
            expect![[r#"
                main.tf:5 warning at «.volume_size»: `root_block_device` is a list, so an index such as `[0]` has to follow (assuming hashicorp/aws 6.46.0)
                  fix: Insert `[0]`
                main.tf:6 warning at «volume_siz»: `root_block_device[0]` has no attribute `volume_siz` (assuming hashicorp/aws 6.46.0)
                  help: did you mean `volume_size`?
                  fix: Change to `volume_size`
                main.tf:7 warning at «[0]»: `ebs_block_device` is a set, so it can be ignored only as a whole (assuming hashicorp/aws 6.46.0)
                main.tf:8 warning at «.id»: `ami` is a string, which has no parts (assuming hashicorp/aws 6.46.0)
            "#]],
        );
    }
}
