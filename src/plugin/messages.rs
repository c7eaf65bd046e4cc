//! The calls that we make, and as much of their messages as we read.

use bytes::Bytes;
use prost::Message;

use super::Error;
use crate::schema::TypeKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Five,
    Six,
}

impl Protocol {
    pub fn schema_method(self) -> &'static str {
        match self {
            Protocol::Five => "/tfplugin5.Provider/GetSchema",
            Protocol::Six => "/tfplugin6.Provider/GetProviderSchema",
        }
    }

    pub fn identities_method(self) -> &'static str {
        match self {
            Protocol::Five => "/tfplugin5.Provider/GetResourceIdentitySchemas",
            Protocol::Six => "/tfplugin6.Provider/GetResourceIdentitySchemas",
        }
    }

    pub fn validate_method(self, kind: TypeKind) -> &'static str {
        match (self, kind) {
            (Protocol::Five, TypeKind::Resource) => "/tfplugin5.Provider/ValidateResourceTypeConfig",
            (Protocol::Five, TypeKind::Data) => "/tfplugin5.Provider/ValidateDataSourceConfig",
            (Protocol::Five, TypeKind::Ephemeral) => "/tfplugin5.Provider/ValidateEphemeralResourceConfig",
            (Protocol::Five, TypeKind::Action) => "/tfplugin5.Provider/ValidateActionConfig",
            (Protocol::Five, TypeKind::List) => "/tfplugin5.Provider/ValidateListResourceConfig",
            (Protocol::Six, TypeKind::Resource) => "/tfplugin6.Provider/ValidateResourceConfig",
            (Protocol::Six, TypeKind::Data) => "/tfplugin6.Provider/ValidateDataResourceConfig",
            (Protocol::Six, TypeKind::Ephemeral) => "/tfplugin6.Provider/ValidateEphemeralResourceConfig",
            (Protocol::Six, TypeKind::Action) => "/tfplugin6.Provider/ValidateActionConfig",
            (Protocol::Six, TypeKind::List) => "/tfplugin6.Provider/ValidateListResourceConfig",
        }
    }
}

pub fn decode<M: Message + Default>(bytes: Bytes) -> Result<M, Error> {
    M::decode(bytes).map_err(|error| Error::Protocol(error.to_string()))
}

#[derive(Message)]
pub struct SchemaResponse {
    #[prost(message, optional, tag = "1")]
    pub provider: Option<Schema>,
    #[prost(message, repeated, tag = "2")]
    pub resources: Vec<MapEntry>,
    #[prost(message, repeated, tag = "3")]
    pub data_sources: Vec<MapEntry>,
    #[prost(message, repeated, tag = "4")]
    pub diagnostics: Vec<Diagnostic>,
    #[prost(message, optional, tag = "6")]
    pub capabilities: Option<ServerCapabilities>,
    #[prost(message, repeated, tag = "7")]
    pub functions: Vec<MapEntry>,
    #[prost(message, repeated, tag = "8")]
    pub ephemeral_resources: Vec<MapEntry>,
    #[prost(message, repeated, tag = "9")]
    pub list_resources: Vec<MapEntry>,
    #[prost(message, repeated, tag = "11")]
    pub actions: Vec<MapEntry>,
}

#[derive(Message)]
pub struct IdentitiesResponse {
    #[prost(message, repeated, tag = "1")]
    pub identities: Vec<MapEntry>,
}

#[derive(Message)]
pub struct Identity {
    #[prost(message, repeated, tag = "2")]
    pub attributes: Vec<IdentityAttribute>,
}

#[derive(Message)]
pub struct IdentityAttribute {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(bytes = "bytes", tag = "2")]
    pub type_json: Bytes,
    #[prost(bool, tag = "3")]
    pub required: bool,
    #[prost(bool, tag = "4")]
    pub optional: bool,
    #[prost(string, tag = "5")]
    pub description: String,
}

/// An entry of a map. Its value stays encoded, so that a large schema is unpacked one type at a time.
#[derive(Message)]
pub struct MapEntry {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(bytes = "bytes", tag = "2")]
    pub value: Bytes,
}

#[derive(Message)]
pub struct ServerCapabilities {
    #[prost(bool, tag = "2")]
    pub schema_call_optional: bool,
}

#[derive(Message)]
pub struct ActionSchema {
    #[prost(message, optional, tag = "1")]
    pub schema: Option<Schema>,
}

/// Blocks stay encoded at every level, so that equal ones are recognised by their bytes and unpacked once.
#[derive(Message)]
pub struct Schema {
    #[prost(bytes = "bytes", tag = "2")]
    pub block: Bytes,
}

