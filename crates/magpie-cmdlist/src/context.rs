//! Several lists, of which one at a time is bound.

use alloc::collections::BTreeMap;

use crate::{Capacity, CommandList, Error};

/// The name of a list in a [`Context`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ListId(u64);

impl ListId {
    fn unknown(self) -> Error {
        Error::InvalidValue.because(format_args!("list {} has been deleted, or is another context's", self.0))
    }
}

/// Lists by name, for programs that bind one and then record into whichever is bound.
///
/// ```
/// use magpie_cmdlist::{Capacity, Command, Context, Error};
///
/// let mut context = Context::default();
/// let frame = context.create(Capacity::new(4096, 8));
/// context.bind(frame)?;
/// context.bound()?.push(Command::EndFrame)?;
/// context.unbind();
/// assert_eq!(context.bound().err(), Some(Error::NoRoomForRequest));
/// assert_eq!(context.list(frame)?.used_requests(), 1);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Context {
    lists: BTreeMap<ListId, CommandList>,
    created: u64,
    bound: Option<ListId>,
}

impl Context {
    /// Adds an empty list, and does not bind it.
    pub fn create(&mut self, capacity: Capacity) -> ListId {
        self.created += 1;
        self.lists.insert(ListId(self.created), CommandList::new(capacity));
        ListId(self.created)
    }

    /// Makes a list the bound one. A deleted list gives `GL_INVALID_VALUE`, here and below.
    pub fn bind(&mut self, id: ListId) -> Result<(), Error> {
        self.list(id)?;
        self.bound = Some(id);
        Ok(())
    }

    /// Leaves no list bound.
    pub fn unbind(&mut self) {
        self.bound = None;
    }

    /// The bound list, or `GL_ERROR_8074_DMP` if there is none.
    pub fn bound(&mut self) -> Result<&mut CommandList, Error> {
        let list = self.bound.and_then(|id| self.lists.get_mut(&id));
        list.ok_or_else(|| Error::NoRoomForRequest.because("no list is bound"))
    }

    /// A list, bound or not.
    pub fn list(&self, id: ListId) -> Result<&CommandList, Error> {
        self.lists.get(&id).ok_or_else(|| id.unknown())
    }

    /// Takes a list out. If it was bound, none is.
    pub fn delete(&mut self, id: ListId) -> Result<CommandList, Error> {
        self.lists.remove(&id).ok_or_else(|| id.unknown())
    }
}
