//! Expressions to values, and resources to their instances.

pub mod expression;
