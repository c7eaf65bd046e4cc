//! What the server knows about its client: documents, settings and capabilities, and the view that a handler gets.

pub mod configuration;
pub mod documents;
pub mod markup;
pub mod pool;
pub mod positions;
pub mod session;
pub mod support;
pub mod view;
