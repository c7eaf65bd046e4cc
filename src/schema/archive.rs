//! The file format of bundles and of the schema cache.
//!
//! A format tag, the CRC-32 of the rest, the length of the index, the index, and then chunks of records. The index and
//! each chunk are compressed on their own, so reading one type costs one chunk.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Address, ProviderDescription, TypeKind, Version, record};
use crate::syntax::Name;

/// Change the number with any stored form, and rebuild the bundles.
const FORMAT_TAG: &[u8] = b"tf-analyzer schema 3\n";
/// A chunk ends once it has this many bytes. Longer ones compress better and are slower to open.
const CHUNK_LENGTH: usize = 96 * 1024;

#[derive(Serialize, Deserialize)]
pub(super) struct ArchiveIndex {
    pub address: Address,
    pub version: Option<Version>,
    pub probed: bool,
    pub configuration: Location,
    pub functions: Location,
    /// The types, sorted by kind and name.
    pub types: Vec<(TypeKind, Name, Location)>,
    chunks: Vec<Range<usize>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Location {
    chunk: u32,
    start: u32,
}

pub(super) struct Archive {
    pub index: ArchiveIndex,
    bytes: Cow<'static, [u8]>,
    chunks_start: usize,
}

impl Archive {
    /// Reads the index alone.
    pub fn open(bytes: Cow<'static, [u8]>) -> Result<Self> {
        let (_, content) = split_header(&bytes)?;
        let (index, chunks_length) = read_index(content).context("the schema archive's index is corrupt")?;
        Ok(Self { index, chunks_start: bytes.len() - chunks_length, bytes })
    }

    pub fn verify(bytes: &[u8]) -> Result<()> {
        let (checksum, content) = split_header(bytes)?;
        ensure!(
            crc32fast::hash(content).to_le_bytes() == *checksum,
            "the schema archive is corrupt: its checksum differs"
        );
        Ok(())
    }

    /// Reads one record. `decode` gets the bytes from the start of the record to the end of its chunk.
    pub fn read<Record>(&self, location: Location, decode: fn(&[u8]) -> Option<Record>) -> Option<Record> {
        decode(self.chunk(location.chunk as usize)?.get(location.start as usize..)?)
    }

    /// Reads every record, and each chunk only once.
    pub fn describe(&self) -> Result<ProviderDescription> {
        self.read_all().context("the schema archive is corrupt")
    }

    fn read_all(&self) -> Option<ProviderDescription> {
        let index = &self.index;
        let chunks: Vec<_> = (0..index.chunks.len()).map(|chunk| self.chunk(chunk)).collect::<Option<_>>()?;
        let bytes = |location: Location| chunks.get(location.chunk as usize)?.get(location.start as usize..);
        let block = |location| record::decode_block(bytes(location)?).map(Arc::unwrap_or_clone);
        let types = index.types.iter().map(|(kind, name, location)| Some(((*kind, name.clone()), block(*location)?)));
        let functions = record::decode_functions(bytes(index.functions)?)?;
        Some(ProviderDescription {
            address: index.address.clone(),
            version: index.version.clone(),
            configuration: block(index.configuration)?,
            types: types.collect::<Option<_>>()?,
            functions: functions.into_iter().map(|(name, shared)| (name, Arc::unwrap_or_clone(shared))).collect(),
            probed: index.probed,
        })
    }

    fn chunk(&self, position: usize) -> Option<Vec<u8>> {
        decompress(self.bytes[self.chunks_start..].get(self.index.chunks.get(position)?.clone())?)
    }
}

fn split_header(bytes: &[u8]) -> Result<(&[u8; 4], &[u8])> {
    let rest = bytes.strip_prefix(FORMAT_TAG).context("not a schema archive in this version's format")?;
    rest.split_first_chunk().context("the schema archive is cut short")
}

/// Returns the index, and the number of bytes that follow it.
fn read_index(content: &[u8]) -> Option<(ArchiveIndex, usize)> {
    let (length, rest) = content.split_first_chunk()?;
    let (index, chunks) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    Some((postcard::from_bytes(&decompress(index)?).ok()?, chunks.len()))
}

fn decompress(frame: &[u8]) -> Option<Vec<u8>> {
    zstd::decode_all(frame).ok()
}

fn compress(bytes: &[u8], level: i32) -> Vec<u8> {
    zstd::bulk::compress(bytes, level).expect("zstd compresses any bytes in memory, and clamps the level")
}

impl ProviderDescription {
    /// Fails if the archive has another format or is damaged.
    pub fn from_archive(bytes: Vec<u8>) -> Result<Self> {
        Archive::verify(&bytes)?;
        Archive::open(bytes.into())?.describe()
    }

    /// `level` is zstd's: 3 is quick, 19 is small. Equal descriptions give equal bytes.
    pub fn to_archive(&self, level: i32) -> Vec<u8> {
        let mut plain_chunks = vec![Vec::new()];
        let mut add = |record: Vec<u8>| {
            let chunk = plain_chunks.len() - 1;
            let location = Location { chunk: chunk as u32, start: plain_chunks[chunk].len() as u32 };
            plain_chunks[chunk].extend(record);
            if plain_chunks[chunk].len() >= CHUNK_LENGTH {
                plain_chunks.push(Vec::new());
            }
            location
        };
        let types =
            self.types.iter().map(|((kind, name), block)| (*kind, name.clone(), add(record::encode_block(block))));
        let mut index = ArchiveIndex {
            address: self.address.clone(),
            version: self.version.clone(),
            probed: self.probed,
            types: types.collect(),
            configuration: add(record::encode_block(&self.configuration)),
            functions: add(record::encode_functions(&self.functions)),
            chunks: Vec::new(),
        };
        let mut chunks = Vec::new();
        for plain in &plain_chunks {
            let start = chunks.len();
            chunks.extend(compress(plain, level));
            index.chunks.push(start..chunks.len());
        }
        let index = compress(&record::to_bytes(&index), level);
        let content = [&(index.len() as u32).to_le_bytes(), index.as_slice(), &chunks].concat();
        [FORMAT_TAG, &crc32fast::hash(&content).to_le_bytes(), &content].concat()
    }
}
