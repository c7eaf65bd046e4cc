//! OpenTofu's registry API: what can be asked, and the one place that goes online.

mod interface;
mod reply;
mod request;
mod service;

pub use reply::Reply;
pub use request::{PublicProvider, Request};
pub use service::{DEFAULT_SERVICE, Service, check_service_url};
