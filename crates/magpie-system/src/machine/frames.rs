//! When a frame ends.
//!
//! Counting vertical blanks would be simplest, but then a recompile that loads a little slower would shift every
//! picture and every key. So a frame is one pass of the program's main loop, as far as that can be seen from outside:
//!
//! 1. A program that has presented an image ends its frame when it next reads the keys, or at the next vertical blank.
//! 2. A program that presents nothing, as with the text console, ends one each time that it reads the keys again after
//!    a vertical blank.
//! 3. A program that does neither, but waits with its screens on, gets a frame at each blank after [`PATIENCE`].
//!
//! At most one frame ends between two blanks.

/// The blanks for which a program must have waited before rule 3 applies. One that draws slowly waits for a few.
const PATIENCE: u32 = 30;

/// What becomes of a read of the keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// It is the first of its frame, and gets that frame's keys.
    First,
    /// It gets the same keys as the last.
    Repeated,
    /// The frame must end first.
    InTheNextFrame,
    /// The program does not wait for the screen, so it is made to.
    AfterTheBlank,
}

/// What the program has been doing when a vertical blank comes.
#[derive(Clone, Copy)]
pub struct Activity {
    pub has_presented: bool,
    pub is_lit: bool,
    /// Whether every thread waits.
    pub is_idle: bool,
}

#[derive(Default)]
pub struct Frames {
    count: u64,
    has_begun: bool,
    start_time: u64,
    blanks: u64,
    /// The values of `blanks` when the last frame ended, when this one first read the keys, and at the last sign of life.
    last_end: Option<u64>,
    first_read: Option<u64>,
    last_life: u64,
    has_lived_in_frame: bool,
    /// The blanks for which the program has waited since it last presented or read the keys.
    idle_blanks: u32,
}

impl Frames {
    /// The frames that have ended.
    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn start_time(&self) -> u64 {
        self.start_time
    }

    /// Begins a frame, and says whether that was still to do.
    pub fn begin(&mut self) -> bool {
        !std::mem::replace(&mut self.has_begun, true)
    }

    pub fn end(&mut self, now: u64) {
        self.count += 1;
        (self.start_time, self.last_end) = (now, Some(self.blanks));
        (self.has_begun, self.first_read, self.has_lived_in_frame) = (false, None, false);
    }

    /// The program has done something besides taking interrupts.
    pub fn note_life(&mut self) {
        (self.last_life, self.has_lived_in_frame) = (self.blanks, true);
    }

    /// Whether the program has only taken interrupts since the blank before the last.
    pub fn is_lifeless(&self) -> bool {
        self.blanks - self.last_life > 1
    }

    pub fn at_input_read(&mut self, has_presented: bool) -> Reading {
        self.idle_blanks = 0;
        match self.first_read {
            _ if has_presented && self.may_end() => Reading::InTheNextFrame,
            _ if has_presented => Reading::AfterTheBlank,
            Some(blank) if blank < self.blanks => Reading::InTheNextFrame,
            Some(_) => Reading::Repeated,
            None => {
                self.first_read = Some(self.blanks);
                Reading::First
            }
        }
    }

    pub fn is_ended_by_blank(&mut self, Activity { has_presented, is_lit, is_idle }: Activity) -> bool {
        self.idle_blanks = if has_presented { 0 } else { self.idle_blanks.saturating_add((is_idle && is_lit).into()) };
        let only_waits = self.idle_blanks > PATIENCE && is_idle && self.has_lived_in_frame;
        (has_presented || only_waits) && self.may_end()
    }

    pub fn pass_blank(&mut self) {
        self.blanks += 1;
    }

    fn may_end(&self) -> bool {
        self.last_end != Some(self.blanks)
    }
}
