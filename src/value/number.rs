//! Exact decimal numbers.

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Number(bigdecimal::BigDecimal);
