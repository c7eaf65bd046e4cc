//! Reads a manual from a folder that the user names: a provider's repository, or the manual's own folder.

use std::fs;
use std::path::{Path, PathBuf};

use crate::module::LinkedModule;
use crate::schema::manual::{ListedPage, ManualPage, PageList};
use crate::schema::{Provider, ProviderBody, TypeKind};
use crate::workspace::{Workspace, disk};

const MAX_PAGE_MIB: u64 = 2;
/// Where both exist, `docs` is for the provider's own developers.
const TOPS: [&str; 3] = ["website/docs", "docs", ""];
const CHAPTERS: [(TypeKind, &str); 5] = [
    (TypeKind::Resource, "r"),
    (TypeKind::Resource, "resources"),
    (TypeKind::Data, "d"),
    (TypeKind::Data, "data-sources"),
    (TypeKind::Ephemeral, "ephemeral-resources"),
];
const ENDINGS: [&str; 4] = [".html.markdown", ".html.md", ".markdown", ".md"];

pub struct ManualFolder(PathBuf);

impl Workspace {
    /// The settings file wins over the editor.
    pub(super) fn manual_folder(&self, user: &LinkedModule, provider: &Provider) -> Option<ManualFolder> {
        let named = self.settings(&user.module.directory).manuals.get(&provider.address).cloned();
        named.or_else(|| self.options().settings.manuals.get(&provider.address).cloned()).map(ManualFolder)
    }
}

impl ManualFolder {
    pub fn page_list(&self) -> Option<PageList> {
        let (top, mut pages) = (self.top()?, Vec::new());
        for (kind, chapter) in CHAPTERS {
            for file in fs::read_dir(top.join(chapter)).into_iter().flatten().flatten() {
                let file_name = file.file_name().to_string_lossy().into_owned();
                let Some(name) = ENDINGS.iter().find_map(|ending| file_name.strip_suffix(ending)) else { continue };
                pages.push(ListedPage { kind, name: name.into(), title: String::new(), summary: String::new() });
            }
        }
        pages.sort_by(|left, right| left.name.cmp(&right.name));
        Some(PageList(pages))
    }

    pub fn page(&self, body: &ProviderBody) -> Option<ManualPage> {
        let top = self.top()?;
        let ProviderBody::Type(kind, type_name) = body else { return read_page(&top, "index") };
        let list = self.page_list()?;
        let name = &list.page_of(*kind, type_name)?.name;
        CHAPTERS.iter().filter(|(own, _)| own == kind).find_map(|(_, chapter)| read_page(&top.join(chapter), name))
    }

    fn top(&self) -> Option<PathBuf> {
        let mut tops = TOPS.iter().map(|top| self.0.join(top));
        tops.find(|top| CHAPTERS.iter().any(|(_, chapter)| top.join(chapter).is_dir()))
    }
}

fn read_page(folder: &Path, name: &str) -> Option<ManualPage> {
    let read = |ending: &&str| disk::read_decoded(&folder.join(format!("{name}{ending}")), MAX_PAGE_MIB).ok();
    Some(ManualPage::parse(&ENDINGS.iter().find_map(read)?.text, None))
}
