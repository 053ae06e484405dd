//! What handles refer to.

use std::collections::BTreeMap;

use super::{Refusal, ThreadId};
use crate::limits;

/// Handles are never used again, so that a stale one is refused. They start above the small numbers that a stray
/// variable is likely to hold.
const FIRST_HANDLE: u32 = 0x8000;
const LAST_HANDLE: u32 = 0x7FFF_FFFF;

/// Names an object. It is never given to another, so it is safe to keep after the object has gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ObjectId(u64);

/// When an event or a timer stops being signalled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reset {
    /// When one thread has taken it.
    OneShot,
    /// When it is cleared.
    Sticky,
    /// When those that were waiting have woken.
    Pulse,
}

#[derive(Clone, Copy, Debug)]
pub struct Signal {
    pub reset: Reset,
    pub is_raised: bool,
}

/// Memory that can be mapped a second time.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub address: u32,
    pub size: u32,
}

#[derive(Debug)]
pub enum Object {
    Event(Signal),
    Timer(Signal),
    /// Its owner may lock it again, and must then release it as often.
    Mutex {
        owner: Option<ThreadId>,
        depth: u64,
    },
    Semaphore {
        count: u32,
        maximum: u32,
    },
    Thread(ThreadId),
    Block(Block),
    /// A connection to a service, which keeps its state under the object's id.
    Session,
    Arbiter,
    ResourceLimit,
    Process,
}

impl Object {
    pub fn event(reset: Reset) -> Self {
        Self::Event(Signal { reset, is_raised: false })
    }

    pub fn mutex() -> Self {
        Self::Mutex { owner: None, depth: 0 }
    }

    pub fn description(&self) -> &'static str {
        match self {
            Self::Event(_) => "an event",
            Self::Timer(_) => "a timer",
            Self::Mutex { .. } => "a mutex",
            Self::Semaphore { .. } => "a semaphore",
            Self::Thread(_) => "a thread",
            _ => "an object that is never signalled",
        }
    }
}

struct Counted {
    object: Object,
    /// The handles, waiting threads and services that keep the object.
    holders: u32,
}

#[derive(Default)]
pub struct Objects {
    all: BTreeMap<ObjectId, Counted>,
    handles: BTreeMap<u32, ObjectId>,
    objects_made: u64,
    handles_made: u32,
}

impl Objects {
    /// Makes an object with one holder: the caller.
    pub fn create(&mut self, object: Object) -> ObjectId {
        self.objects_made += 1;
        let id = ObjectId(self.objects_made);
        self.all.insert(id, Counted { object, holders: 1 });
        id
    }

    /// Makes an object that only the new handle holds.
    pub fn create_with_handle(&mut self, object: Object) -> Result<u32, Refusal> {
        let id = self.create(object);
        let handle = self.open(id);
        self.release(id);
        handle
    }

    pub fn open(&mut self, id: ObjectId) -> Result<u32, Refusal> {
        let handle = FIRST_HANDLE + self.handles_made;
        if self.handles.len() >= limits::HANDLES || handle == LAST_HANDLE {
            return Err(Refusal::OUT_OF_HANDLES);
        }
        self.handles_made += 1;
        self.hold(id);
        self.handles.insert(handle, id);
        Ok(handle)
    }

    pub fn close(&mut self, handle: u32) -> Result<(), Refusal> {
        self.handles.remove(&handle).map(|id| self.release(id)).ok_or(Refusal::BAD_HANDLE)
    }

    pub fn hold(&mut self, id: ObjectId) {
        if let Some(counted) = self.all.get_mut(&id) {
            counted.holders += 1;
        }
    }

    pub fn release(&mut self, id: ObjectId) {
        match self.all.get_mut(&id) {
            Some(counted) if counted.holders > 1 => counted.holders -= 1,
            _ => {
                self.all.remove(&id);
            }
        }
    }

    pub fn id_of(&self, handle: u32) -> Result<ObjectId, Refusal> {
        self.handles.get(&handle).copied().ok_or(Refusal::BAD_HANDLE)
    }

    pub fn get(&self, id: ObjectId) -> Option<&Object> {
        self.all.get(&id).map(|counted| &counted.object)
    }

    pub fn get_mut(&mut self, id: ObjectId) -> Option<&mut Object> {
        self.all.get_mut(&id).map(|counted| &mut counted.object)
    }

    pub fn by_handle(&mut self, handle: u32) -> Result<(ObjectId, &mut Object), Refusal> {
        let id = self.id_of(handle)?;
        Ok((id, self.get_mut(id).ok_or(Refusal::BAD_HANDLE)?))
    }

    pub fn block(&mut self, handle: u32) -> Result<Block, Refusal> {
        match self.by_handle(handle)? {
            (_, Object::Block(block)) => Ok(*block),
            _ => Err(Refusal::BAD_HANDLE),
        }
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (ObjectId, &mut Object)> {
        self.all.iter_mut().map(|(&id, counted)| (id, &mut counted.object))
    }
}
