//! The rules, facts and catalogues, which are embedded compressed. Only the pieces that are read are unpacked.

use std::ops::Range;
use std::sync::OnceLock;

// `src/build/packed.rs` writes the length of an unpacked piece, and where each starts in `BYTES`.
include!(concat!(env!("OUT_DIR"), "/packed_index.rs"));

static BYTES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/packed.bin"));
static PIECES: [OnceLock<Vec<u8>>; PIECE_COUNT] = [const { OnceLock::new() }; PIECE_COUNT];

/// `range` is one that the build script has written into an index.
pub fn text(range: Range<usize>) -> String {
    let mut bytes = Vec::with_capacity(range.len());
    while bytes.len() < range.len() {
        let next = range.start + bytes.len();
        let rest = &piece(next / PIECE_BYTES)[next % PIECE_BYTES..];
        bytes.extend(&rest[..rest.len().min(range.end - next)]);
    }
    String::from_utf8(bytes).expect("each range is of whole lines")
}

fn piece(position: usize) -> &'static [u8] {
    let unpack = || zstd::bulk::decompress(&BYTES[STARTS[position]..STARTS[position + 1]], PIECE_BYTES);
    PIECES[position].get_or_init(|| unpack().expect("the build script has packed it"))
}
