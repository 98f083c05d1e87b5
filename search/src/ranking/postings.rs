//! An inverted index in one sorted array.

use std::hint::black_box;

const LOOK_UP_BATCH: usize = 128;

/// Entries whose upper half is a hashed key, and whose lower half is a value.
pub(crate) struct Postings {
    entries: Vec<u64>,
    /// Where the entries start for each value of the highest `bucket_bits`.
    buckets: Vec<u32>,
    bucket_bits: u32,
}

impl Postings {
    pub fn entry(key: u32, value: u32) -> u64 {
        u64::from(key) << 32 | u64::from(value)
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

    /// For each key, the entries that have it, sorted by value.
    pub fn look_up(&self, keys: impl Iterator<Item = u32>) -> Vec<&[u64]> {
        let keys = Vec::from_iter(keys.map(u64::from));
        let mut found = Vec::with_capacity(keys.len());
        for batch in keys.chunks(LOOK_UP_BATCH) {
            let first = found.len();
            found.extend(batch.iter().map(|&key| self.bucket(key)));
            // Reading from every bucket before searching any lets the processor overlap the cache misses.
            black_box(found[first..].iter().fold(0, |sum, bucket| sum ^ bucket.get(bucket.len() / 2).unwrap_or(&0)));
            for (bucket, &key) in found[first..].iter_mut().zip(batch) {
                let start = bucket.partition_point(|entry| entry >> 32 < key);
                let end = bucket.partition_point(|entry| entry >> 32 <= key);
                *bucket = &bucket[start..end];
            }
        }
        found
    }

    fn bucket(&self, key: u64) -> &[u64] {
        let bucket = (key >> (32 - self.bucket_bits)) as usize;
        &self.entries[self.buckets[bucket] as usize..self.buckets[bucket + 1] as usize]
    }
}
