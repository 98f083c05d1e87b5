//! A report's texts, packed in compressed blocks. The browser unpacks only the ones it shows.
//!
//! Packing also keeps a text away from the HTML parser, which would change its CR and NUL and so shift the offsets.

use std::collections::HashMap;
use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::write::GzEncoder;
use flate2::{Compression, Crc};
use plagbench_corpora::run::DocumentDetails;
use plagbench_corpora::{Corpus, Entry, Error, Side};
use serde::Serialize;

/// Large enough to compress well, small enough to unpack at a click.
const BLOCK_BYTES: usize = 256 << 10;

/// Where a text lies, in bytes of its unpacked block.
#[derive(Serialize)]
pub(super) struct PackedText {
    name: String,
    block: usize,
    start: usize,
    end: usize,
    /// A reader's verdicts are stored under this sum of the name and the text, so they lapse if either changes.
    checksum: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    metadata: Vec<String>,
}

#[derive(Default)]
pub(super) struct ReportTexts<'a> {
    places: HashMap<(Side, &'a str), usize>,
    documents: Vec<PackedText>,
    /// Gzip, in Base64.
    blocks: Vec<String>,
    open_block: String,
}

impl<'a> ReportTexts<'a> {
    /// The document's place. It is read and packed only the first time.
    pub fn add(
        &mut self,
        corpus: &Corpus,
        details: &DocumentDetails,
        side: Side,
        name: &'a str,
    ) -> Result<usize, Error> {
        if let Some(&place) = self.places.get(&(side, name)) {
            return Ok(place);
        }
        let place = self.push(name, &corpus.text(side, name)?);
        self.documents[place].metadata = details.metadata[side as usize].get(name).cloned().unwrap_or_default();
        self.places.insert((side, name), place);
        Ok(place)
    }

    /// The place of a document that was added.
    pub fn place(&self, side: Side, name: &str) -> usize {
        self.places[&(side, name)]
    }

    /// Packs a text and gives its place.
    pub fn push(&mut self, name: &str, text: &str) -> usize {
        if self.open_block.len() >= BLOCK_BYTES {
            self.close_block();
        }
        let (block, start) = (self.blocks.len(), self.open_block.len());
        self.open_block += text;
        let mut crc = Crc::new();
        [name, "\0", text].iter().for_each(|part| crc.update(part.as_bytes()));
        let (name, end) = (name.to_owned(), start + text.len());
        self.documents.push(PackedText { name, block, start, end, checksum: crc.sum(), metadata: Vec::new() });
        self.documents.len() - 1
    }

    pub fn finish(mut self) -> (Vec<PackedText>, Vec<String>) {
        self.close_block();
        (self.documents, self.blocks)
    }

    fn close_block(&mut self) {
        let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
        let packed = gzip.write_all(self.open_block.as_bytes()).and_then(|()| gzip.finish());
        self.blocks.push(BASE64_STANDARD.encode(packed.expect("writing to memory cannot fail")));
        self.open_block.clear();
    }
}

/// The characters of the entries' documents, each counted once. The sources are looked up on `src_side`.
pub(super) fn distinct_chars<'a>(entries: impl Iterator<Item = &'a Entry>, src_side: Side) -> u64 {
    let documents = entries.flat_map(|entry| {
        [((Side::Susp, &entry.pair.susp), entry.susp_chars), ((src_side, &entry.pair.src), entry.src_chars)]
    });
    documents.collect::<HashMap<_, _>>().into_values().sum()
}
