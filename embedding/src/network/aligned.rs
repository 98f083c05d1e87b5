//! Values that start at a cache line, since a vector that spans two lines takes twice as long to load.

use std::ops::{Deref, DerefMut, Range};

const LINE_BYTES: usize = 64;

pub(super) struct Aligned<T> {
    storage: Vec<T>,
    used: Range<usize>,
}

impl<T: Copy + Default> Aligned<T> {
    pub fn new(mut storage: Vec<T>) -> Self {
        let (length, spare) = (storage.len(), LINE_BYTES / size_of::<T>());
        storage.reserve_exact(spare);
        storage.resize(length + spare, T::default());
        let start = storage.as_ptr().align_offset(LINE_BYTES).min(spare);
        storage.copy_within(..length, start);
        Self { storage, used: start..start + length }
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.storage[self.used.clone()]
    }
}

impl<T> DerefMut for Aligned<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.used.clone()]
    }
}
