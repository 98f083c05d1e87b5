//! A small corpus in memory, to be altered and then written out.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use plagbench_corpora::{Annotation, Corpus, Error, Selection, Subset};
use tempfile::TempDir;
use zip::write::{SimpleFileOptions, ZipWriter};

pub const SUSP: &str = "Déjà vu,\nvoilà.\nA naïve “copy”\nof the text. The end.\n";
pub const SRC: &str = "Café\nA naïve “copy” of the text.\n";
/// The copy in [`SUSP`] and [`SRC`].
pub const CASE: Annotation = annotation([16, 27, 5, 27]);
/// The truth file that holds [`CASE`].
pub const TRUTH: &str = "02-no-obfuscation/a-x.xml";

pub const fn annotation([a, b, c, d]: [u64; 4]) -> Annotation {
    Annotation::new(a, b, c, d)
}

pub fn feature(name: &str, src: &str, [a, b, c, d]: [i64; 4]) -> String {
    let spans = format!(r#"this_offset="{a}" this_length="{b}" source_offset="{c}" source_length="{d}""#);
    format!("<feature name=\"{name}\" {spans} source_reference=\"{src}\"/>\n")
}

pub fn document(susp: &str, features: &str) -> String {
    format!("<document reference=\"{susp}\">\n{features}</document>\n")
}

/// The truth of `a.txt` and `x.txt`, with one case.
pub fn truth(spans: [i64; 4]) -> String {
    document("a.txt", &feature("plagiarism", "x.txt", spans))
}

#[derive(Clone, Default)]
pub struct Files(pub BTreeMap<String, Vec<u8>>);

/// PAN 2013's layout: `a.txt` copies from `x.txt`, and `b.txt` takes nothing from `y.txt`.
pub fn pan13() -> Files {
    texts()
        .with("pairs", "a.txt x.txt\nb.txt y.txt\n")
        .with("01-no-plagiarism/pairs", "b.txt y.txt\n")
        .with("01-no-plagiarism/b-y.xml", document("b.txt", ""))
        .with("02-no-obfuscation/pairs", "a.txt x.txt\n")
        .with(TRUTH, truth([16, 27, 5, 27]))
}

pub fn texts() -> Files {
    let files = Files::default().with("susp/a.txt", SUSP).with("src/x.txt", SRC);
    files.with("susp/b.txt", "An honest text.").with("src/y.txt", "Another source.")
}

impl Files {
    pub fn with(mut self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.0.insert(name.to_owned(), content.as_ref().to_vec());
        self
    }

    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// Without the files whose path contains `part`.
    pub fn without(mut self, part: &str) -> Self {
        self.0.retain(|name, _| !name.contains(part));
        self
    }

    pub fn renamed(self, from: &str, to: &str) -> Self {
        Self(self.0.into_iter().map(|(name, content)| (name.replacen(from, to, 1), content)).collect())
    }

    pub fn under(self, folder: &str) -> Self {
        self.renamed("", &format!("{folder}/"))
    }

    pub fn zipped(&self) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, content) in &self.0 {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(content).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    /// These files as the one file `name`.
    pub fn in_zip(&self, name: &str) -> Self {
        Self::default().with(name, self.zipped())
    }

    pub fn written(&self) -> TempDir {
        let folder = tempfile::tempdir().unwrap();
        for (name, content) in &self.0 {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        folder
    }

    /// All pairs of the corpus at `path` among these files.
    pub fn read_at(&self, path: &str) -> Result<Subset, Error> {
        read(&self.written().path().join(path))
    }

    pub fn read(&self) -> Result<Subset, Error> {
        self.clone().under("corpus").read_at("corpus")
    }

    pub fn notes(&self) -> String {
        Corpus::open(self.written().path(), None).unwrap().notes().join("\n")
    }
}

pub fn read(path: &Path) -> Result<Subset, Error> {
    Corpus::open(path, None)?.select(&Selection::default())
}

/// A line for each pair, with its categories and its number of cases.
pub fn outline(subset: Result<Subset, Error>) -> Vec<String> {
    let entries = subset.unwrap().entries;
    entries
        .iter()
        .map(|entry| format!("{} [{}] {}", entry.pair, entry.categories.join(" "), entry.cases.len()))
        .collect()
}

/// Asserts the pairs, truth and digest of [`pan13`].
#[track_caller]
pub fn assert_clean(subset: Result<Subset, Error>) {
    assert_eq!(subset.map(|subset| Subset { notes: Vec::new(), ..subset }), Ok(pan13().read().unwrap()));
}

#[track_caller]
pub fn assert_refused(outcome: Result<impl Debug, Error>, words: &[&str]) {
    let message = outcome.unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} are not all in: {message}");
}

/// The names of a search's suspicious documents, and those of its sources.
pub fn document_names(subset: &Subset) -> [String; 2] {
    let documents = subset.documents.as_ref().unwrap();
    [&documents.suspicious, &documents.sources]
        .map(|list| Vec::from_iter(list.iter().map(|document| &*document.name)).join(" "))
}

pub fn gzipped(text: &str) -> Vec<u8> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(text.as_bytes()).unwrap();
    gzip.finish().unwrap()
}
