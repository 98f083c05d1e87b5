//! Estimates the memory that prepared texts take.

use std::collections::HashMap;

pub(crate) fn vec_bytes<T>(items: &Vec<T>) -> usize {
    items.capacity() * size_of::<T>()
}

/// The table alone, which has a control byte for each entry and keeps an eighth of its slots free.
pub(crate) fn map_bytes<K, V, S>(map: &HashMap<K, V, S>) -> usize {
    map.capacity() * (size_of::<(K, V)>() + 1) * 8 / 7
}