#[derive(Message)]
pub struct Block {
    #[prost(bytes = "bytes", repeated, tag = "2")]
    pub attributes: Vec<Bytes>,
    #[prost(message, repeated, tag = "3")]
    pub blocks: Vec<NestedBlock>,
    #[prost(string, tag = "4")]
    pub description: String,
    #[prost(bool, tag = "6")]
    pub deprecated: bool,
    #[prost(string, tag = "7")]
    pub deprecation_message: String,
}

/// The fields that both protocols number alike.
#[derive(Message)]
pub struct Attribute {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(bytes = "bytes", tag = "2")]
    pub type_json: Bytes,
    #[prost(string, tag = "3")]
    pub description: String,
    #[prost(bool, tag = "4")]
    pub required: bool,
    #[prost(bool, tag = "5")]
    pub optional: bool,
    #[prost(bool, tag = "6")]
    pub computed: bool,
    #[prost(bool, tag = "7")]
    pub sensitive: bool,
    #[prost(bool, tag = "9")]
    pub deprecated: bool,
}

#[derive(Message)]
pub struct AttributeExtrasFive {
    #[prost(bool, tag = "10")]
    pub write_only: bool,
    #[prost(string, tag = "11")]
    pub deprecation_message: String,
}

#[derive(Message)]
pub struct AttributeExtrasSix {
    #[prost(message, optional, tag = "10")]
    pub nested: Option<Object>,
    #[prost(bool, tag = "11")]
    pub write_only: bool,
    #[prost(string, tag = "12")]
    pub deprecation_message: String,
}

#[derive(Message)]
pub struct NestedBlock {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(bytes = "bytes", tag = "2")]
    pub block: Bytes,
    #[prost(int32, tag = "3")]
    pub nesting: i32,
    #[prost(int64, tag = "4")]
    pub min_items: i64,
    #[prost(int64, tag = "5")]
    pub max_items: i64,
}

#[derive(Message)]
pub struct Object {
    #[prost(bytes = "bytes", repeated, tag = "1")]
    pub attributes: Vec<Bytes>,
    #[prost(int32, tag = "3")]
    pub nesting: i32,
}

#[derive(Message)]
pub struct Function {
    #[prost(message, repeated, tag = "1")]
    pub parameters: Vec<Parameter>,
    #[prost(message, optional, tag = "2")]
    pub variadic: Option<Parameter>,
    #[prost(message, optional, tag = "3")]
    pub result: Option<FunctionResult>,
    #[prost(string, tag = "4")]
    pub summary: String,
    #[prost(string, tag = "5")]
    pub description: String,
}

#[derive(Message)]
pub struct Parameter {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(bytes = "bytes", tag = "2")]
    pub type_json: Bytes,
    #[prost(bool, tag = "3")]
    pub allow_null: bool,
}

#[derive(Message)]
pub struct FunctionResult {
    #[prost(bytes = "bytes", tag = "1")]
    pub type_json: Bytes,
}

#[derive(Message)]
pub struct ValidateRequest {
    #[prost(string, tag = "1")]
    pub type_name: String,
    #[prost(message, optional, tag = "2")]
    pub configuration: Option<DynamicValue>,
    #[prost(message, optional, tag = "3")]
    pub capabilities: Option<ClientCapabilities>,
}

#[derive(Message)]
pub struct DynamicValue {
    #[prost(bytes = "vec", tag = "1")]
    pub msgpack: Vec<u8>,
}

#[derive(Message)]
pub struct ClientCapabilities {
    #[prost(bool, tag = "2")]
    pub write_only_allowed: bool,
}

#[derive(Message)]
pub struct ValidateResponse {
    #[prost(message, repeated, tag = "1")]
    pub diagnostics: Vec<Diagnostic>,
}

pub const ERROR_SEVERITY: i32 = 1;

/// Its texts are bytes, since a provider may cut a value that it quotes in the middle of a character.
#[derive(Message)]
pub struct Diagnostic {
    #[prost(int32, tag = "1")]
    pub severity: i32,
    #[prost(bytes = "vec", tag = "2")]
    pub summary: Vec<u8>,
    #[prost(bytes = "vec", tag = "3")]
    pub detail: Vec<u8>,
    #[prost(message, optional, tag = "4")]
    pub path: Option<AttributePath>,
}

#[derive(Message)]
pub struct AttributePath {
    #[prost(message, repeated, tag = "1")]
    pub steps: Vec<Step>,
}

#[derive(Message)]
pub struct Step {
    #[prost(string, optional, tag = "1")]
    pub attribute: Option<String>,
    #[prost(string, optional, tag = "2")]
    pub key: Option<String>,
    #[prost(int64, optional, tag = "3")]
    pub index: Option<i64>,
}
