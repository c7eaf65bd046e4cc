//! Turns `count` into `for_each`, with a `moved` block for each instance.

mod keys;
mod readers;

use super::located::{LocatedExpr, free_names, free_references};
use super::{Draft, Kind, Offer, Refusable, Selection, refuse, text};
use crate::ide::rename::has_state;
use crate::module::{Declaration, Module, Symbol, Target};
use crate::rules::listed;
use crate::syntax::{Attribute, Block, Conditional, Expr, ExprKind, Span, StepKind, quote};
use keys::{KeyOf, Keys};

/// A block with `count`, and how that is written.
struct Counted<'a> {
    selection: Selection<'a>,
    declaration: &'a Declaration,
    block: &'a Block,
    count: &'a Attribute,
    /// The conditional around the number of instances, whose other branch is zero.
    switch: Option<&'a Conditional>,
    /// The number of instances: a literal, or a call of `length`.
    number: &'a Expr,
}

/// One `count.index` in the block.
struct IndexUse<'a> {
    located: LocatedExpr<'a>,
    /// The list and the whole of `list[count.index]` or `element(list, count.index)`, if it is part of one.
    lookup: Option<(Span, Span)>,
}

pub(super) fn offer(selection: Selection) -> Option<Offer> {
    let declaration = selection.module().declaration_around(selection.span)?;
    let (block, count) = (declaration.block()?, declaration.argument("count")?);
    let has_instances = matches!(declaration.symbol, Symbol::Resource { .. } | Symbol::Call(_));
    if !has_instances || !block.header().contains(selection.span) && !count.span.contains(selection.span) {
        return None;
    }
    let is_zero = |expr: &Expr| matches!(&expr.kind, ExprKind::Number(digits) if digits == "0");
    let whole = without_parentheses(&count.value);
    let (switch, number) = match &whole.kind {
        ExprKind::Conditional(choice) if is_zero(&choice.if_false) => (Some(&**choice), &choice.if_true),
        ExprKind::Conditional(choice) if is_zero(&choice.if_true) => (Some(&**choice), &choice.if_false),
        _ => (None, whole),
    };
    let counted = Counted { selection, declaration, block, count, switch, number };
    let title = "Convert `count` to `for_each`";
    Some(selection.offer(Kind::Rewrite, title, counted.check(), move |draft| counted.convert(draft)))
}

fn without_parentheses(mut expr: &Expr) -> &Expr {
    while let ExprKind::Parenthesized(inner) = &expr.kind {
        expr = inner;
    }
    expr
}

