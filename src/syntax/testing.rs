//! Sample texts, seeded edits, and short pictures of trees, for this layer's tests.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;

pub fn parse(text: &str) -> Tree {
    Tree::parse(FileId(7), text)
}

/// The files of `tests/cases/syntax`, valid and not.
pub fn samples() -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/syntax");
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path().join("main.tf")).collect();
    paths.sort();
    paths.iter().filter(|path| path.is_file()).map(|path| fs::read_to_string(path).unwrap()).collect()
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

#[derive(Clone, Debug)]
pub struct Edit {
    place: Index,
    deleted: usize,
    inserted: &'static str,
}

impl Edit {
    pub fn apply(&self, text: &mut String) {
        let start = text.floor_char_boundary(self.place.index(text.len() + 1));
        text.replace_range(start..text.floor_char_boundary(start + self.deleted), self.inserted);
    }
}

pub fn edits(most: usize) -> impl Strategy<Value = Vec<Edit>> {
    let insertions = "|| |  |\t|\n|\n|\r\n|\r|{|}|[|]|(|)|\"|${|%{|~}|/*|*/|#|\\|.|,|=|:|?|-|é|x|1|for |<<EOT\n|\nEOT\n\
        |\n}\n|\nb {\n|\n  a = 1\n|\nb \"l\" { a = 1 }\n|\"${x}\"|/* c */|\u{feff}";
    let edit = (any::<Index>(), select(&[0, 0, 0, 1, 1, 3, 20][..]), select(Vec::from_iter(insertions.split('|'))));
    prop::collection::vec(edit.prop_map(|(place, deleted, inserted)| Edit { place, deleted, inserted }), 1..=most)
}

/// Each error as its line, the text under it, and its message.
pub fn errors(tree: &Tree) -> String {
    let error = |error: &SyntaxError| {
        let line = tree.text[..error.span.start as usize].matches('\n').count() + 1;
        let help = error.help.as_ref().map_or(String::new(), |help| format!(" ({help})"));
        format!("{line} ‹{}› {}{help}\n", tree.slice(error.span).escape_default(), error.message).replace("\\\"", "\"")
    };
    tree.errors.iter().map(error).collect()
}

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

/// A line for each input: the input, and what `answer` makes of it.
pub fn table(inputs: &[&str], answer: impl Fn(&str) -> String) -> String {
    let row =
        |input: &&str| format!("{}  →  {}\n", input.replace('\n', "↵").replace('\r', "␍"), answer(input).trim_end());
    inputs.iter().map(row).collect()
}
