//! What each word of a file is, for colouring. The lexer gives the extents and the tree gives the meanings.

use rustc_hash::FxHashMap;

use super::bindings::bindings_in;
use super::lexemes::{stretches, tokens_of};
use crate::module::{SourceFile, Symbol, Target};
use crate::syntax::{Block, Expr, ExprKind, Item, Span, Step, Token, TokenKind, tokens};

const KEYWORDS: [&str; 9] = ["for", "in", "if", "else", "endif", "endfor", "true", "false", "null"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Keyword,
    /// The first word of a reference, such as `var` or `each`.
    Namespace,
    Type,
    Variable,
    /// A `for` variable or an iterator.
    Parameter,
    Property,
    Function,
    String,
    Number,
    Operator,
    Comment,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SemanticToken {
    pub span: Span,
    pub class: Class,
    pub is_declaration: bool,
}

/// The tokens that touch `range`: in order, not overlapping, not empty, and each on one line. JSON has none.
pub fn semantic_tokens(file: &SourceFile, range: Span) -> Vec<SemanticToken> {
    if file.is_json() {
        return Vec::new();
    }
    let touches = |span: Span| span.start <= range.end && range.start <= span.end;
    let mut meanings = Meanings { file, by_start: FxHashMap::default() };
    for item in file.body().items.iter().filter(|item| touches(item.span())) {
        meanings.item(item, None);
        meanings.bindings(item);
    }
    let mut found = Vec::new();
    for token in stretches(file, range).flat_map(|stretch| tokens_of(file, stretch)) {
        let Some((class, is_declaration)) = meanings.of(token) else { continue };
        let mut start = token.start;
        for line in file.tree.text[token.range()].split(['\n', '\r']) {
            let span = Span::new(file.id(), start, start + line.len() as u32);
            found.extend((!line.is_empty() && touches(span)).then_some(SemanticToken { span, class, is_declaration }));
            start = span.end + 1;
        }
    }
    found
}

struct Meanings<'a> {
    file: &'a SourceFile,
    /// The class of the token that starts at an offset, and whether it declares a name.
    by_start: FxHashMap<u32, (Class, bool)>,
}

