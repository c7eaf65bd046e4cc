//! Puts a local value's expression in the place of one reference to it, or of all of them.

use super::located::{Guard, LocatedExpr, free_names, impure_call};
use super::{Draft, Kind, Offer, Refusable, Selection, refuse, text};
use crate::ide::lexemes::is_on_one_line;
use crate::ide::navigation::Role;
use crate::module::{Declaration, Module, SourceFile, Symbol, Target, parse_target};
use crate::rules::edits::{indentation_at, remove_item};
use crate::schema::Usage;
use crate::syntax::{Attribute, Expr, ExprKind, Span, TemplatePart};

struct Inlining<'a> {
    selection: Selection<'a>,
    declaration: &'a Declaration,
    local: &'a Attribute,
    /// The file that declares it.
    home: &'a SourceFile,
    /// The name in the one reference to replace.
    only: Option<Span>,
}

pub(super) fn offer(selection: Selection) -> Option<Offer> {
    let module = selection.module();
    let (declaration, only) = match module.declaration_around(selection.span) {
        Some(declaration) if declaration.name_span.contains(selection.span) => (declaration, None),
        _ => {
            let reference = selection.reference()?;
            (module.declaration(reference.symbol()?)?, Some(reference.name_span))
        }
    };
    let (local, symbol) = (declaration.item.as_attribute()?, &declaration.symbol);
    let inlining = Inlining { selection, declaration, local, home: module.file(local.span.file)?, only };
    let title = format!("Inline `{symbol}` {}", if only.is_some() { "here" } else { "everywhere" });
    Some(selection.offer(Kind::Inline, title, inlining.check(), move |draft| inlining.inline(draft)))
}

