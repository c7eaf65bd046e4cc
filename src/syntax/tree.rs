//! The tree that every other layer reads. Broken code has one too.

use std::sync::Arc;

use super::{Items, Span};

/// An identifier or other short text; cheap to clone.
pub type Name = smol_str::SmolStr;

#[derive(Clone, Debug, PartialEq)]
pub struct Ident {
    pub name: Name,
    pub span: Span,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body {
    pub items: Items,
    /// The span between the braces, or the whole file.
    pub span: Span,
    /// A line here could not be read, so something that looks absent may not be.
    pub damaged: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Attribute(Arc<Attribute>),
    Block(Arc<Block>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub name: Ident,
    pub value: Expr,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub kind: Ident,
    pub labels: Vec<Label>,
    pub body: Body,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub name: Name,
    /// The span with the quotes, if there are any.
    pub span: Span,
    /// The span without the quotes.
    pub name_span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Null,
    Bool(bool),
    /// The digits as written, since Terraform's numbers are wider than any machine type.
    Number(Name),
    /// A quoted string or heredoc that is all literal text, decoded and dedented.
    String(Name),
    /// A quoted string or heredoc with an interpolation or directive.
    Template(Vec<TemplatePart>),
    Variable(Name),
    /// `base` is never itself a traversal, and there is at least one step.
    Traversal {
        base: Box<Expr>,
        steps: Vec<Step>,
    },
    Call(Box<Call>),
    Tuple(Vec<Expr>),
    Object(Vec<ObjectItem>),
    For(Box<For>),
    Conditional(Box<Conditional>),
    Unary(UnaryOperator, Box<Expr>),
    Binary(BinaryOperator, Box<Expr>, Box<Expr>),
    Parenthesized(Box<Expr>),
    /// An expression that is broken, absent or too deep to parse. This holds the references that its tokens show.
    Unparsed(Vec<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub kind: StepKind,
    /// The span includes the dot or the brackets.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StepKind {
    Attribute(Ident),
    Index(Expr),
    /// `.0`
    LegacyIndex(u64),
    /// `.*`: covers the attribute and legacy-index steps that directly follow.
    AttributeSplat,
    /// `[*]`: covers all the steps that follow.
    FullSplat,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// The name with its namespace and no spaces, as in `provider::aws::arn_parse`.
    pub name: Ident,
    pub arguments: Vec<Expr>,
    /// The last argument is followed by `...`.
    pub expands_last: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ObjectItem {
    /// A bare name, `null` and `true` included, is a [`ExprKind::String`].
    pub key: Expr,
    pub value: Expr,
}

/// The `for k, v in collection` of an expression or a template directive.
#[derive(Clone, Debug, PartialEq)]
pub struct ForClause {
    pub key_variable: Option<Ident>,
    pub value_variable: Ident,
    pub collection: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub struct For {
    pub clause: ForClause,
    /// There is a key when the result is an object.
    pub key: Option<Expr>,
    pub value: Expr,
    /// The value is followed by `...`.
    pub groups: bool,
    pub condition: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Conditional {
    pub condition: Expr,
    pub if_true: Expr,
    pub if_false: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TemplatePart {
    /// Text that is decoded and dedented, with `~` stripping applied.
    Literal(Name),
    Interpolation(Expr),
    If {
        condition: Expr,
        if_true: Vec<TemplatePart>,
        if_false: Vec<TemplatePart>,
    },
    /// `span` runs from `%{for` to the end of `%{endfor}`.
    For {
        clause: Box<ForClause>,
        body: Vec<TemplatePart>,
        span: Span,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Not,
    Negate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Item {
    pub fn span(&self) -> Span {
        match self {
            Item::Attribute(attribute) => attribute.span,
            Item::Block(block) => block.span,
        }
    }

    pub fn as_attribute(&self) -> Option<&Arc<Attribute>> {
        if let Item::Attribute(attribute) = self { Some(attribute) } else { None }
    }

    pub fn as_block(&self) -> Option<&Arc<Block>> {
        if let Item::Block(block) = self { Some(block) } else { None }
    }

    /// Like [`Self::name`], but a `dynamic` block goes by the kind that it generates.
    pub fn effective_name(&self) -> &Name {
        let dynamic = self.as_block().filter(|block| block.kind.name == "dynamic");
        dynamic.and_then(|dynamic| dynamic.label(0)).unwrap_or(&self.name().name)
    }

    /// The name of an attribute, or the kind of a block.
    pub fn name(&self) -> &Ident {
        match self {
            Item::Attribute(attribute) => &attribute.name,
            Item::Block(block) => &block.kind,
        }
    }
}

impl Body {
    pub fn attributes(&self) -> impl Iterator<Item = &Arc<Attribute>> {
        self.items.iter().filter_map(Item::as_attribute)
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Arc<Block>> {
        self.items.iter().filter_map(Item::as_block)
    }

    /// The number of items at any depth.
    pub fn size(&self) -> usize {
        self.items.len() + self.blocks().map(|block| block.body.size()).sum::<usize>()
    }

    /// The attribute or block of this body that holds `span`.
    pub fn item_around(&self, span: Span) -> Option<&Item> {
        let candidates = &self.items[self.items.partition_point(|item| item.span().end < span.end)..];
        candidates.iter().take_while(|item| item.span().start <= span.start).find(|item| item.span().contains(span))
    }

    pub fn attribute(&self, name: &str) -> Option<&Arc<Attribute>> {
        self.items.named(name).find_map(Item::as_attribute)
    }

    pub fn blocks_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Arc<Block>> {
        self.items.named(kind).filter_map(Item::as_block)
    }
}

impl Block {
    /// The kind and the labels.
    pub fn header(&self) -> Span {
        self.labels.last().map_or(self.kind.span, |last| self.kind.span.to(last.span))
    }

    pub fn label(&self, index: usize) -> Option<&Name> {
        self.labels.get(index).map(|label| &label.name)
    }
}

impl Expr {
    /// The text of a literal string.
    pub fn as_str(&self) -> Option<&Name> {
        match &self.kind {
            ExprKind::String(text) => Some(text),
            _ => None,
        }
    }

    /// A literal string or an object's key, with the span inside any quotes.
    pub fn as_name(&self) -> Option<Ident> {
        let (name, Span { file, start, end }) = (self.as_str()?, self.span);
        let is_quoted = self.span.range().len() == name.len() + 2;
        Some(Ident {
            name: name.clone(),
            span: if is_quoted { Span::new(file, start + 1, end - 1) } else { self.span },
        })
    }

    /// The first name and the steps of a reference such as `var.zones[0]`, or of a bare name.
    pub fn as_reference(&self) -> Option<(Ident, &[Step])> {
        let (base, steps) = match &self.kind {
            ExprKind::Traversal { base, steps } => (&**base, steps.as_slice()),
            _ => (self, &[][..]),
        };
        match &base.kind {
            ExprKind::Variable(name) => Some((Ident { name: name.clone(), span: base.span }, steps)),
            _ => None,
        }
    }

    /// The elements of a list in brackets. Any other expression counts as a list of one.
    pub fn one_or_many(&self) -> &[Expr] {
        if let ExprKind::Tuple(elements) = &self.kind { elements } else { std::slice::from_ref(self) }
    }

    /// Like [`Self::as_reference`], where `null` is the name of a provider.
    pub fn as_provider_reference(&self) -> Option<(Ident, &[Step])> {
        match &self.kind {
            ExprKind::Null => Some((Ident { name: "null".into(), span: self.span }, &[])),
            ExprKind::Traversal { base, steps } if base.kind == ExprKind::Null => {
                Some((Ident { name: "null".into(), span: base.span }, steps))
            }
            _ => self.as_reference(),
        }
    }
}

impl Call {
    /// The name by which the function is known. Compare this one, not the name as it is written.
    pub fn function(&self) -> &str {
        function_name(&self.name.name)
    }

    /// Whether the call catches the errors of its arguments.
    pub fn catches_errors(&self) -> bool {
        matches!(self.function(), "try" | "can")
    }

    /// The argument that is a type. The names in it are not references, and the calls are not functions.
    pub fn type_argument(&self) -> Option<&Expr> {
        self.arguments.get(1).filter(|_| self.function() == "convert")
    }
}

/// `core::upper` is another way to write `upper`.
pub fn function_name(written: &str) -> &str {
    written.strip_prefix("core::").filter(|rest| !rest.contains("::")).unwrap_or(written)
}

impl Step {
    pub fn as_attribute(&self) -> Option<&Ident> {
        match &self.kind {
            StepKind::Attribute(name) => Some(name),
            _ => None,
        }
    }
}
