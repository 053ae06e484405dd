//! Everything that reads or writes through a pointer from C.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::path::PathBuf;
use std::ptr::NonNull;

use crate::status::*;

/// Where a function puts a result.
pub(crate) type Out<'a, Value> = &'a mut MaybeUninit<Value>;

pub(crate) fn required<Pointer>(pointer: Option<Pointer>, name: &str) -> Outcome<Pointer> {
    pointer.ok_or_else(|| Failure::new(MAGPIE_ERROR_NULL, format!("`{name}` is null")))
}

fn checked<Item>(pointer: *const Item, length: usize, name: &str) -> Outcome<NonNull<[Item]>> {
    let start = if length == 0 { NonNull::dangling() } else { required(NonNull::new(pointer.cast_mut()), name)? };
    if !start.is_aligned() || std::alloc::Layout::array::<Item>(length).is_err() {
        return Err(Failure::new(MAGPIE_GL_INVALID_VALUE, format!("`{name}` is misaligned or impossibly long")));
    }
    Ok(NonNull::slice_from_raw_parts(start, length))
}

/// # Safety
/// `pointer` is null, or has `length` items that nothing changes during the call.
pub(crate) unsafe fn slice<'a, Item>(pointer: *const Item, length: usize, name: &str) -> Outcome<&'a [Item]> {
    // SAFETY: it is neither null nor misaligned, and the caller vouches for the rest.
    checked(pointer, length, name).map(|items| unsafe { items.as_ref() })
}

/// Copies `bytes` to the caller's buffer.
///
/// # Safety
/// `buffer` is null, or has room for `capacity` bytes.
pub(crate) unsafe fn copy_out(bytes: &[u8], buffer: *mut u8, capacity: usize, name: &str) -> Outcome {
    let room = checked(buffer, capacity, name)?;
    if capacity < bytes.len() {
        let message = format!("`{name}` has room for {capacity} bytes, and needs {}", bytes.len());
        return Err(Failure::new(MAGPIE_ERROR_SHORT_BUFFER, message));
    }
    // SAFETY: the bytes fit. The buffer may be uninitialised, so no reference to it is made.
    unsafe { room.cast::<u8>().as_ptr().copy_from(bytes.as_ptr(), bytes.len()) };
    Ok(())
}

/// # Safety
/// `pointer` is null, or has a string that ends with a zero.
pub(crate) unsafe fn string<'a>(pointer: *const c_char, name: &str) -> Outcome<&'a CStr> {
    // SAFETY: it is not null, and the caller vouches for the rest.
    checked(pointer, 1, name).map(|_| unsafe { CStr::from_ptr(pointer) })
}

/// A file's name: any bytes on Unix, and UTF-8 elsewhere.
pub(crate) fn path(name: &CStr) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name.to_bytes()).into();
    #[cfg(not(unix))]
    return name.to_string_lossy().into_owned().into();
}

/// A struct that later versions may lengthen. A new field must mean at 0 what its absence did.
///
/// # Safety
/// It is `repr(C)`, it begins with its size as a `u32`, and any bytes are a value of it.
pub(crate) unsafe trait Growing: Sized {
    /// The size of its first version. Fix this at that number when the struct first grows.
    const LEAST_SIZE: usize = size_of::<Self>();
}

/// # Safety
/// `pointer` is null, or has a struct with as many bytes as it says.
unsafe fn stated_size<Struct: Growing>(pointer: *const Struct, name: &str) -> Outcome<usize> {
    // SAFETY: the struct begins with a `u32`.
    let size = unsafe { slice(pointer.cast::<u32>(), 1, name) }?[0] as usize;
    if size < Struct::LEAST_SIZE {
        let message = format!("`{name}->size` is {size}: set it to the struct's sizeof");
        return Err(Failure::new(MAGPIE_ERROR_SHORT_BUFFER, message));
    }
    Ok(size)
}

