//! The addresses in `moved`, `removed` and `import` blocks, and in tests.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::{Declaration, LinkedModule, Snapshot, Symbol, Target, parse_target};
use crate::schema::TypeKind;
use crate::syntax::{Block, Expr, ExprKind, Name, Span, Step, StepKind, quote};

/// The calls that lead to a resource or a module call, and then that object. It is never empty.
#[derive(Clone, Debug)]
pub struct ObjectAddress {
    parts: Vec<AddressPart>,
    /// The span of each part's name. Two addresses are equal wherever they are written.
    name_spans: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AddressPart {
    pub symbol: Symbol,
    pub key: Option<AddressKey>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AddressKey {
    Index(usize),
    Name(Name),
    /// By the span of its expression.
    Computed(Span),
}

/// The text that keeps a reference from being an address.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AddressError {
    /// The expression is no reference at all, or ends too soon.
    Incomplete(Span),
    /// A key that is neither a string nor a whole number, or a splat.
    Key(Span),
    /// Something follows a resource.
    Surplus(Span),
}

pub enum Located<'a> {
    Found(&'a LinkedModule, &'a Declaration),
    /// The module lacks this part of the address.
    Absent(&'a LinkedModule, Symbol, Span),
    /// The address leads through a module that is not at hand.
    Unknown,
}

impl ObjectAddress {
    pub fn parse(written: &Expr) -> Result<Self, AddressError> {
        let incomplete = AddressError::Incomplete(written.span);
        let (mut root, mut steps) = written.as_reference().ok_or(incomplete)?;
        let mut address = Self { parts: Vec::new(), name_spans: Vec::new() };
        loop {
            let (Target::Symbol(symbol @ (Symbol::Call(_) | Symbol::Resource { .. })), used) =
                parse_target(&root.name, steps)
            else {
                return Err(incomplete);
            };
            address.name_spans.push(steps[used - 1].as_attribute().ok_or(incomplete)?.span);
            let key = steps.get(used).map(key_of).transpose()?.flatten();
            steps = &steps[used + usize::from(key.is_some())..];
            address.parts.push(AddressPart { symbol, key });
            let Some((next, rest)) = steps.split_first() else { return Ok(address) };
            let surplus = AddressError::Surplus(next.span.to(written.span));
            (root, steps) = (next.as_attribute().filter(|_| address.is_module()).ok_or(surplus)?.clone(), rest);
        }
    }

    /// An argument of a block, with its span, if that is an address.
    pub fn of(block: &Block, argument: &str) -> Option<(Self, Span)> {
        let written = &block.body.attribute(argument)?.value;
        Some((Self::parse(written).ok()?, written.span))
    }

    pub fn parts(&self) -> &[AddressPart] {
        &self.parts
    }

    pub fn object(&self) -> &AddressPart {
        &self.parts[self.parts.len() - 1]
    }

    pub fn is_module(&self) -> bool {
        matches!(self.object().symbol, Symbol::Call(_))
    }

    pub fn is_managed_resource(&self) -> bool {
        matches!(self.object().symbol, Symbol::Resource { kind: TypeKind::Resource, .. })
    }

    /// The span of the first key that is not a literal.
    pub fn computed_key(&self) -> Option<Span> {
        self.parts
            .iter()
            .find_map(|part| if let Some(AddressKey::Computed(span)) = part.key { Some(span) } else { None })
    }

    /// The same address with each computed key worked out. `None` if one cannot be.
    pub fn with_keys(&self, mut key_at: impl FnMut(Span) -> Option<AddressKey>) -> Option<Self> {
        let mut address = self.clone();
        for part in &mut address.parts {
            if let Some(AddressKey::Computed(span)) = part.key {
                part.key = Some(key_at(span)?);
            }
        }
        Some(address)
    }

    /// Looks up the block that the address names, whatever its instances.
    pub fn locate<'a>(&self, snapshot: &'a Snapshot, start: &'a LinkedModule) -> Located<'a> {
        match self.way(snapshot, start).enumerate().last() {
            Some((last, (owner, None))) => {
                Located::Absent(owner, self.parts[last].symbol.clone(), self.name_spans[last])
            }
            Some((last, (owner, Some(declaration)))) if last + 1 == self.parts.len() => {
                Located::Found(owner, declaration)
            }
            _ => Located::Unknown,
        }
    }

    /// The module and the declaration of each part, as far as the modules are at hand.
    pub fn way<'a>(
        &self,
        snapshot: &'a Snapshot,
        start: &'a LinkedModule,
    ) -> impl Iterator<Item = (&'a LinkedModule, Option<&'a Declaration>)> {
        let mut next = Some(start);
        self.parts.iter().map_while(move |AddressPart { symbol, .. }| {
            let owner = next?;
            let declaration = owner.module.declaration(symbol);
            next = declaration.and_then(|_| snapshot.child(owner, symbol.name()));
            Some((owner, declaration))
        })
    }
}

impl PartialEq for ObjectAddress {
    fn eq(&self, other: &Self) -> bool {
        self.parts == other.parts
    }
}

impl Eq for ObjectAddress {}

impl Hash for ObjectAddress {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.parts.hash(hasher);
    }
}

/// `None` for an attribute.
fn key_of(step: &Step) -> Result<Option<AddressKey>, AddressError> {
    let key = match &step.kind {
        StepKind::Attribute(_) => return Ok(None),
        StepKind::LegacyIndex(index) => usize::try_from(*index).ok().map(AddressKey::Index),
        StepKind::Index(key) => match &key.kind {
            ExprKind::Number(digits) => digits.parse().ok().map(AddressKey::Index),
            ExprKind::String(name) => Some(AddressKey::Name(name.clone())),
            ExprKind::Bool(_) | ExprKind::Null => None,
            _ => Some(AddressKey::Computed(key.span)),
        },
        StepKind::AttributeSplat | StepKind::FullSplat => None,
    };
    key.map(Some).ok_or(AddressError::Key(step.span))
}

impl fmt::Display for ObjectAddress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, AddressPart { symbol, key }) in self.parts.iter().enumerate() {
            write!(formatter, "{}{symbol}", if position == 0 { "" } else { "." })?;
            match key {
                Some(AddressKey::Index(index)) => write!(formatter, "[{index}]")?,
                Some(AddressKey::Name(name)) => write!(formatter, "[{}]", quote(name))?,
                Some(AddressKey::Computed(_)) => formatter.write_str("[...]")?,
                None => {}
            }
        }
        Ok(())
    }
}
