//! The file system, with nothing remembered.

mod places;
mod read;
mod write;

pub use places::{called_folder, real_file, real_path, repositories, repository_of, source_files};
pub(super) use read::decode_if_present;
pub use read::{MAX_SOURCE_MIB, is_absence, line_number, read_decoded, read_if_present, read_stream, read_text};
pub use write::write_atomically;
