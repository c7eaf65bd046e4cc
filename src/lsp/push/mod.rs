//! Background tasks that tell the client what it has not asked for.

mod dependents;
pub mod diagnostics;
pub mod events;
mod previews;
pub mod refresh;
mod reports;
mod schedule;
