//! An SD card in memory.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::Arc;

use crate::limits;

/// The longest name that FAT holds, in UTF-16 units.
const MAX_NAME_UNITS: usize = 255;

/// Why something cannot be done to a [`Card`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CardError {
    /// The file, or a folder on its path, is not there.
    #[error("there is no such file or folder")]
    Missing,
    /// The name is taken.
    #[error("the card already has that name, and ignores the case of letters")]
    Exists,
    /// A folder that holds something cannot be removed.
    #[error("the folder is not empty")]
    NotEmpty,
    /// The path is too long, or leads out of the card.
    #[error("the path is too long, or leads out of the card")]
    BadPath,
    /// The card is past one of its [`limits`].
    #[error("the card is full: it holds {} MiB, in {} files and folders", limits::CARD_BYTES >> 20, limits::CARD_ENTRIES)]
    Full,
}

/// Names a file or a folder for as long as it exists, even if it is moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeId(u64);

const ROOT: NodeId = NodeId(0);

/// A name in a folder. Its key is the folder and the name in lower case, so a folder's entries lie together, in order.
#[derive(Clone)]
pub struct Entry {
    pub name: String,
    pub node: NodeId,
}

type Key = (NodeId, String);

/// An SD card that lives in memory. Like a real one, it ignores the case of letters. Clones are cheap and independent.
#[derive(Clone, Default)]
pub struct Card {
    entries: BTreeMap<Key, Entry>,
    /// A node that has no contents here is a folder.
    files: BTreeMap<NodeId, Arc<Vec<u8>>>,
    bytes: u64,
    nodes_made: u64,
}

impl Card {
    /// Adds a file, such as `/3ds/game/level.txt`, with the folders that lead to it.
    ///
    /// # Errors
    /// The name is taken, the path is bad, or the card is full.
    pub fn add_file(&mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Result<(), CardError> {
        self.add_shared_file(path, Arc::new(bytes.into()))
    }

    /// Adds a folder, with those that lead to it, unless it is there.
    ///
    /// # Errors
    /// A file has one of the names, the path is bad, or the card is full.
    pub fn add_folder(&mut self, path: &str) -> Result<(), CardError> {
        self.add_folders(&names_in(path)?).map(drop)
    }

    /// The contents of a file, if there is one at `path`.
    pub fn file(&self, path: &str) -> Option<&[u8]> {
        self.contents(self.find(path).ok()?)
    }

    pub(crate) fn add_shared_file(&mut self, path: &str, bytes: Arc<Vec<u8>>) -> Result<(), CardError> {
        let names = names_in(path)?;
        let (name, folders) = names.split_last().ok_or(CardError::BadPath)?;
        let total = self.room_for(bytes.len() as u64)?;
        let folder = self.add_folders(folders)?;
        let node = self.add_node(folder, name)?;
        self.files.insert(node, bytes);
        self.bytes = total;
        Ok(())
    }

    pub(crate) fn find(&self, path: &str) -> Result<NodeId, CardError> {
        self.follow(&names_in(path)?)
    }

    /// Nothing for a folder, or for a file that has been removed.
    pub(crate) fn contents(&self, node: NodeId) -> Option<&[u8]> {
        self.files.get(&node).map(|bytes| bytes.as_slice())
    }

    /// The entries of a folder in order, after the one called `last`.
    pub(crate) fn entries_after(&self, folder: NodeId, last: &str) -> impl Iterator<Item = &Entry> + use<'_> {
        let rest = self.entries.range((Excluded(key(folder, last)), Unbounded));
        rest.take_while(move |((parent, _), _)| *parent == folder).map(|(_, entry)| entry)
    }

    pub(crate) fn free_bytes(&self) -> u64 {
        limits::CARD_BYTES - self.bytes
    }

    /// Makes a folder in one that exists.
    pub(crate) fn create_folder(&mut self, path: &str) -> Result<NodeId, CardError> {
        let (folder, name) = self.place_of(path)?;
        self.add_node(folder, name)
    }

    /// Makes a file of zeros in a folder that exists.
    pub(crate) fn create_file(&mut self, path: &str, size: u64) -> Result<NodeId, CardError> {
        self.room_for(size)?;
        let (folder, name) = self.place_of(path)?;
        let node = self.add_node(folder, name)?;
        self.files.insert(node, Arc::default());
        self.resize(node, size).map(|_| node)
    }

    /// Gives a file a new size, and lends its contents.
    pub(crate) fn resize(&mut self, file: NodeId, size: u64) -> Result<&mut [u8], CardError> {
        let old_size = self.contents(file).ok_or(CardError::Missing)?.len() as u64;
        self.room_for(size.saturating_sub(old_size))?;
        self.bytes = self.bytes - old_size + size;
        let bytes = Arc::make_mut(self.files.entry(file).or_default());
        bytes.resize(size as usize, 0);
        if size < old_size {
            bytes.shrink_to_fit();
        }
        Ok(bytes)
    }

    /// Removes a file, or a folder with all that it holds.
    pub(crate) fn remove(&mut self, path: &str) -> Result<(), CardError> {
        let (folder, name) = self.place_of(path).map_err(|_| CardError::Missing)?;
        let mut doomed = vec![self.entries.remove(&key(folder, name)).ok_or(CardError::Missing)?.node];
        while let Some(node) = doomed.pop() {
            self.bytes -= self.files.remove(&node).map_or(0, |bytes| bytes.len() as u64);
            let inside = key(node, "")..key(NodeId(node.0 + 1), "");
            doomed.extend(self.entries.extract_if(inside, |_, _| true).map(|(_, entry)| entry.node));
        }
        Ok(())
    }