impl<'a> Counted<'a> {
    fn module(&self) -> &'a Module {
        self.selection.module()
    }

    /// The argument of `length`.
    fn measured_list(&self) -> Option<&'a Expr> {
        let ExprKind::Call(call) = &without_parentheses(self.number).kind else { return None };
        let [list] = &call.arguments[..] else { return None };
        (call.function() == "length" && !call.expands_last).then_some(list)
    }

    fn check(&self) -> Refusable {
        let is_literal = self.switch.is_none() && matches!(self.number.kind, ExprKind::Number(_));
        match is_literal || self.measured_list().is_some() {
            true => self.selection.check_admits_moves(),
            false => refuse("`count` is neither a number nor the length of a list, so nothing gives the keys"),
        }
    }

    fn convert(&self, draft: &mut Draft<'a, '_>) -> Refusable {
        let mentions = draft.mentions("convert", self.selection.linked, self.declaration)?;
        let uses = self.index_uses();
        let keys = Keys::of(draft, self, &uses)?;
        let for_each = self.rewrite_body(draft, &keys, &uses)?;
        draft.replace(self.count.span, format!("for_each = {}", text::standalone(&for_each)));
        mentions.iter().try_for_each(|mention| readers::rewrite(draft, self, &keys, mention))?;
        self.add_moves(draft, &keys);
        Ok(())
    }

    fn index_uses(&self) -> Vec<IndexUse<'a>> {
        let references = self.module().references_in(self.block.span).iter();
        let of_count = references.filter(|it| matches!(&it.target, Target::Context(name) if name == "count"));
        let located = of_count.filter_map(|reference| LocatedExpr::at(self.selection.snapshot, reference.span));
        located.map(|located| IndexUse { lookup: self.lookup_around(&located), located }).collect()
    }

    fn lookup_around(&self, index: &LocatedExpr) -> Option<(Span, Span)> {
        let (outer, own) = (index.subexpr.parent()?, index.expr().span);
        let (list, whole) = match &outer.kind {
            ExprKind::Traversal { steps, .. } => {
                let step = steps.iter().find(|step| matches!(&step.kind, StepKind::Index(key) if key.span == own))?;
                (Span { end: step.span.start, ..outer.span }, outer.span.to(step.span))
            }
            ExprKind::Call(call) if call.function() == "element" => match &call.arguments[..] {
                [list, key] if key.span == own => (list.span, outer.span),
                _ => return None,
            },
            _ => return None,
        };
        // After a splat, an index applies to each element.
        let follows_splat = matches!(&outer.kind, ExprKind::Traversal { steps, .. }
            if steps.iter().any(|step| step.kind == StepKind::FullSplat && list.contains(step.span)));
        let is_same_everywhere = free_references(self.module(), list).all(|it| matches!(it.target, Target::Symbol(_)));
        (is_same_everywhere && !follows_splat).then_some((list, whole))
    }

    /// Rewrites each `count.index`, and returns the value for `for_each`.
    fn rewrite_body(&self, draft: &mut Draft, keys: &Keys, uses: &[IndexUse]) -> Refusable<String> {
        let element_read_by = |used: &IndexUse| {
            let (list, whole) = used.lookup?;
            text::reads_alike(self.module().text(list), self.module().text(keys.list?)).then_some(whole)
        };
        // If the index is still needed, it becomes the value of each key.
        let needs_index = uses.iter().any(|used| element_read_by(used).is_none());
        for used in uses {
            used.located.check_sees(["each"])?;
            if !used.located.is_evaluated() || used.located.runs_on_destroy() {
                let location = draft.location(used.located.expr().span);
                return refuse(format!(
                    "`count.index` at {location} would become `each.value`, which is not allowed there"
                ));
            }
            match element_read_by(used) {
                Some(lookup) if !needs_index => draft.replace(lookup, "each.value"),
                Some(lookup) if keys.key_of == KeyOf::Text => draft.replace(lookup, "each.key"),
                _ => draft.replace(used.located.expr().span, "each.value"),
            }
        }
        let (elements, key) = (self.elements(keys), keys.key_of.around("item"));
        Ok(match keys.key_of {
            _ if needs_index && keys.list.is_some() => format!("{{ for index, item in {elements} : {key} => index }}"),
            KeyOf::Text if self.switch.is_some() => format!("toset{elements}"),
            KeyOf::Text => format!("toset({elements})"),
            _ => format!("{{ for item in {elements} : {key} => item }}"),
        })
    }

    /// The list with one element for each instance. It is in parentheses if `count` has a switch.
    fn elements(&self, keys: &Keys) -> String {
        let Some(list) = keys.list else { return format!("range({})", keys.names.len()) };
        let list = self.module().text(list);
        let Some(switch) = self.switch else { return list.to_owned() };
        let condition = self.module().text(switch.condition.span);
        match switch.if_true.span == self.number.span {
            true => format!("({condition} ? {list} : [])"),
            false => format!("({condition} ? [] : {list})"),
        }
    }

    /// The first names of the references that [`Self::elements`] holds.
    fn names_read(&self, keys: &Keys) -> impl Iterator<Item = &'a str> {
        let module = self.module();
        [self.count.value.span].into_iter().chain(keys.list).flat_map(move |span| free_names(module, span))
    }

    fn add_moves(&self, draft: &mut Draft, keys: &Keys) {
        let symbol = &self.declaration.symbol;
        if !has_state(symbol) {
            return;
        }
        let mut moves = String::new();
        for (index, key) in keys.names.iter().enumerate() {
            moves += "\n\n";
            if index == 0 && !keys.variables.is_empty() {
                moves += &format!("# These moves fit the present values of {}.\n", listed(&keys.variables, "and"));
            }
            moves += &text::moved_block(&format!("{symbol}[{index}]"), &format!("{symbol}[{}]", quote(key)));
        }
        draft.insert_after(text::with_comments(self.selection.file, self.block.span), moves);
    }
}
