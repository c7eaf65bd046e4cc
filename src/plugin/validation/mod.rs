//! Has the provider validate evaluated instances, for what facts cannot hold.

mod finding;
mod place;
mod question;

pub use finding::add_findings;
pub use question::Question;
