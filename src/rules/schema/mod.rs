//! Mistakes against a schema: the language's, a provider's or a called module's variables.

mod block_count;
pub(super) mod conflicting_arguments;
pub(super) mod deprecated;
mod described;
pub(super) mod ignored_key;
mod invalid_document;
pub(super) mod invalid_value;
pub(super) mod missing_argument;
mod newer_module;
mod quoted_reference;
mod read_only_argument;
mod relations;
mod schema_unavailable;
pub(super) mod service_limit;
pub(super) mod undeclared_provider;
pub(super) mod unknown_argument;
pub(super) mod unknown_block;
pub(super) mod unknown_type;
mod unlisted_name;
mod unset_variables;
pub(super) mod upgrades;
mod wrong_reference;

pack!(
    unknown_type,
    unknown_argument,
    unknown_block,
    ignored_key,
    missing_argument,
    block_count,
    read_only_argument,
    invalid_value,
    service_limit,
    unlisted_name,
    invalid_document,
    wrong_reference,
    quoted_reference,
    conflicting_arguments,
    deprecated,
    schema_unavailable,
    undeclared_provider,
    newer_module,
);
