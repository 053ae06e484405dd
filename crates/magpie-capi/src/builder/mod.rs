//! The builder's lists, of which one at a time is bound.

pub mod pixels;
mod strip_state;
pub mod strips;
mod target;

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::mem::MaybeUninit;

use magpie_cmdlist::{Capacity, CommandList, Context, Error, ListId};

use crate::pointers::{self, required};
use crate::status::*;

/// Command lists by name. A call that takes a context and no name goes to the bound list, and if it is refused it
/// changes nothing. With no list bound, or a full request queue, it gives MAGPIE_GL_ERROR_8074_DMP.
#[derive(Default)]
pub struct magpie_context {
    lists: Context,
    names: BTreeMap<u64, ListId>,
    created: u64,
}

impl magpie_context {
    fn id(&self, name: u64) -> Outcome<ListId> {
        let reason = || format!("`list` is {name}, and must be from magpie_create_list and not deleted");
        Ok(self.names.get(&name).copied().ok_or_else(|| Error::InvalidValue.because(reason()))?)
    }

    pub(crate) fn list(&self, name: u64) -> Outcome<&CommandList> {
        Ok(self.lists.list(self.id(name)?)?)
    }
}

fn with_context(
    context: Option<&mut magpie_context>,
    work: impl FnOnce(&mut magpie_context) -> Outcome,
) -> magpie_status {
    guard(|| work(required(context, "context")?))
}

fn with_bound(context: Option<&mut magpie_context>, work: impl FnOnce(&mut CommandList) -> Outcome) -> magpie_status {
    with_context(context, |context| work(context.lists.bound()?))
}

/// Makes a context with no lists.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_context_new(context: Option<&mut MaybeUninit<Box<magpie_context>>>) -> magpie_status {
    guard(|| required(context, "context").map(|out| _ = out.write(Box::default())))
}

/// Frees a context and its lists. Null does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_context_free(context: Option<Box<magpie_context>>) {
    drop(context);
}

/// Adds an empty list with room for `bytes` of 3D commands and for `requests`, and gives its name, which is never 0.
/// Each run of 3D commands is one request, and so is every call that queues other work.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_create_list(
    context: Option<&mut magpie_context>,
    bytes: u32,
    requests: u32,
    list: Option<&mut MaybeUninit<u64>>,
) -> magpie_status {
    with_context(context, |context| {
        let out = required(list, "list")?;
        context.created += 1;
        context.names.insert(*out.write(context.created), context.lists.create(Capacity::new(bytes, requests)));
        Ok(())
    })
}

/// Makes a list the bound one. With 0, none is.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_bind_list(context: Option<&mut magpie_context>, list: u64) -> magpie_status {
    with_context(context, |context| {
        match list {
            0 => context.lists.unbind(),
            _ => context.lists.bind(context.id(list)?)?,
        }
        Ok(())
    })
}

/// Deletes a list. If it was bound, none is.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_delete_list(context: Option<&mut magpie_context>, list: u64) -> magpie_status {
    with_context(context, |context| {
        context.lists.delete(context.id(list)?)?;
        context.names.remove(&list);
        Ok(())
    })
}

/// Queues a write of bytes to the GPU's memory. The list keeps a copy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn magpie_load(
    context: Option<&mut magpie_context>,
    address: u32,
    bytes: *const c_void,
    length: usize,
) -> magpie_status {
    // SAFETY: the header's contract.
    with_bound(context, |list| Ok(list.load(address, unsafe { pointers::slice(bytes.cast(), length, "bytes") }?)?))
}

/// Adds a write to the internal register with this id, such as libctru's GPUREG_*. Bit n of `mask` lets byte n through.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_add_write(
    context: Option<&mut magpie_context>,
    id: u16,
    mask: u8,
    value: u32,
) -> magpie_status {
    with_bound(context, |list| Ok(list.write_register_masked(id, mask, value)?))
}
