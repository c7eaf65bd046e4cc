//! Pairs the cases that a rule's `same` and `overlaps` relate, without trying every pair.

use ipnet::IpNet;
use rustc_hash::FxHashMap;

use super::identity::ValueIdentity;
use crate::rules::view::Realm;
use crate::value::Value;

/// Both ends are included.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Interval {
    start: Point,
    end: Point,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Point {
    Number(i64),
    Address(std::net::IpAddr),
}

impl Interval {
    pub fn of_cidr(text: &str) -> Option<Self> {
        let network: IpNet = text.parse().ok()?;
        Some(Self { start: Point::Address(network.network()), end: Point::Address(network.broadcast()) })
    }

    /// From a CIDR block or `[from, to]`.
    pub fn of(value: &Value) -> Option<Self> {
        if let Some(text) = value.as_str() {
            return Self::of_cidr(text);
        }
        let [start, end] = value.elements()? else { return None };
        let [start, end] = [start, end].map(|end| end.as_number()?.to_i64().map(Point::Number));
        Some(Self { start: start?, end: end? }).filter(|interval| interval.start <= interval.end)
    }

    pub fn meets(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }
}

/// The cases by what they share. Each is known by its position in source order.
#[derive(Default)]
pub(super) struct Groups(FxHashMap<(Option<Realm>, ValueIdentity), Vec<Member>>);

type Member = (Option<Interval>, usize);

impl Groups {
    /// With no interval, the case is related to every other of its group.
    pub fn add(&mut self, position: usize, realm: Option<Realm>, shared: ValueIdentity, interval: Option<Interval>) {
        self.0.entry((realm, shared)).or_default().push((interval, position));
    }

    /// Each case that is related to an earlier one, with that one. They come in source order.
    pub fn into_pairs(self) -> Vec<(usize, usize)> {
        let mut pairs = Vec::new();
        for mut members in self.0.into_values() {
            members.sort_unstable();
            // Of the intervals that start no later than the next, only the one that reaches furthest can matter.
            let mut furthest = members[0];
            for &(interval, position) in &members[1..] {
                let both = interval.zip(furthest.0);
                if both.is_none_or(|(own, earlier)| own.meets(earlier)) {
                    pairs.push((position.max(furthest.1), position.min(furthest.1)));
                }
                if both.is_some_and(|(own, earlier)| own.end > earlier.end) {
                    furthest = (interval, position);
                }
            }
        }
        pairs.sort_unstable();
        pairs.dedup_by_key(|(later, _)| *later);
        pairs
    }
}
