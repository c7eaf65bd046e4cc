//! Compresses the large texts of `schemas/`, in pieces that can be read alone.

use std::io;
use std::ops::Range;
use std::path::Path;

/// Longer pieces compress better, and are slower to open.
const PIECE_BYTES: usize = 32 * 1024;
/// Higher levels save little, and every change to `schemas/` pays for them.
const LEVEL: i32 = 9;

/// All the texts, one after another.
#[derive(Default)]
pub struct Packer(String);

impl Packer {
    /// Returns the range by which the program asks for the text.
    pub fn add(&mut self, text: &str) -> Range<usize> {
        let start = self.0.len();
        self.0.push_str(text);
        start..self.0.len()
    }

    pub fn write(&self, out: &Path) -> io::Result<()> {
        let (mut packed, mut starts) = (Vec::new(), vec![0]);
        for piece in self.0.as_bytes().chunks(PIECE_BYTES) {
            packed.extend(zstd::bulk::compress(piece, LEVEL)?);
            starts.push(packed.len());
        }
        let count = starts.len() - 1;
        let index = format!(
            "const PIECE_BYTES: usize = {PIECE_BYTES}; const PIECE_COUNT: usize = {count};
            static STARTS: [usize; PIECE_COUNT + 1] = {starts:?};"
        );
        std::fs::write(out.join("packed_index.rs"), index)?;
        std::fs::write(out.join("packed.bin"), packed)
    }
}
