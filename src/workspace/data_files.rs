//! Reads files for functions such as `file`: only inside the workspace, and none that Git ignores.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use dashmap::DashMap;
use ropey::Rope;

use super::git_ignores::{GitIgnores, reach_of_change};
use super::memo::Memo;
use super::paths::folder_of;
use super::{Workspace, disk};
use crate::module::{Answer, DataFile, Disk, FileKind, Listing, Question, SourceFile};
use crate::syntax::Name;

/// The longest string that the evaluator makes.
const MAX_DATA_MIB: u64 = (crate::value::MAX_TEXT >> 20) as u64;

#[derive(Default)]
pub(super) struct DataStore {
    /// By the question.
    answers: [Memo<PathBuf, Answer>; 3],
    git_ignores: Memo<PathBuf, GitIgnores>,
    /// The open files that are not HCL.
    pub buffers: DashMap<PathBuf, Rope>,
}

impl DataStore {
    /// Forgets what a change at `path` bears on. Returns whether there was any.
    pub fn forget(&self, path: &Path) -> bool {
        let top = reach_of_change(path);
        self.git_ignores.forget_under(top);
        let [entries, texts, listings] = &self.answers;
        entries.forget_under(top)
            | texts.forget_under(top)
            | listings.forget_where(|known| known.starts_with(top) || known == folder_of(path))
    }

    /// For an edit to an open file, which leaves the listings as they are.
    pub fn forget_text(&self, path: &Path) -> bool {
        self.answers[Question::Text as usize].forget(path)
    }

    pub fn forget_where(&self, is_forgotten: impl Fn(&Path) -> bool) {
        self.answers.iter().for_each(|answers| _ = answers.forget_where(&is_forgotten));
    }
}

/// A snapshot may outlive its workspace.
pub(super) struct WorkspaceDisk(pub Weak<Workspace>);

impl Disk for WorkspaceDisk {
    fn answer(&self, path: &Path, question: Question) -> Answer {
        self.0.upgrade().map_or(Answer::Hidden, |workspace| workspace.answer(path, question))
    }
}

impl Workspace {
    pub(super) fn disk(&self) -> Arc<dyn Disk> {
        Arc::new(WorkspaceDisk(self.this.clone()))
    }

    /// Sets the editor's text of a file that is not HCL. `None` closes it.
    pub fn set_data_buffer(&self, path: &Path, text: Option<Rope>) {
        let is_closed = text.is_none();
        match text {
            Some(text) => _ = self.data.buffers.insert(path.to_owned(), text),
            None => _ = self.data.buffers.remove(path),
        }
        self.data.forget_text(path);
        self.units.forget_where(|asked| asked == path);
        self.notifier.buffer_changed();
        if is_closed {
            self.release_unused();
        }
    }

    pub fn data_buffer(&self, path: &Path) -> Option<Rope> {
        self.data.buffers.get(path).map(|text| text.clone())
    }

    pub(super) fn answer(&self, path: &Path, question: Question) -> Answer {
        self.data.answers[question as usize].get(path, || {
            if !self.is_inside(path) {
                return Answer::Hidden;
            }
            self.watch_file(path);
            let options = self.options();
            let restored = options.overlay.restored_under(path).next().map(|file| file == path);
            match (fs::metadata(path), question) {
                _ if options.overlay.hides(path) => Answer::Absent,
                (Err(_), Question::Text) if restored == Some(true) => self.text(path),
                (Err(_), _) if restored == Some(true) => Answer::File,
                (Err(_), Question::Listing) if restored.is_some() => self.listing(path),
                (found, _) if self.is_ignored(path, found.as_ref().is_ok_and(fs::Metadata::is_dir)) => Answer::Hidden,
                (Ok(found), Question::Listing) if found.is_dir() => self.listing(path),
                (Ok(found), _) if found.is_dir() => Answer::Folder,
                (Ok(found), Question::Text) if found.is_file() => self.text(path),
                (Ok(found), _) if found.is_file() => Answer::File,
                (Err(error), _) if disk::is_absence(&error) && !is_yet_to_be_fetched(path) => Answer::Absent,
                _ => Answer::Hidden,
            }
        })
    }

