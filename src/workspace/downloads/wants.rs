//! What a module can use of the service. This alone decides which of its names are sent.

use std::path::Path;

use super::reader::{Manual, PublicCall, Reader};
use crate::module::{LinkedModule, Package, RemoteSource, Symbol, module_constraints};
use crate::online::{PublicProvider, Request};
use crate::schema::{Provider, ProviderBody, Version};
use crate::workspace::Workspace;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Want {
    Page(Manual, ProviderBody),
    PageList(Manual),
    Module(PublicCall),
    Submodules(Package),
    One(Request),
}

impl Want {
    /// With a reader that is online, this fills the store.
    pub fn read_with(&self, reader: &Reader) {
        match self {
            Want::Page(manual, body) => _ = reader.page_request(manual, body).map(|request| reader.get(&request)),
            Want::PageList(manual) => _ = reader.page_list(manual),
            Want::Module(call) => _ = reader.module(call),
            Want::Submodules(package) => _ = reader.submodules(package),
            Want::One(request) => _ = reader.get(request),
        }
    }
}

impl Workspace {
    /// Its registry modules, and then the pages about its blocks.
    pub(super) fn wants_of(&self, linked: &LinkedModule) -> Vec<Want> {
        let module = &linked.module;
        let mut wants = Vec::new();
        for call in module.calls() {
            let Some(source) = module.constant_argument(call, "source") else { continue };
            let version = module.constant_argument(call, "version");
            wants.extend(self.public_call(&module.directory, &source, version.as_deref()).map(Want::Module));
        }
        for declaration in &module.declarations {
            let body = match &declaration.symbol {
                Symbol::Resource { kind, type_name, .. } => ProviderBody::Type(*kind, type_name.clone()),
                Symbol::Provider { .. } => ProviderBody::Configuration,
                _ => continue,
            };
            let provider = declaration.block().and_then(|block| linked.provider_of(block));
            let manual = provider.and_then(|provider| self.public_manual(linked, provider));
            wants.extend(manual.map(|manual| Want::Page(manual, body)));
        }
        wants
    }

    /// Returns `None` for a private registry's module, and for one that the settings map to a folder.
    pub(super) fn public_call(&self, caller: &Path, source: &str, version: Option<&str>) -> Option<PublicCall> {
        let source = RemoteSource::parse(source)?;
        let package = source.package()?.clone();
        let constraints = module_constraints(version.unwrap_or_default())?;
        self.mapped_folder(caller, &source).is_none().then_some(PublicCall {
            package,
            folder: source.folder,
            constraints,
        })
    }

    /// Returns `None` for a private registry's provider, and for one whose manual is in a folder. A name that is only
    /// implied by a type may be half typed or secret, so it is not sent either.
    pub(super) fn public_manual(&self, user: &LinkedModule, provider: &Provider) -> Option<Manual> {
        let has_namespace = |local_name| {
            let source =
                user.module.requirements.get(local_name).and_then(|requirement| requirement.source()?.as_str());
            source.is_some_and(|source| source.contains('/'))
        };
        let mut local_names = user.providers.iter().filter(|(_, it)| it.address == provider.address);
        let is_named =
            provider.schema.is_some() || provider.is_locked || local_names.any(|(name, _)| has_namespace(name));
        if !is_named || self.manual_folder(user, provider).is_some() {
            return None;
        }
        let version = provider.version.clone().unwrap_or(Version::LATEST);
        Some(Manual { provider: PublicProvider::of(&provider.address)?, version })
    }
}
