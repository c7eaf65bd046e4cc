//! The address of an instance, and the patterns that `moved` and `removed` blocks match addresses with.

use std::fmt;

use smol_str::ToSmolStr;

use crate::eval::{Key, Presence};
use crate::module::{AddressKey, AddressPart, ObjectAddress, Symbol};
use crate::syntax::{Expr, Name, json_expression, quote};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address(pub(super) Vec<Segment>);

/// A module call or a resource, with one of its instances.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Segment {
    /// `module.network` or `aws_vpc.main`.
    pub name: Name,
    pub key: SegmentKey,
}

/// Which instance of its block a segment names.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum SegmentKey {
    Single,
    Index(usize),
    Name(Name),
    /// All the instances of a `count` or `for_each` that is not known.
    Open,
}

impl Segment {
    pub fn of(symbol: &Symbol, key: Option<&Key>, presence: Presence, is_repeated: bool) -> Self {
        let key = match key {
            Some(Key::Index(index)) => SegmentKey::Index(*index),
            Some(Key::Name(name)) => SegmentKey::Name(name.clone()),
            None if is_repeated || presence != Presence::Certain => SegmentKey::Open,
            None => SegmentKey::Single,
        };
        Self { name: symbol.to_smolstr(), key }
    }

    pub fn without_key(&self) -> Self {
        Self { name: self.name.clone(), key: SegmentKey::Single }
    }
}

impl Address {
    /// Reads the `from` or `to` of a block.
    pub(super) fn parse(written: &Expr) -> Option<Self> {
        let from_json = json_expression(written);
        let address = ObjectAddress::parse(from_json.as_ref().unwrap_or(written)).ok()?;
        let segment = |AddressPart { symbol, key }: &AddressPart| {
            let key = match key {
                None => SegmentKey::Single,
                Some(AddressKey::Index(index)) => SegmentKey::Index(*index),
                Some(AddressKey::Name(name)) => SegmentKey::Name(name.clone()),
                Some(AddressKey::Computed(_)) => return None,
            };
            Some(Segment { name: symbol.to_smolstr(), key })
        };
        address.parts().iter().map(segment).collect::<Option<_>>().map(Self)
    }

    pub(super) fn joined(&self, segment: Segment) -> Self {
        Self(self.0.iter().cloned().chain([segment]).collect())
    }

    pub(super) fn without_keys(&self) -> Self {
        Self(self.0.iter().map(Segment::without_key).collect())
    }

    /// The addresses of the calls around the instance and of its own block, without keys. The outermost comes first.
    pub(super) fn blocks_on_the_way(&self) -> impl DoubleEndedIterator<Item = Self> {
        (1..=self.0.len()).map(|length| Self(self.0[..length].iter().map(Segment::without_key).collect()))
    }

    pub(super) fn is_open(&self) -> bool {
        self.0.iter().any(|segment| segment.key == SegmentKey::Open)
    }

    /// Whether the two may be one instance, or the first may lie in the second.
    pub(super) fn may_lie_in(&self, outer: &Address) -> bool {
        let may_match = |(own, other): (&Segment, &Segment)| {
            own.name == other.name
                && (own.key == other.key || own.key == SegmentKey::Open || other.key == SegmentKey::Open)
        };
        self.0.len() >= outer.0.len() && self.0.iter().zip(&outer.0).all(may_match)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, Segment { name, key }) in self.0.iter().enumerate() {
            write!(formatter, "{}{name}", if position == 0 { "" } else { "." })?;
            match key {
                SegmentKey::Single => {}
                SegmentKey::Index(index) => write!(formatter, "[{index}]")?,
                SegmentKey::Name(text) => write!(formatter, "[{}]", quote(text))?,
                SegmentKey::Open => formatter.write_str("[*]")?,
            }
        }
        Ok(())
    }
}
