//! Which parts of the language the releases that run a file have.

use super::Place;
use crate::schema::releases::{Additions, Since};

impl Place<'_> {
    /// Whether a release that may run the file has a feature. `since` is `None` for a feature that all releases have.
    pub fn may_use(&self, since: Option<&Since>) -> bool {
        since.is_none_or(|since| self.snapshot.releases_for(self.file).may_have(since))
    }

    /// The releases that brought an argument or a block that is written here.
    pub fn since_of(&self, name: &str) -> Option<&'static Since> {
        self.addition(name)?.since.as_ref()
    }

    /// The releases that brought the first label of a block that is written here.
    pub fn since_of_label(&self, kind: &str, label: &str) -> Option<&'static Since> {
        self.addition(kind)?.labelled(label)?.since.as_ref()
    }

    fn addition(&self, name: &str) -> Option<&'static Additions> {
        self.file.kind.additions()?.within(self.blocks.iter().map(|block| &***block), name)
    }
}
