//! What libctru's linear allocator divides up.

use std::sync::atomic::AtomicU32;

use magpie_system::gx::LINEAR_HEAP;

#[unsafe(no_mangle)]
static __ctru_linear_heap: AtomicU32 = AtomicU32::new(LINEAR_HEAP.start);

/// libctru's default. All of FCRAM is mapped, so a program may raise it before it allocates.
#[unsafe(no_mangle)]
static __ctru_linear_heap_size: AtomicU32 = AtomicU32::new(32 << 20);
