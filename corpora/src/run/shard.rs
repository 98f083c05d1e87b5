//! `--shard I/N`: one of N parts of a run.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Entry;

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    pub fn index(self) -> usize {
        self.index
    }

    pub fn count(self) -> usize {
        self.count
    }

    /// This shard's entries, in their order. They are dealt out by size, so shards take about equally long.
    pub fn take(self, entries: Vec<Entry>) -> Vec<Entry> {
        let mut ranked: Vec<(usize, Entry)> = entries.into_iter().enumerate().collect();
        ranked.sort_by_key(|(_, entry)| std::cmp::Reverse(entry.susp_chars + entry.src_chars));
        let mut own: Vec<(usize, Entry)> = ranked.into_iter().skip(self.index - 1).step_by(self.count).collect();
        own.sort_by_key(|&(place, _)| place);
        own.into_iter().map(|(_, entry)| entry).collect()
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (index, count) = text.split_once('/')?;
            let (index, count) = (index.trim().parse().ok()?, count.trim().parse().ok()?);
            (1..=count).contains(&index).then_some(Self { index, count })
        };
        parse().ok_or_else(|| format!("a shard is I/N with I from 1 to N, such as 2/8, not `{text}`"))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
