//! Provider processes: their schemas, their validators and the probe.

mod complaint;
#[cfg_attr(not(unix), path = "unsupported.rs")]
mod connection;
mod describe;
mod encode;
mod error;
mod messages;
#[cfg(unix)]
mod orphans;
mod probe;
#[cfg(unix)]
mod process;
mod supervisor;

pub use complaint::{Complaint, PathStep};
pub use error::Error;
pub use probe::Discoveries;
pub use supervisor::{Limits, Plugin};
