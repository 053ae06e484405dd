//! The supervisor calls of mutexes, semaphores, events, timers and the address arbiter.

use super::calls::{Answer, MAX_LIST_LENGTH};
use super::{Awaited, Kernel, Object, Refusal};
use crate::memory::Memory;

// libctru's `ArbitrationType`.
const WAKE: u32 = 0;
const WAIT: u32 = 1;
const DECREMENT_AND_WAIT: u32 = 2;
const WAIT_WITH_TIMEOUT: u32 = 3;
const DECREMENT_AND_WAIT_WITH_TIMEOUT: u32 = 4;

impl Kernel {
    pub(super) fn create_mutex(&mut self, is_locked: bool) -> Answer {
        let owner = is_locked.then_some(self.threads.current().id);
        self.create(Object::Mutex { owner, depth: is_locked.into() })
    }

    pub(super) fn release_mutex(&mut self, handle: u32) -> Answer {
        let thread = self.threads.current().id;
        let (_, Object::Mutex { owner, depth }) = self.objects.by_handle(handle)? else {
            return Err(Refusal::BAD_HANDLE);
        };
        if *owner != Some(thread) {
            return Err(Refusal::NOT_THE_OWNER);
        }
        *depth -= 1;
        if *depth == 0 {
            *owner = None;
            self.wake_waiters();
        }
        self.succeed(&[])
    }

    pub(super) fn release_semaphore(&mut self, handle: u32, amount: u32) -> Answer {
        let (_, Object::Semaphore { count, maximum }) = self.objects.by_handle(handle)? else {
            return Err(Refusal::BAD_HANDLE);
        };
        let before = *count;
        *count = before.checked_add(amount).filter(|after| after <= maximum).ok_or(Refusal::OUT_OF_RANGE)?;
        self.wake_waiters();
        self.succeed(&[before])
    }

    pub(super) fn signal_event(&mut self, handle: u32) -> Answer {
        let (event, Object::Event(_)) = self.objects.by_handle(handle)? else { return Err(Refusal::BAD_HANDLE) };
        self.signal(event);
        self.succeed(&[])
    }

    pub(super) fn clear_signal(&mut self, handle: u32) -> Answer {
        let (_, Object::Event(signal) | Object::Timer(signal)) = self.objects.by_handle(handle)? else {
            return Err(Refusal::BAD_HANDLE);
        };
        signal.is_raised = false;
        self.succeed(&[])
    }

    pub(super) fn set_timer(&mut self, handle: u32, delay: Option<u64>, interval: Option<u64>) -> Answer {
        let (timer, Object::Timer(_)) = self.objects.by_handle(handle)? else { return Err(Refusal::BAD_HANDLE) };
        let (delay, interval) = delay.zip(interval).ok_or(Refusal::OUT_OF_RANGE)?;
        self.start_timer(timer, delay, interval);
        self.succeed(&[])
    }

    pub(super) fn stop_timer(&mut self, handle: u32) -> Answer {
        self.cancel_timer(self.objects.id_of(handle)?);
        self.succeed(&[])
    }

    pub(super) fn wait_for_one(&mut self, handle: u32, deadline: Option<u64>) -> Answer {
        self.wait_for(Awaited::AnyOf(vec![self.objects.id_of(handle)?]), deadline)?;
        self.succeed(&[])
    }

    pub(super) fn wait_for_many(
        &mut self,
        list: u32,
        count: u32,
        needs_all: bool,
        deadline: Option<u64>,
        memory: &mut Memory<'_>,
    ) -> Answer {
        if count > MAX_LIST_LENGTH {
            return Err(Refusal::OUT_OF_RANGE);
        }
        let handles = memory.read_words(list, count)?;
        let objects = handles.into_iter().map(|handle| self.objects.id_of(handle)).collect::<Result<_, _>>()?;
        let index =
            self.wait_for(if needs_all { Awaited::AllOf(objects) } else { Awaited::AnyOf(objects) }, deadline)?;
        self.succeed(&[index])
    }

    /// Waits at an address if the word there is less than `value`, or wakes `value` of the threads that wait there.
    pub(super) fn arbitrate(
        &mut self,
        address: u32,
        kind: u32,
        value: i32,
        deadline: Option<u64>,
        memory: &mut Memory<'_>,
    ) -> Answer {
        let (decrements, deadline) = match kind {
            WAKE => {
                // A negative count means all of them.
                self.wake_at_address(address, value.try_into().unwrap_or(usize::MAX));
                return self.succeed(&[]);
            }
            WAIT => (false, None),
            DECREMENT_AND_WAIT => (true, None),
            WAIT_WITH_TIMEOUT => (false, deadline),
            DECREMENT_AND_WAIT_WITH_TIMEOUT => (true, deadline),
            _ => return Err(Refusal::BAD_CHOICE),
        };
        let word = memory.read_word(address)? as i32;
        if word >= value {
            return self.succeed(&[]);
        }
        if decrements {
            memory.write(address, &word.wrapping_sub(1).to_le_bytes())?;
        }
        self.block(Awaited::Address(address), deadline);
        Err(Refusal::TIMED_OUT)
    }
}
