//! The target for what others publish: providers' manuals, the registry's answers, and schemas as text.

use std::sync::Arc;

use pulldown_cmark::{Event, Parser, Tag};

use super::on_analysis_stack;
use crate::ide::markdown::Markdown;
use crate::module::RemoteSource;
use crate::online::{PublicProvider, Reply, Request};
use crate::schema::manual::{ManualPage, plain_text};
use crate::schema::{Address, BlockSchema, ProviderDescription, TypeKind, Version, bundles};
use crate::syntax::{FileId, Tree};

pub fn published(text: &str) {
    on_analysis_stack(|| {
        manual_page(text);
        registry_answers(text);
        schema_texts(text);
    });
}

fn manual_page(markdown: &str) {
    assert_shows_no_markup(&plain_text(markdown));
    let page = ManualPage::parse(markdown, None);
    let rough = page.as_schema();
    for schema in [&rough, &page.describe(&rough), &page.describe(&schema_with_blocks())] {
        for block in schema.distinct_blocks() {
            let of_attributes = block.attributes.values().flat_map(|attribute| &attribute.description);
            of_attributes.chain(&block.description).for_each(|text| assert_shows_no_markup(text));
        }
    }
}

fn schema_with_blocks() -> Arc<BlockSchema> {
    let bundle = bundles::for_local_name("tls").expect("the provider is bundled");
    bundle.get(TypeKind::Resource, "tls_self_signed_cert").expect("the provider has this type")
}

/// An editor that renders the text in a hover finds no HTML, image or link in it.
fn assert_shows_no_markup(text: &str) {
    let mut hover = Markdown::default();
    hover.text(text);
    for event in Parser::new(&hover.to_markdown()) {
        let is_html = matches!(event, Event::Html(_) | Event::InlineHtml(_));
        assert!(!is_html && !matches!(event, Event::Start(Tag::Image { .. } | Tag::Link { .. })), "{text:?}");
    }
}

fn registry_answers(body: &str) {
    let provider = PublicProvider::of(&Address::implied("aws")).expect("the provider is public");
    let package = RemoteSource::parse("a/b/c").and_then(|source| source.package().cloned()).expect("it is a package");
    let release = Version::new(1, 0, 0);
    let requests = [
        Request::Providers,
        Request::Modules,
        Request::ProviderReleases(provider.clone()),
        Request::PageList(provider, release.clone()),
        Request::Interfaces(package, release),
    ];
    for request in requests {
        match Reply::read(&request, body.as_bytes()) {
            Ok(Reply::Offers(offers)) => offers.iter().for_each(|offer| assert_shows_no_markup(&offer.description)),
            Ok(Reply::Releases(releases)) => assert!(releases.is_sorted_by(|newer, older| newer > older)),
            Ok(Reply::PageList(pages)) => {
                assert!(pages.0.iter().all(|page| !page.name.starts_with('.') && !page.name.contains(['/', '?'])));
                for (type_name, _) in pages.types(TypeKind::Resource, "aws") {
                    pages.page_of(TypeKind::Resource, &type_name);
                }
            }
            Ok(Reply::Interfaces(sources)) => sources.values().for_each(|source| assert_is_an_interface(source)),
            Ok(Reply::Absent | Reply::Markdown(_)) | Err(_) => {}
        }
    }
}

/// Nothing that the registry says can break the file, or add code to it.
fn assert_is_an_interface(source: &str) {
    let tree = Tree::parse(FileId(0), source);
    assert_eq!(tree.errors, [], "{source}");
    assert!(tree.body.blocks().all(|block| block.kind.name == "variable" || block.kind.name == "output"), "{source}");
}

/// A schema that is read, from either form, is printed as a text that reads back.
fn schema_texts(text: &str) {
    let from_json = ProviderDescription::read_json(text).unwrap_or_default();
    for description in from_json.into_iter().chain(ProviderDescription::read_text(text)) {
        let printed = description.to_text();
        let again = ProviderDescription::read_text(&printed).unwrap_or_else(|error| panic!("{error} in\n{printed}"));
        assert_eq!(again.to_text(), printed);
    }
}
