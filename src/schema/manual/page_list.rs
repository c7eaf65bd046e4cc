//! The pages of a manual, and which of them is about a type.

use regex::regex;
use serde::{Deserialize, Serialize};

use crate::schema::TypeKind;
use crate::syntax::{Name, is_identifier};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PageList(pub Vec<ListedPage>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListedPage {
    pub kind: TypeKind,
    /// The name of its file, without the ending.
    pub name: Name,
    pub title: String,
    pub summary: String,
}

impl PageList {
    /// A page is mostly named as its type is, with or without the provider's prefix. Google's IAM types share one.
    pub fn page_of(&self, kind: TypeKind, type_name: &str) -> Option<&ListedPage> {
        let pages = || self.0.iter().filter(move |page| page.kind == kind);
        let named = |whole: &str| {
            let short = whole.split_once('_').map_or(whole, |(_, rest)| rest);
            pages().find(|page| page.name == short || page.name == whole)
        };
        let family = regex!(r"_iam_(?:member|binding|policy|audit_config)$").replace(type_name, "_iam");
        named(type_name)
            .or_else(|| named(&family))
            .or_else(|| pages().find(|page| words_of(&page.title).any(|word| word == type_name)))
    }

    /// The types that the pages seem to be about, each with its page.
    pub fn types(&self, kind: TypeKind, provider: &str) -> impl Iterator<Item = (Name, &ListedPage)> {
        let pages = self.0.iter().filter(move |page| page.kind == kind);
        pages.map(move |page| (page.type_name(provider), page)).filter(|(name, _)| is_identifier(name))
    }
}

impl ListedPage {
    fn type_name(&self, provider: &str) -> Name {
        let (prefix, suffix) = (format!("{provider}_"), format!("_{}", self.name));
        match words_of(&self.title).find(|word| word.ends_with(&suffix)) {
            Some(in_title) => in_title.into(),
            None if self.name.starts_with(&prefix) => self.name.clone(),
            None => (prefix + &self.name).into(),
        }
    }
}

fn words_of(title: &str) -> impl Iterator<Item = &str> {
    title.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}
