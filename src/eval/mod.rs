//! Expressions to values, and resources to their instances.
