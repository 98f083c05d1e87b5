//! An inverted index in one sorted array.

use std::hint::black_box;

const LOOK_UP_BATCH: usize = 128;

/// Entries whose high `KEY_BITS` are a hashed key, and whose other bits are a value.
pub(crate) struct Postings<const KEY_BITS: u32> {
    entries: Vec<u64>,
    /// Where the entries start for each value of the highest `bucket_bits`.
    buckets: Vec<u32>,
    bucket_bits: u32,
}

impl<const KEY_BITS: u32> Postings<KEY_BITS> {
    const VALUE_BITS: u32 = 64 - KEY_BITS;

    pub fn entry(key: u64, value: u32) -> u64 {
        assert!(u64::from(value) >> Self::VALUE_BITS == 0, "the block is too large for one index");
        key << Self::VALUE_BITS | u64::from(value)
    }

    pub fn value(entry: u64) -> u32 {
        (entry & ((1 << Self::VALUE_BITS) - 1)) as u32
    }

    pub fn new(mut entries: Vec<u64>) -> Self {
        entries.sort_unstable();
        entries.dedup();
        entries.shrink_to_fit();
        let count = u32::try_from(entries.len()).expect("the block is too large for one index");
        let bucket_bits = (count / 4).max(2).ilog2();
        let mut buckets = vec![0; (1 << bucket_bits) + 1];
        for entry in &entries {
            buckets[(entry >> (64 - bucket_bits)) as usize + 1] += 1;
        }
        for bucket in 1..buckets.len() {
            buckets[bucket] += buckets[bucket - 1];
        }
        Self { entries, buckets, bucket_bits }
    }

    pub fn values(&self) -> impl Iterator<Item = u32> {
        self.entries.iter().copied().map(Self::value)
    }

    /// For each key, the entries that have it, sorted by value.
    pub fn look_up(&self, keys: impl Iterator<Item = u64>) -> Vec<&[u64]> {
        let keys = Vec::from_iter(keys);
        let mut found = Vec::with_capacity(keys.len());
        for batch in keys.chunks(LOOK_UP_BATCH) {
            let first = found.len();
            found.extend(batch.iter().map(|&key| self.bucket(key)));
            // Reading from every bucket before searching any lets the processor overlap the cache misses.
            black_box(found[first..].iter().fold(0, |sum, bucket| sum ^ bucket.get(bucket.len() / 2).unwrap_or(&0)));
            for (bucket, &key) in found[first..].iter_mut().zip(batch) {
                let start = bucket.partition_point(|entry| entry >> Self::VALUE_BITS < key);
                let end = bucket.partition_point(|entry| entry >> Self::VALUE_BITS <= key);
                *bucket = &bucket[start..end];
            }
        }
        found
    }

    fn bucket(&self, key: u64) -> &[u64] {
        let bucket = (key >> (KEY_BITS - self.bucket_bits)) as usize;
        &self.entries[self.buckets[bucket] as usize..self.buckets[bucket + 1] as usize]
    }
}