    pub(crate) fn rename(&mut self, from: &str, to: &str) -> Result<(), CardError> {
        let ((old_folder, old_name), (new_folder, new_name)) = (self.place_of(from)?, self.place_of(to)?);
        let (old, new) = (key(old_folder, old_name), key(new_folder, new_name));
        let node = self.entries.get(&old).ok_or(CardError::Missing)?.node;
        if new != old && self.entries.contains_key(&new) {
            return Err(CardError::Exists);
        }
        let target = names_in(to)?;
        if (1..target.len()).any(|depth| self.follow(&target[..depth]) == Ok(node)) {
            // A folder cannot go inside itself.
            return Err(CardError::BadPath);
        }
        self.entries.remove(&old);
        self.entries.insert(new, Entry { name: new_name.into(), node });
        Ok(())
    }

    fn follow(&self, names: &[&str]) -> Result<NodeId, CardError> {
        let step = |folder, name: &&str| self.entries.get(&key(folder, name)).map(|entry| entry.node);
        names.iter().try_fold(ROOT, step).ok_or(CardError::Missing)
    }

    /// The folder that `path` is in, which must exist, and its last name.
    fn place_of<'a>(&self, path: &'a str) -> Result<(NodeId, &'a str), CardError> {
        let names = names_in(path)?;
        let (name, folders) = names.split_last().ok_or(CardError::Exists)?;
        let folder = self.follow(folders)?;
        if self.files.contains_key(&folder) { Err(CardError::Missing) } else { Ok((folder, name)) }
    }

    fn add_folders(&mut self, names: &[&str]) -> Result<NodeId, CardError> {
        names.iter().try_fold(ROOT, |folder, name| match self.entries.get(&key(folder, name)) {
            Some(entry) if self.files.contains_key(&entry.node) => Err(CardError::Exists),
            Some(entry) => Ok(entry.node),
            None => self.add_node(folder, name),
        })
    }

    fn add_node(&mut self, folder: NodeId, name: &str) -> Result<NodeId, CardError> {
        if self.entries.contains_key(&key(folder, name)) {
            return Err(CardError::Exists);
        }
        if self.entries.len() >= limits::CARD_ENTRIES {
            return Err(CardError::Full);
        }
        self.nodes_made += 1;
        let node = NodeId(self.nodes_made);
        self.entries.insert(key(folder, name), Entry { name: name.into(), node });
        Ok(node)
    }

    /// The bytes in use once there are `more`.
    fn room_for(&self, more: u64) -> Result<u64, CardError> {
        if more <= self.free_bytes() { Ok(self.bytes + more) } else { Err(CardError::Full) }
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Card").field("files", &self.files.len()).field("bytes", &self.bytes).finish_non_exhaustive()
    }
}

fn key(folder: NodeId, name: &str) -> Key {
    (folder, name.to_lowercase())
}

/// `path` from the root, without `.` or `..`.
pub fn resolved(path: &str) -> Result<String, CardError> {
    Ok(format!("/{}", names_in(path)?.join("/")))
}

/// The names on the way from the root to `path`, with `.` and `..` resolved.
fn names_in(path: &str) -> Result<Vec<&str>, CardError> {
    if path.len() > limits::PATH_BYTES {
        return Err(CardError::BadPath);
    }
    let mut names = Vec::new();
    for name in path.split(['/', '\\']) {
        match name {
            "" | "." => {}
            ".." => {
                names.pop().ok_or(CardError::BadPath)?;
            }
            _ if name.encode_utf16().count() > MAX_NAME_UNITS => return Err(CardError::BadPath),
            _ => names.push(name),
        }
    }
    Ok(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn card() -> Card {
        let mut card = Card::default();
        card.add_file("/3ds/Game/Level.txt", "one").unwrap();
        card
    }

    #[test]
    fn paths_ignore_case_and_never_leave_the_card() {
        assert_eq!(card().file("3DS//game/../GAME/./level.TXT"), Some(&b"one"[..]));
        assert_eq!(card().find("/../3ds"), Err(CardError::BadPath));
        assert_eq!(card().add_file("/3ds/game/LEVEL.txt", ""), Err(CardError::Exists));
    }

    #[test]
    fn a_folder_moves_and_goes_with_what_it_holds() {
        let mut card = card();
        assert_eq!(card.rename("/3ds", "/3ds/game/inside"), Err(CardError::BadPath));
        card.rename("/3ds/game", "/moved").unwrap();
        assert_eq!(card.file("/moved/level.txt"), Some(&b"one"[..]));
        card.remove("/moved").unwrap();
        assert_eq!((card.entries.len(), card.free_bytes()), (1, limits::CARD_BYTES));
    }

    #[test]
    fn the_limits_hold() {
        let mut card = card();
        assert_eq!(card.create_file("/big", limits::CARD_BYTES), Err(CardError::Full));
        assert_eq!(card.resize(card.find("/3ds/game/level.txt").unwrap(), u64::MAX), Err(CardError::Full));
        let made = (0..).take_while(|number| card.create_folder(&format!("{number}")).is_ok()).count();
        assert_eq!(made, limits::CARD_ENTRIES - 3);
    }

    #[test]
    fn a_clone_is_independent() {
        let first = card();
        let mut second = first.clone();
        second.resize(first.find("/3ds/game/level.txt").unwrap(), 1).unwrap();
        assert_eq!([&first, &second].map(|card| card.file("/3ds/game/level.txt").unwrap().len()), [3, 1]);
    }
}
