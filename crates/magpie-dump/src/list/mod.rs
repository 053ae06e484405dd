//! Command lists, whatever form they come in.

mod encode;
mod follow;

pub(crate) use encode::{RESERVED_HEADER_BITS, push_commands};
pub(crate) use follow::{Follower, Stretch};