impl<'a> Inlining<'a> {
    fn module(&self) -> &'a Module {
        self.selection.module()
    }

    fn check(&self) -> Refusable {
        let symbol = &self.declaration.symbol;
        if self.home.is_json() || self.home.is_generated {
            return refuse(format!("`{symbol}` is declared in JSON or in generated code"));
        }
        if self.module().references_in(self.local.span).iter().any(|reference| reference.symbol() == Some(symbol)) {
            return refuse(format!("`{symbol}` depends on itself"));
        }
        Ok(())
    }

    fn inline(&self, draft: &mut Draft<'a, '_>) -> Refusable {
        let symbol = &self.declaration.symbol;
        let mentions = draft.mentions("inline", self.selection.linked, self.declaration)?;
        let (declared, reads): (Vec<_>, Vec<_>) = mentions.iter().partition(|it| it.role == Role::Declaration);
        if let Some(other) = declared.iter().find(|other| other.span != self.declaration.name_span) {
            return refuse(format!("`{symbol}` is also declared at {}", draft.location(other.span)));
        }
        let mut readers = Vec::new();
        for read in reads.iter().filter(|read| self.only.is_none_or(|only| only == read.span)) {
            let reader = draft.reader_at(read.span)?;
            self.check_reader(draft, &reader, reads.len())?;
            let (span, text) = self.replacement(&reader, read.span)?;
            draft.replace(span, text);
            readers.push(reader);
        }
        match readers.first() {
            None => return refuse(format!("nothing reads `{symbol}`")),
            Some(first) if readers.len() == reads.len() => self.remove(draft, first),
            Some(_) => {}
        }
        Ok(())
    }

    fn check_reader(&self, draft: &Draft, reader: &LocatedExpr, read_count: usize) -> Refusable {
        let location = || draft.location(reader.expr().span);
        if reader.place.is_in_test() {
            return refuse(format!("a test reads it at {}", location()));
        }
        if reader.subexpr.usage != Usage::Value {
            return refuse(format!("`{}` at {} takes no expression", reader.attribute().name.name, location()));
        }
        let is_repeated = read_count > 1 || reader.guards().iter().any(|guard| matches!(guard, Guard::Switch(_)));
        if let Some(function) = impure_call(&self.local.value).filter(|_| is_repeated) {
            return refuse(format!("`{function}` would be called more than once, and give another value each time"));
        }
        reader.check_sees(free_names(self.module(), self.local.value.span))?;
        reader.check_waits_alike(self.module().references_in(self.local.value.span))
    }

    /// What to replace for the reference whose last name is at `name`, and with what.
    fn replacement(&self, reader: &LocatedExpr, name: Span) -> Refusable<(Span, String)> {
        let (value, span) = (&self.local.value, reader.expr().span.to(name));
        let written = self.home.tree.slice(value.span);
        let needs_parentheses = if text::ends_in_heredoc(written) {
            if reader.subexpr.ancestors.iter().any(|outer| matches!(outer.kind, ExprKind::Template(_))) {
                return refuse("it is a heredoc, and would land inside another string");
            }
            span != reader.attribute().value.span || reader.place.file.tree.line_end(span.end) != span.end
        } else if !reader.steps_after(name).is_empty() {
            // Terraform checks the steps of a reference to a resource even where it does not evaluate them.
            !text::takes_steps(value) || names_instances(value) && !reader.guards().is_empty()
        } else if let Some(spliced) = splice(reader, value, written) {
            return Ok(spliced);
        } else {
            reader.subexpr.parent().is_some_and(|outer| text::binds_too_loosely(value, outer, span))
        };
        Ok((span, if needs_parentheses { text::parenthesized(written) } else { written.to_owned() }))
    }

    /// Removes the declaration, and its block if that is left empty. Its comments go above the first reader.
    fn remove(&self, draft: &mut Draft, first: &LocatedExpr) {
        let (module, own) = (self.module(), text::with_comments(self.home, self.local.span));
        let block = module.items_around(self.local.span).next().and_then(|top| top.as_block());
        let emptied = block.filter(|block| {
            block.body.items.len() == 1 && text::comments_in(self.home, block.span).all(|it| own.contains(it))
        });
        let removed = emptied.map_or(own, |block| text::with_comments(self.home, block.span));
        draft.push(remove_item(module, removed));

        let mut comments = String::new();
        for comment in text::comments_in(self.home, removed).filter(|&it| !self.local.value.span.contains(it)) {
            comments += &format!("{}\n", self.home.tree.slice(comment));
        }
        if !comments.is_empty() {
            // The argument of a block on one line has no line of its own.
            let file = first.place.file;
            let one_liner = first.place.blocks.last().filter(|block| is_on_one_line(file, block));
            let below = one_liner.map_or(first.attribute().span, |block| block.span);
            draft.insert_before(below, comments + indentation_at(&file.tree.text, below.start));
        }
    }
}

fn names_instances(expr: &Expr) -> bool {
    let target = expr.as_reference().map(|(root, steps)| parse_target(&root.name, steps).0);
    matches!(target, Some(Target::Symbol(Symbol::Resource { .. } | Symbol::Call(_))))
}

/// Writes a quoted string straight into the quoted string that interpolates it, where that gives the same text.
fn splice(reader: &LocatedExpr, value: &Expr, written: &str) -> Option<(Span, String)> {
    let (tree, span) = (&reader.place.file.tree, reader.expr().span);
    let outer = reader.subexpr.parent().filter(|outer| matches!(outer.kind, ExprKind::Template(_)))?;
    let is_text = match &value.kind {
        ExprKind::String(_) => true,
        // A lone interpolation gives its value as it is, which need not be a string.
        ExprKind::Template(parts) => !matches!(parts[..], [TemplatePart::Interpolation(_)]),
        _ => false,
    };
    let content = written.strip_prefix('"')?.strip_suffix('"').filter(|content| is_text && !content.is_empty())?;
    let before = tree.text[outer.span.start as usize..span.start as usize].strip_suffix("${")?;
    let after = tree.text[span.end as usize..outer.span.end as usize].strip_prefix('}')?;
    // `~` strips the text beside it, and a `$` or `%` could join what follows it into an escape or a sequence.
    let is_plain = [before, content, after].iter().all(|text| !text.contains('~'))
        && [before, content].iter().all(|text| !text.ends_with(['$', '%']));
    let interpolation = Span::new(span.file, span.start - 2, span.end + 1);
    (before.starts_with('"') && is_plain).then(|| (interpolation, content.to_owned()))
}