impl Meanings<'_> {
    fn of(&self, token: Token) -> Option<(Class, bool)> {
        let known = self.by_start.get(&token.start).copied();
        let class = match token.kind {
            TokenKind::Identifier | TokenKind::Text if known.is_some() => return known,
            TokenKind::Identifier if KEYWORDS.contains(&&self.file.tree.text[token.range()]) => Class::Keyword,
            TokenKind::OpenInterpolation | TokenKind::OpenDirective | TokenKind::CloseSequence => Class::Keyword,
            TokenKind::OpenQuote | TokenKind::CloseQuote | TokenKind::Text => Class::String,
            TokenKind::OpenHeredoc | TokenKind::CloseHeredoc => Class::String,
            TokenKind::Number => Class::Number,
            TokenKind::Comment | TokenKind::UnclosedComment => Class::Comment,
            TokenKind::Operator | TokenKind::Minus | TokenKind::Star | TokenKind::Bang => Class::Operator,
            _ => return None,
        };
        Some((class, false))
    }

    fn mark(&mut self, span: Span, class: Class) {
        self.by_start.insert(span.start, (class, false));
    }

    fn declare(&mut self, span: Span, class: Class) {
        self.by_start.insert(span.start, (class, true));
    }

    fn item(&mut self, item: &Item, parent: Option<&Block>) {
        let attribute = match item {
            Item::Block(block) => return self.block(block, parent.is_none()),
            Item::Attribute(attribute) => attribute,
        };
        let parent = parent.map_or("", |parent| &parent.kind.name);
        match parent {
            "locals" => self.declare(attribute.name.span, Class::Variable),
            _ => self.mark(attribute.name.span, Class::Property),
        }
        let is_type = matches!(parent, "variable" | "output") && attribute.name.name == "type";
        self.value(&attribute.value, is_type);
    }

    fn value(&mut self, value: &Expr, is_type: bool) {
        value.walk(&mut |expr, _| {
            self.expression(expr, is_type);
            true
        });
    }

    fn block(&mut self, block: &Block, is_top_level: bool) {
        let kind = block.kind.name.as_str();
        self.mark(block.kind.span, if is_top_level || kind == "dynamic" { Class::Keyword } else { Class::Type });
        let declared = Symbol::declared_in(self.file.kind, block).filter(|it| !matches!(it, Symbol::Provider { .. }));
        let is_named = is_top_level && (kind == "run" || declared.is_some());
        block.labels.iter().for_each(|label| self.mark(label.name_span, Class::Type));
        if let Some(name) = block.labels.last().filter(|_| is_named) {
            self.declare(name.name_span, Class::Variable);
        }
        block.body.items.iter().for_each(|item| self.item(item, Some(block)));
    }

    fn expression(&mut self, expr: &Expr, is_type: bool) {
        match &expr.kind {
            ExprKind::Variable(_) if is_type => self.mark(expr.span, Class::Type),
            ExprKind::Variable(_) => self.reference(expr, &[]),
            ExprKind::Traversal { steps, .. } => {
                steps.iter().filter_map(Step::as_attribute).for_each(|name| self.mark(name.span, Class::Property));
                if expr.as_reference().is_some() {
                    self.reference(expr, steps);
                }
            }
            ExprKind::Call(call) => {
                let (name, class) = (call.name.span, if is_type { Class::Type } else { Class::Function });
                let words = tokens(self.file.tree.slice(name));
                words.for_each(|word| self.mark(Span::at(name.file, name.start + word.start), class));
                if let Some(ty) = call.type_argument() {
                    self.value(ty, true);
                }
            }
            ExprKind::Object(items) => {
                let keys = items.iter().map(|item| &item.key).filter(|key| key.as_str().is_some());
                keys.for_each(|key| self.mark(key.span, Class::Property));
            }
            _ => {}
        }
    }

    fn reference(&mut self, expr: &Expr, steps: &[Step]) {
        let reference = self.file.references_in(expr.span).first().filter(|first| first.span.start == expr.span.start);
        let Some(reference) = reference else { return self.mark(expr.span, Class::Variable) };
        let root = match &reference.target {
            Target::Bound(_) => Class::Parameter,
            Target::Incomplete(_) => Class::Variable,
            Target::Symbol(Symbol::Provider { .. }) => Class::Type,
            Target::Symbol(Symbol::Resource { .. })
                if steps.get(1).is_none_or(|next| next.span.end > reference.span.end) =>
            {
                Class::Type
            }
            _ => Class::Namespace,
        };
        self.mark(expr.span, root);
        for name in steps.iter().filter_map(Step::as_attribute).take_while(|name| reference.span.contains(name.span)) {
            self.mark(name.span, if name.span == reference.name_span { Class::Variable } else { Class::Type });
        }
    }

    fn bindings(&mut self, item: &Item) {
        for binding in bindings_in(item) {
            // A `dynamic` block's label names its iterator too, but is coloured as the kind of its blocks.
            if binding.dynamic.is_none_or(|dynamic| !dynamic.header().contains(binding.name.span)) {
                self.declare(binding.name.span, Class::Parameter);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::module::fixture::Fixture;

    #[test]
    fn classifies_words_by_their_place() {
        let text = r#"
variable "in" { type = list(string) } /* a
b */
locals {
  a = [for x in var.in : { if = upper(x.id) } if !true]
  b = <<EOT
${aws_vpc.main.id} ${data.a.b[0]}
EOT
}
"#;
        let fixture = Fixture::new(text);
        let file = &fixture.files[0];
        let found = semantic_tokens(file, Span::new(file.id(), 0, file.tree.text.len() as u32));
        let show = |token: &SemanticToken| {
            format!("{}:{:?}{}", fixture.text(token.span), token.class, if token.is_declaration { "*" } else { "" })
        };
        let lines = found.chunk_by(|left, right| fixture.place(left.span) == fixture.place(right.span));
        expect![[r#"
            variable:Keyword ":String in:Variable* ":String type:Property list:Type string:Type /* a:Comment
            b */:Comment
            locals:Keyword
            a:Variable* for:Keyword x:Parameter* in:Keyword var:Namespace in:Variable if:Property upper:Function x:Parameter id:Property if:Keyword !:Operator true:Keyword
            b:Variable* <<EOT:String
            ${:Keyword aws_vpc:Type main:Variable id:Property }:Keyword  :String ${:Keyword data:Namespace a:Type b:Variable 0:Number }:Keyword
            EOT:String
        "#]].assert_eq(&lines.map(|line| line.iter().map(show).collect::<Vec<_>>().join(" ") + "\n").collect::<String>());
    }
}
