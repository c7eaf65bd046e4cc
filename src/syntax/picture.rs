//! Short pictures of trees, without their layout, for tests to compare.

use super::*;

/// A damaged body ends in `!`.
pub fn body(body: &Body) -> String {
    join(body.items.iter().map(item).chain(body.damaged.then(|| "!".into())), "; ")
}

pub fn item(item: &Item) -> String {
    match item {
        Item::Attribute(attribute) => format!("{} = {}", attribute.name.name, expr(&attribute.value)),
        Item::Block(block) => {
            let labels = join(block.labels.iter().map(|label| format!(" {:?}", label.name)), "");
            format!("{}{labels} {{{}}}", block.kind.name, body(&block.body))
        }
    }
}

/// Operations are in `⟨⟩`, and an unparsed value is `?(its references)`.
pub fn expr(node: &Expr) -> String {
    let all = |nodes: &[Expr]| join(nodes.iter().map(expr), ", ");
    let ellipsis = |is_present| if is_present { "..." } else { "" };
    match &node.kind {
        ExprKind::Null => "null".into(),
        ExprKind::Bool(value) => value.to_string(),
        ExprKind::Number(text) | ExprKind::Variable(text) => text.to_string(),
        ExprKind::String(text) => format!("{text:?}"),
        ExprKind::Template(parts) => template(parts),
        ExprKind::Traversal { base, steps } => expr(base) + join(steps.iter().map(step), "").as_str(),
        ExprKind::Call(call) => format!("{}({}{})", call.name.name, all(&call.arguments), ellipsis(call.expands_last)),
        ExprKind::Tuple(elements) => format!("[{}]", all(elements)),
        ExprKind::Object(items) => {
            format!(
                "{{{}}}",
                join(items.iter().map(|item| format!("{}: {}", expr(&item.key), expr(&item.value))), ", ")
            )
        }
        ExprKind::For(each) => {
            let key = each.key.as_ref().map_or(String::new(), |key| expr(key) + " => ");
            let condition = each.condition.as_ref().map_or(String::new(), |test| format!(" if {}", expr(test)));
            format!("⟨{}: {key}{}{}{condition}⟩", clause(&each.clause), expr(&each.value), ellipsis(each.groups))
        }
        ExprKind::Conditional(it) => {
            format!("⟨{} ? {} : {}⟩", expr(&it.condition), expr(&it.if_true), expr(&it.if_false))
        }
        ExprKind::Unary(operator, operand) => format!("⟨{operator:?} {}⟩", expr(operand)),
        ExprKind::Binary(operator, left, right) => format!("⟨{} {operator:?} {}⟩", expr(left), expr(right)),
        ExprKind::Parenthesized(inner) => format!("({})", expr(inner)),
        ExprKind::Unparsed(references) => format!("?({})", all(references)),
    }
}

fn step(step: &Step) -> String {
    match &step.kind {
        StepKind::Attribute(name) => format!(".{}", name.name),
        StepKind::Index(key) => format!("[{}]", expr(key)),
        StepKind::LegacyIndex(index) => format!(".{index}"),
        StepKind::AttributeSplat => ".*".into(),
        StepKind::FullSplat => "[*]".into(),
    }
}

fn template(parts: &[TemplatePart]) -> String {
    let part = |part: &TemplatePart| match part {
        TemplatePart::Literal(text) => format!("{text:?}"),
        TemplatePart::Interpolation(inner) => expr(inner),
        TemplatePart::If { condition, if_true, if_false } => {
            format!("if {} {} else {}", expr(condition), template(if_true), template(if_false))
        }
        TemplatePart::For { clause: header, body, .. } => format!("{} {}", clause(header), template(body)),
    };
    format!("«{}»", join(parts.iter().map(part), " "))
}

fn clause(clause: &ForClause) -> String {
    let key = clause.key_variable.as_ref().map_or(String::new(), |key| format!("{}, ", key.name));
    format!("for {key}{} in {}", clause.value_variable.name, expr(&clause.collection))
}

pub fn join(parts: impl Iterator<Item = String>, separator: &str) -> String {
    Vec::from_iter(parts).join(separator)
}
