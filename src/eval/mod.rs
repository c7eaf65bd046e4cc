//! Expressions to values, and resources to their instances.
//!
//! An [`Evaluator`] works out one module under one set of [`Inputs`], lazily, as the first plan would see it.

mod addresses;
mod attributes;
mod blocks;
mod calls;
mod cursor;
mod deferral;
mod environment;
mod evaluator;
mod expression;
mod file_access;
mod instance;
mod language_bodies;
mod module_instance;
mod queries;
mod repetition;
mod resources;
mod scope;
mod secrets;
mod shape;
mod shared;
mod stacks;
mod test_runs;
mod variables;

pub use addresses::Import;
pub use calls::{Call, CallInstance};
pub use deferral::Deferral;
pub use environment::GivenValue;
pub use evaluator::{Evaluator, Inputs, ScopedFault};
pub use expression::{CONCATENATION, Fault, FaultKind, FileAccess, Resolver, entries, evaluate, type_constraint};
pub use instance::{Argument, BlockValue, Instance, Presence, Setting};
pub use module_instance::ModuleInstance;
pub use repetition::{Key, Repetition};
pub use resources::Resource;
pub use secrets::{Secrets, secrecy_of, suggests_secret};
pub use shape::{BodyShape, inputs_of, variables_of_any};
pub use test_runs::TestValues;
pub use variables::{FailedValidation, declared_type};
