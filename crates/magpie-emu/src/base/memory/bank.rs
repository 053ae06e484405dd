//! The bytes of VRAM or of FCRAM, which are the emulator's own or a host's.

use std::ops::Range;
use std::sync::Arc;

use super::aligned::Aligned;

/// Bytes that a host can lend as VRAM or FCRAM: a `Vec<u8>`, a mapped file, or a view of memory that it owns.
///
/// Both views must give the same bytes, and their length must not change while they are lent.
pub trait LentMemory: AsRef<[u8]> + AsMut<[u8]> + Send + Sync {}

impl<Bytes: AsRef<[u8]> + AsMut<[u8]> + Send + Sync> LentMemory for Bytes {}

/// Addresses past the end of its bytes are outside memory. A clone has the same bytes, and only reads them.
#[derive(Clone)]
pub struct Bank {
    pub(super) addresses: Range<u32>,
    bytes: Arc<Box<dyn LentMemory>>,
}

impl Bank {
    pub(super) fn zeroed(addresses: Range<u32>) -> Self {
        Self { bytes: Arc::new(Box::new(Aligned::zeroed(addresses.len()))), addresses }
    }

    /// Takes other bytes, and returns those that it had.
    pub fn replace(&mut self, bytes: Box<dyn LentMemory>) -> Box<dyn LentMemory> {
        std::mem::replace(self.unshared(), bytes)
    }

    #[inline]
    pub(super) fn all(&self) -> &[u8] {
        let bytes = (**self.bytes).as_ref();
        &bytes[..bytes.len().min(self.addresses.len())]
    }

    pub(super) fn all_mut(&mut self) -> &mut [u8] {
        let length = self.all().len();
        (**self.unshared()).as_mut().get_mut(..length).unwrap_or_default()
    }

    fn unshared(&mut self) -> &mut Box<dyn LentMemory> {
        Arc::get_mut(&mut self.bytes).expect("a pass drops its views of memory before anything is written")
    }
}
