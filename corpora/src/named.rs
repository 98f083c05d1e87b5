//! The corpora that go by a name: the built-in sample, and those that can be downloaded.

use std::path::PathBuf;

use crate::{Error, ErrorKind};

/// An archive on the web.
#[derive(Debug, PartialEq, Eq)]
pub struct Download {
    /// What `corpus fetch` calls it.
    pub name: &'static str,
    /// The address of the folder that holds `file`.
    pub home: &'static str,
    pub file: &'static str,
    /// In lower-case hex.
    pub sha256: &'static str,
}

impl Download {
    /// Where it is kept once it has been checked.
    pub fn cached(&self) -> Result<PathBuf, Error> {
        let chosen = std::env::var_os("PLAGBENCH_CACHE").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let folder = chosen.or_else(|| Some(dirs::cache_dir()?.join("plagbench")));
        Ok(folder.ok_or_else(|| ErrorKind::NoCache.at(self.name))?.join(self.file))
    }
}

#[derive(Debug)]
pub enum Origin {
    BuiltIn,
    /// The corpus in `download` whose path contains `part`.
    Fetched {
        download: &'static Download,
        part: &'static str,
    },
    /// The user must get this archive and pass its path.
    ByHand {
        archive: &'static str,
    },
}

impl Origin {
    pub fn download(&self) -> Option<&'static Download> {
        if let Self::Fetched { download, .. } = self { Some(download) } else { None }
    }
}

#[derive(Debug)]
pub struct NamedCorpus {
    pub name: &'static str,
    pub about: &'static str,
    pub origin: Origin,
}

const PAN13: Download = Download {
    name: "pan13",
    home: "https://zenodo.org/records/3715980/files",
    sha256: "82b48527058ee2610e77360ff0d38d28fa54abfa7fa50e34d84673065524d223",
    file: "pan13-text-alignment-test-and-training.zip",
};

pub const CORPORA: &[NamedCorpus] = &[
    NamedCorpus { name: "sample", about: "12 model-written pairs, for trying things out", origin: Origin::BuiltIn },
    NamedCorpus {
        name: "pan13-train",
        about: "PAN 2013 text alignment, training corpus",
        origin: Origin::Fetched { download: &PAN13, part: "training-corpus" },
    },
    NamedCorpus {
        name: "pan13-test",
        about: "PAN 2013 text alignment, test corpus 2",
        origin: Origin::Fetched { download: &PAN13, part: "test-corpus2" },
    },
    NamedCorpus {
        name: "cheema",
        about: "PAN 2015, Cheema et al.: rewriting by students",
        origin: Origin::ByHand { archive: "pan15-text-alignment-training-dataset-cheema15-english-2015-05-24.zip" },
    },
    NamedCorpus {
        name: "alvi",
        about: "PAN 2015, Alvi et al.: retellings, synonyms, look-alike letters",
        origin: Origin::ByHand { archive: "pan15-text-alignment-training-dataset-alvi15-english-2015-05-24.zip" },
    },
];

pub fn find(name: &str) -> Option<&'static NamedCorpus> {
    CORPORA.iter().find(|corpus| corpus.name == name)
}

/// The names, for a message.
pub fn names() -> String {
    CORPORA.iter().map(|corpus| corpus.name).collect::<Vec<_>>().join(", ")
}