    /// Whether the path stays within the workspace or its repository, with every link followed.
    pub(super) fn is_inside(&self, path: &Path) -> bool {
        let options = self.options();
        let mut tops = Vec::from_iter(options.roots.iter().chain(&options.named_folders).cloned());
        if tops.is_empty() {
            tops.extend(self.open_folders().into_iter().filter(|folder| folder.is_absolute()));
        }
        tops.extend(disk::repositories(tops.clone()));
        let real = disk::real_path(path);
        let holds = |top: &PathBuf| {
            real.strip_prefix(disk::real_path(top)).is_ok_and(|below| below.iter().all(|name| name != ".git"))
        };
        // A link that leads nowhere has no real path to judge.
        path.is_absolute() && tops.iter().any(holds) && !real.is_symlink()
    }

    /// By the path as it is written, or by where it leads.
    fn is_ignored(&self, path: &Path, is_folder: bool) -> bool {
        [path, &disk::real_path(path)].into_iter().any(|path| {
            let mut in_repository = path.ancestors().take_while(|above| !above.join(".git").exists());
            in_repository.any(|entry| self.git_ignores(folder_of(entry)).exclude(entry, is_folder || entry != path))
        })
    }

    fn git_ignores(&self, folder: &Path) -> GitIgnores {
        self.data.git_ignores.get(folder, || match folder.parent() {
            Some(above) => self.git_ignores(above).inside(folder),
            None => GitIgnores::above(folder).inside(folder),
        })
    }

    fn text(&self, path: &Path) -> Answer {
        let buffered = self.data.buffers.get(path).map(|rope| String::from(&*rope));
        let text = match buffered.or_else(|| self.is_open(path).then(|| self.current_text(path))?) {
            Some(text) if text.len() as u64 > MAX_DATA_MIB << 20 => return Answer::File,
            Some(text) => text,
            None => match disk::read_text(path, MAX_DATA_MIB) {
                Ok(text) => text,
                Err(error) if error.kind() == std::io::ErrorKind::InvalidData => return Answer::NotText,
                Err(_) => return Answer::File,
            },
        };
        let source = SourceFile::parse(self.file_id(path), path.into(), FileKind::Data, &text);
        Answer::Text(Arc::new(DataFile::new(Arc::new(source.stored_as(disk::real_file(path))))))
    }

    fn listing(&self, folder: &Path) -> Answer {
        let (ignores, mut listing, options) = (self.git_ignores(folder), Listing::default(), self.options());
        for below in options.overlay.restored_under(folder).filter_map(|file| file.strip_prefix(folder).ok()) {
            let names = if below.iter().count() > 1 { &mut listing.folders } else { &mut listing.files };
            names.extend(below.iter().next().map(|name| Name::from(name.to_string_lossy())));
        }
        let entries = fs::read_dir(folder);
        if entries.is_err() && listing == Listing::default() {
            return Answer::Hidden;
        }
        for entry in entries.into_iter().flatten().flatten().filter(|entry| !options.overlay.hides(&entry.path())) {
            let (path, name) = (entry.path(), Name::from(entry.file_name().to_string_lossy()));
            let is_folder = path.is_dir();
            let leads_away = path.is_symlink() && (is_folder || !self.is_inside(&path));
            match (is_folder, leads_away || name == ".git" || ignores.exclude(&path, is_folder)) {
                (true, true) => listing.has_hidden_folders = true,
                (true, false) => _ = listing.folders.insert(name),
                (false, true) => _ = listing.hidden_files.insert(name),
                (false, false) => _ = listing.files.insert(name),
            }
        }
        Answer::Listing(Arc::new(listing))
    }
}

/// A submodule that is not checked out is an empty folder, and `init` fills `.terraform`.
pub(super) fn is_yet_to_be_fetched(path: &Path) -> bool {
    let mut existing = path.ancestors().filter_map(|above| fs::read_dir(above).ok());
    let awaits_init = |above: &Path| above.ends_with(".terraform/modules") && !above.exists();
    path.ancestors().any(awaits_init) || existing.next().is_some_and(|mut entries| entries.next().is_none())
}
