//! A map that forgets everything when it has grown too large.

use std::collections::HashMap;
use std::hash::Hash;

/// What an entry costs besides its bytes, so that tiny ones cannot fill memory.
const ENTRY_BYTES: usize = 64;

pub(crate) struct Cache<Key, Value> {
    entries: HashMap<Key, Value>,
    bytes: usize,
    most_bytes: usize,
}

impl<Key: Eq + Hash, Value> Cache<Key, Value> {
    pub fn new(most_bytes: usize) -> Self {
        Self { entries: HashMap::new(), bytes: 0, most_bytes }
    }

    pub fn get(&self, key: &Key) -> Option<&Value> {
        self.entries.get(key)
    }

    /// Adds an entry that holds `bytes` of memory.
    pub fn insert(&mut self, key: Key, value: Value, bytes: usize) {
        if self.bytes + bytes > self.most_bytes {
            self.entries.clear();
            self.bytes = 0;
        }
        self.bytes += bytes + ENTRY_BYTES;
        self.entries.insert(key, value);
    }
}
