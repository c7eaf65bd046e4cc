//! Has the provider validate evaluated instances, for what facts cannot hold.

mod culprit;
mod finding;
mod message;
mod question;
#[cfg(test)]
mod tests;

pub use finding::add_findings;
pub use question::Question;
