//! `--shard I/N`: one of N parts of a run.

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Subset;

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

    /// This shard's part of `subset`, with the digest of the whole. A search is divided by suspicious documents.
    pub fn narrow(self, mut subset: Subset) -> Subset {
        if let Some(documents) = &mut subset.documents {
            documents.suspicious = self.take(std::mem::take(&mut documents.suspicious), |document| document.chars);
            let own: HashSet<&str> = documents.suspicious.iter().map(|document| &*document.name).collect();
            subset.entries.retain(|entry| own.contains(&*entry.pair.susp));
        } else {
            subset.entries = self.take(subset.entries, |entry| entry.susp_chars + entry.src_chars);
        }
        subset
    }

    /// This shard's items, in their order. They are dealt out by size, so shards take about equally long.
    fn take<T>(self, items: Vec<T>, size: fn(&T) -> u64) -> Vec<T> {
        let mut ranked: Vec<(usize, T)> = items.into_iter().enumerate().collect();
        ranked.sort_by_key(|(_, item)| std::cmp::Reverse(size(item)));
        let mut own: Vec<(usize, T)> = ranked.into_iter().skip(self.index - 1).step_by(self.count).collect();
        own.sort_by_key(|&(place, _)| place);
        own.into_iter().map(|(_, item)| item).collect()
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
