//! What takes the place of a deprecated or removed name, from `schemas/successors/`.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use dashmap::DashMap;
use serde::Deserialize;

use super::{Address, ProviderBody, TypeKind, bundles};

/// Each provider's name and file.
static FILES: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/successor_texts.rs"));

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Successor {
    /// A dotted path from the block that holds the old name, or after a `/` from the top of the type.
    pub by: Option<String>,
    by_type: Option<Types>,
    pub fix: Option<Rewrite>,
    note: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
enum Types {
    One(String),
    Several(Vec<String>),
}

/// An edit that keeps the meaning.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rewrite {
    Rename,
    Negate,
    /// The value becomes the one element of a list.
    List,
    /// A block becomes an argument with the same fields.
    Assign,
    Remove,
}

/// The successors in one body, by the old name's dotted path, which is empty for the type itself.
type Table = BTreeMap<String, Successor>;

/// Only this body's table is parsed, and once.
pub fn of(provider: &Address, body: &ProviderBody) -> Arc<Table> {
    static TABLES: LazyLock<DashMap<(Address, ProviderBody), Arc<Table>>> = LazyLock::new(DashMap::new);
    let parse = |table: &str| toml::from_str(table).expect("a test reads every table");
    let read = || Arc::new(table_of(provider, body).map(parse).unwrap_or_default());
    TABLES.entry((provider.clone(), body.clone())).or_insert_with(read).clone()
}

fn table_of(provider: &Address, body: &ProviderBody) -> Option<&'static str> {
    let family = bundles::family(provider)?;
    let (_, text) = FILES.iter().find(|(own, _)| *own == family)?;
    let header = match body {
        ProviderBody::Configuration => "\n[provider]".to_owned(),
        ProviderBody::Type(TypeKind::Resource, type_name) => format!("\n[resource.{type_name}]"),
        ProviderBody::Type(TypeKind::Data, type_name) => format!("\n[data.{type_name}]"),
        ProviderBody::Type(..) => return None,
    };
    let start = memchr::memmem::find(text.as_bytes(), header.as_bytes())? + header.len();
    text[start..].split("\n[").next()
}

impl Successor {
    /// The path of the successor from the top of the type, given that of the old name.
    pub fn path_after(&self, old: &str) -> Option<String> {
        let by = self.by.as_deref()?;
        Some(match (by.strip_prefix('/'), old.rsplit_once('.')) {
            (Some(from_top), _) => from_top.to_owned(),
            (None, Some((block, _))) => format!("{block}.{by}"),
            (None, None) => by.to_owned(),
        })
    }

    /// `is_at_hand` says whether the schema in use has the successor yet.
    pub fn advice(&self, is_at_hand: bool) -> String {
        let step = match (self.by.as_deref().map(|by| by.trim_start_matches('/')), &self.by_type, self.fix) {
            (Some(by), ..) if !is_at_hand => Some(format!("a later release has `{by}` in its place")),
            (Some(by), _, Some(Rewrite::Negate)) => Some(format!("use `{by}`, with the opposite value")),
            (Some(by), _, Some(Rewrite::List)) => Some(format!("use `{by}`, which takes a list")),
            (Some(by), ..) => Some(format!("use `{by}`")),
            (_, Some(Types::One(other)), _) => Some(format!("use the type `{other}`")),
            (_, Some(Types::Several(others)), _) => Some(format!("use the types `{}`", others.join("`, `"))),
            (.., Some(Rewrite::Remove)) => Some("it has no effect, and can be removed".to_owned()),
            _ => None,
        };
        Vec::from_iter(step.into_iter().chain(self.note.clone())).join("; ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct File {
        #[serde(default)]
        provider: BTreeMap<String, Successor>,
        #[serde(default)]
        resource: BTreeMap<String, BTreeMap<String, Successor>>,
        #[serde(default)]
        data: BTreeMap<String, BTreeMap<String, Successor>>,
    }

    #[test]
    fn every_table_is_found_and_every_entry_says_something() {
        for (name, text) in FILES {
            let file: File = toml::from_str(text).unwrap_or_else(|error| panic!("{name}: {error}"));
            let address =
                bundles::for_local_name(name).unwrap_or_else(|| panic!("{name} is not bundled")).address.clone();
            let types = [(TypeKind::Resource, file.resource), (TypeKind::Data, file.data)].into_iter();
            let types = types.flat_map(|(kind, all)| {
                all.into_iter().map(move |(name, it)| (ProviderBody::Type(kind, name.into()), it))
            });
            for (body, table) in types.chain([(ProviderBody::Configuration, file.provider)]) {
                assert!(of(&address, &body).keys().eq(table.keys()), "{body:?}");
                for (path, successor) in table {
                    let has_sibling = successor.by.as_ref().is_some_and(|by| !by.contains(['.', '/']));
                    let needs_sibling =
                        matches!(successor.fix, Some(Rewrite::Rename | Rewrite::Negate | Rewrite::List));
                    assert!(has_sibling || !needs_sibling, "{body:?} {path}");
                    assert!(!successor.advice(true).is_empty() || successor.fix == Some(Rewrite::Assign), "{path}");
                }
            }
        }
    }

    #[test]
    fn a_namesake_has_none() {
        let bucket = ProviderBody::Type(TypeKind::Resource, "aws_s3_bucket".into());
        assert_eq!(
            of(&Address::implied("aws"), &bucket)["cors_rule"].advice(true),
            "use the type `aws_s3_bucket_cors_configuration`"
        );
        assert!(of(&Address::parse("example-corp/aws").unwrap(), &bucket).is_empty());
    }
}
