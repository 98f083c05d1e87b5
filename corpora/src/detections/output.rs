//! Reads what someone's detector wrote for a batch of pairs.

use std::path::Path;
use std::sync::Arc;

use super::Repairs;
use super::claims::{Claims, Mended};
use crate::file_name;
use crate::names::Directory;
use crate::tree::{FileTree, TreeFile};
use crate::{Detection, Error, ErrorKind, Pair, xml};

/// One pair's detections: sorted, distinct, inside the texts and empty on neither side.
#[derive(Clone, Debug, PartialEq)]
pub struct PairOutput {
    pub detections: Vec<Detection>,
    pub repairs: Repairs,
}

/// A result for each pair, given with the lengths of its two texts, so that a bad or missing file fails only its own.
pub fn read_output(folder: &Path, pairs: &[(Pair, u64, u64)]) -> Vec<Result<PairOutput, Error>> {
    let mut directory = Directory::default();
    pairs.iter().for_each(|(pair, ..)| directory.insert(pair));
    let files = match FileTree::open(folder) {
        Ok(tree) => tree.files.into_iter().filter(|(name, _)| file_name::has_extension(name, "xml")),
        Err(error) => return vec![Err(error); pairs.len()],
    };
    let read = |(name, file): (String, TreeFile)| Written {
        claims: file.read(|bytes| {
            Claims::of_xml(&name, directory.pair_of_file(&name), xml::parse(&bytes, None)?.as_ref(), &directory)
        }),
        pair: directory.pair_of_file(&name),
        susp: directory.susp_of_file(&name).cloned(),
        name,
    };
    let files: Vec<Written> = files.map(read).collect();
    pairs.iter().map(|(pair, susp_chars, src_chars)| gather(folder, &files, pair, (*susp_chars, *src_chars))).collect()
}

/// An XML file, and what its name says it is about.
struct Written {
    name: String,
    pair: Option<Pair>,
    susp: Option<Arc<str>>,
    claims: Result<Claims, Error>,
}

impl Written {
    fn is_about(&self, pair: &Pair) -> bool {
        match (&self.pair, &self.claims) {
            (Some(named), _) => named == pair,
            (None, Ok(claims)) if claims.by_pair.contains_key(pair) => true,
            // A file of some other name may be about another pair of the same document.
            (None, Ok(claims)) if self.susp.is_none() => {
                claims.by_pair.is_empty() && claims.whole_document.as_ref() == Some(&pair.susp)
            }
            (None, _) => self.susp.as_ref() == Some(&pair.susp),
        }
    }
}

fn gather(folder: &Path, files: &[Written], pair: &Pair, lengths: (u64, u64)) -> Result<PairOutput, Error> {
    let own: Vec<&Written> = files.iter().filter(|file| file.is_about(pair)).collect();
    let unnamed = files.iter().filter(|file| file.pair.is_none() && file.susp.is_none());
    if own.is_empty() {
        let cause = unnamed.filter_map(|file| file.claims.as_ref().err()).next().cloned();
        return Err(cause.unwrap_or_else(|| ErrorKind::NotWritten.at(pair.xml_name())));
    }
    let (mut kept, mut repairs) = (Mended::default(), Repairs::default());
    for file in own {
        let claims = file.claims.as_ref().map_err(Error::clone)?;
        // Honouring them would make a pair's result depend on the batch that it came in.
        if let Some(other) = claims.by_pair.keys().find(|&other| file.pair.is_some() && other != pair) {
            let cause = format!("has detections for `{other}`, which is not the pair in the file's name");
            return Err(ErrorKind::Invalid(cause).at(folder.join(&file.name)));
        }
        claims.tally(&file.name, &mut repairs);
        kept.add(claims.by_pair.get(pair).map_or(&[], Vec::as_slice), lengths, &file.name, &mut repairs);
    }
    Ok(PairOutput { detections: kept.into_detections(), repairs })
}