/// Reads a struct of any version. Fields that it lacks are 0, and fields that this library lacks must be.
///
/// # Safety
/// As for [`stated_size`].
pub(crate) unsafe fn read<Struct: Growing>(pointer: *const Struct, name: &str) -> Outcome<Struct> {
    // SAFETY: the caller's promise is the same.
    let size = unsafe { stated_size(pointer, name) }?;
    let (mut value, shared) = (MaybeUninit::<Struct>::zeroed(), size.min(size_of::<Struct>()));
    // SAFETY: the struct has `size` bytes.
    if unsafe { slice(pointer.cast::<u8>().add(shared), size - shared, name) }?.iter().any(|&byte| byte != 0) {
        return Err(Failure::new(MAGPIE_GL_INVALID_VALUE, format!("`{name}` uses fields of a later Magpie")));
    }
    // SAFETY: both have `shared` bytes, and any bytes are a value.
    unsafe {
        value.as_mut_ptr().cast::<u8>().copy_from(pointer.cast(), shared);
        Ok(value.assume_init())
    }
}

/// Fills as much of a struct as both versions have, and leaves its size. If it is refused, `make` does not run.
///
/// # Safety
/// As for [`stated_size`].
pub(crate) unsafe fn fill<Struct: Growing>(
    pointer: *mut Struct,
    name: &str,
    make: impl FnOnce() -> Outcome<Struct>,
) -> Outcome {
    // SAFETY: the caller's promise is the same.
    let shared = unsafe { stated_size(pointer, name) }?.min(size_of::<Struct>());
    let (value, start) = (make()?, size_of::<u32>());
    // SAFETY: both have `shared` bytes.
    unsafe { pointer.cast::<u8>().add(start).copy_from((&raw const value).cast::<u8>().add(start), shared - start) };
    Ok(())
}

/// Memory that the host owns.
pub(crate) struct HostMemory(NonNull<[u8]>);

impl HostMemory {
    /// # Safety
    /// `pointer` is null, or has `length` initialised bytes that outlive this and that nothing else uses during a call.
    pub unsafe fn new(pointer: *mut u8, length: usize) -> Outcome<Self> {
        checked(pointer, length, "memory").map(Self)
    }
}

// SAFETY: it stands for a `&mut [u8]`, which any thread may have.
unsafe impl Send for HostMemory {}
// SAFETY: the same.
unsafe impl Sync for HostMemory {}

impl AsRef<[u8]> for HostMemory {
    fn as_ref(&self) -> &[u8] {
        // SAFETY: `new` was promised the bytes, and no view of them outlasts a call.
        unsafe { self.0.as_ref() }
    }
}

impl AsMut<[u8]> for HostMemory {
    fn as_mut(&mut self) -> &mut [u8] {
        // SAFETY: the same.
        unsafe { self.0.as_mut() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq)]
    #[repr(C)]
    struct Grown([u32; 3]);

    // SAFETY: it is three words, of which the first is the size.
    unsafe impl Growing for Grown {
        const LEAST_SIZE: usize = 8;
    }

    #[test]
    fn older_and_newer_callers_share_the_fields_that_both_know() {
        // SAFETY: each size is at most the array's.
        let read = |words: [u32; 4]| unsafe { read::<Grown>(words.as_ptr().cast(), "it") }.map_err(|it| it.status);
        assert_eq!(read([8, 1, 2, 3]), Ok(Grown([8, 1, 0])));
        assert_eq!(read([16, 1, 2, 0]), Ok(Grown([16, 1, 2])));
        assert_eq!(read([16, 1, 2, 3]), Err(MAGPIE_GL_INVALID_VALUE));
        assert_eq!(read([4, 1, 2, 3]), Err(MAGPIE_ERROR_SHORT_BUFFER));
        for (mut words, expected) in [([8u32, 1, 2, 3], [8, 7, 2, 3]), ([16, 1, 2, 3], [16, 7, 7, 3])] {
            // SAFETY: the same.
            unsafe { fill(words.as_mut_ptr().cast(), "it", || Ok(Grown([7; 3]))) }.unwrap();
            assert_eq!(words, expected);
        }
    }
}
