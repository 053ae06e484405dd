//! How threads wait, and what wakes them.

use super::{Kernel, Object, ObjectId, Refusal, Reset, ThreadId};

/// A timer that repeats faster than this, about 10 µs, is slowed to it, so that it cannot use up the host's time.
const SHORTEST_INTERVAL: u64 = 2_681;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Awaited {
    /// Only the deadline.
    Time,
    /// A signal of the arbiter at this address. libctru's light locks, events and semaphores wait so.
    Address(u32),
    AnyOf(Vec<ObjectId>),
    AllOf(Vec<ObjectId>),
}

impl Awaited {
    pub fn objects(&self) -> &[ObjectId] {
        match self {
            Self::AnyOf(objects) | Self::AllOf(objects) => objects,
            Self::Time | Self::Address(_) => &[],
        }
    }
}

#[derive(Clone, Debug)]
pub struct Wait {
    pub awaited: Awaited,
    pub deadline: Option<u64>,
}

pub struct Alarm {
    timer: ObjectId,
    due: u64,
    interval: Option<u64>,
}

impl Kernel {
    /// Makes the current thread wait. A deadline leaves its registers alone, so they must say that it timed out.
    pub fn block(&mut self, awaited: Awaited, deadline: Option<u64>) {
        awaited.objects().iter().for_each(|&id| self.objects.hold(id));
        let ticket = self.threads.take_ticket();
        let thread = self.threads.current();
        (thread.wait, thread.ticket) = (Some(Wait { awaited, deadline }), ticket);
    }

    /// Takes objects for the current thread, and gives the index of the one that it got. If it cannot have them now it
    /// waits, and is told that it timed out unless they come.
    pub(super) fn wait_for(&mut self, awaited: Awaited, deadline: Option<u64>) -> Result<u32, Refusal> {
        let thread = self.threads.current().id;
        if let Some(index) = self.index_available(&awaited, thread) {
            self.take(&awaited, index, thread);
            return Ok(index as u32);
        }
        if deadline != Some(self.now) {
            self.block(awaited, deadline);
        }
        Err(Refusal::TIMED_OUT)
    }

    /// Signals an event or a timer.
    pub fn signal(&mut self, id: ObjectId) {
        let Some(Object::Event(signal) | Object::Timer(signal)) = self.objects.get_mut(id) else { return };
        signal.is_raised = true;
        self.wake_waiters();
        if let Some(Object::Event(signal) | Object::Timer(signal)) = self.objects.get_mut(id) {
            signal.is_raised &= signal.reset != Reset::Pulse;
        }
    }

    /// Signals an event for a device, which is no sign that the program is alive.
    pub fn interrupt(&mut self, event: ObjectId) {
        let has_woken_a_thread = self.has_woken_a_thread;
        self.signal(event);
        self.has_woken_a_thread = has_woken_a_thread;
    }

    /// Gives objects that have become available to the threads that wait for them, the best first.
    pub(super) fn wake_waiters(&mut self) {
        loop {
            let satisfied = self.threads.all.iter().enumerate().filter_map(|(position, thread)| {
                Some((thread.rank(), position, self.index_available(&thread.wait.as_ref()?.awaited, thread.id)?))
            });
            let Some((_, position, index)) = satisfied.min() else { return };
            let thread = &mut self.threads.all[position];
            thread.registers.r[..2].copy_from_slice(&[0, index as u32]);
            if let (id, Some(wait)) = (thread.id, thread.wait.clone()) {
                self.take(&wait.awaited, index, id);
            }
            self.wake(position);
        }
    }

    /// Wakes up to `count` of the threads that wait at `address`, the best first.
    pub(super) fn wake_at_address(&mut self, address: u32, count: usize) {
        let waits_here = |wait: &Wait| wait.awaited == Awaited::Address(address);
        let waiters =
            self.threads.all.iter().enumerate().filter(|(_, thread)| thread.wait.as_ref().is_some_and(waits_here));
        let mut waiters: Vec<_> = waiters.map(|(position, thread)| (thread.rank(), position)).collect();
        waiters.sort_unstable();
        for (_, position) in waiters.into_iter().take(count) {
            self.threads.all[position].registers.r[0] = 0;
            self.wake(position);
        }
    }

    /// Ends the current thread, which lets go of its mutexes.
    pub(super) fn exit_thread(&mut self) {
        let thread = self.threads.remove_current();
        for (_, object) in self.objects.iter_mut() {
            if matches!(object, Object::Mutex { owner, .. } if *owner == Some(thread)) {
                *object = Object::mutex();
            }
        }
        self.wake_waiters();
    }

    pub(super) fn start_timer(&mut self, timer: ObjectId, delay: u64, interval: u64) {
        self.cancel_timer(timer);
        let interval = (interval != 0).then(|| interval.max(SHORTEST_INTERVAL));
        self.timers.push(Alarm { timer, due: self.now.saturating_add(delay), interval });
        self.meet_deadlines();
    }

    /// Also forgets the timers that have been closed.
    pub(super) fn cancel_timer(&mut self, timer: ObjectId) {
        self.timers.retain(|alarm| alarm.timer != timer && self.objects.get(alarm.timer).is_some());
    }

    /// When a thread's wait or a timer next runs out.
    pub fn next_deadline(&self) -> Option<u64> {
        let waits = self.threads.all.iter().filter_map(|thread| thread.wait.as_ref()?.deadline);
        waits.chain(self.timers.iter().map(|alarm| alarm.due)).min()
    }

    /// Fires the timers and wakes the threads whose time has come.
    pub fn meet_deadlines(&mut self) {
        let now = self.now;
        let due: Vec<Alarm> = self.timers.extract_if(.., |alarm| alarm.due <= now).collect();
        for alarm in due {
            self.signal(alarm.timer);
            if let Some(interval) = alarm.interval.filter(|_| self.objects.get(alarm.timer).is_some()) {
                // It keeps its phase, however late it has been served.
                let due = (now - (now - alarm.due) % interval).saturating_add(interval);
                self.timers.push(Alarm { due, ..alarm });
            }
        }
        for position in 0..self.threads.all.len() {
            let deadline = self.threads.all[position].wait.as_ref().and_then(|wait| wait.deadline);
            if deadline.is_some_and(|deadline| deadline <= now) {
                self.wake(position);
            }
        }
    }

    fn wake(&mut self, position: usize) {
        let ticket = self.threads.take_ticket();
        let thread = &mut self.threads.all[position];
        thread.ticket = ticket;
        if let Some(wait) = thread.wait.take() {
            wait.awaited.objects().iter().for_each(|&id| self.objects.release(id));
        }
        self.has_woken_a_thread = true;
    }

    /// The index of the object that would end the wait now. It is 0 for a wait for all of them.
    fn index_available(&self, awaited: &Awaited, thread: ThreadId) -> Option<usize> {
        let is_available = |&id: &ObjectId| match self.objects.get(id) {
            Some(Object::Event(signal) | Object::Timer(signal)) => signal.is_raised,
            Some(Object::Mutex { owner, .. }) => owner.is_none_or(|owner| owner == thread),
            Some(Object::Semaphore { count, .. }) => *count > 0,
            Some(Object::Thread(other)) => !self.threads.is_alive(*other),
            _ => false,
        };
        match awaited {
            Awaited::AnyOf(objects) => objects.iter().position(is_available),
            Awaited::AllOf(objects) => objects.iter().all(is_available).then_some(0),
            Awaited::Time | Awaited::Address(_) => None,
        }
    }

    fn take(&mut self, awaited: &Awaited, index: usize, thread: ThreadId) {
        let taken = match awaited {
            Awaited::AnyOf(objects) => &objects[index..=index],
            _ => awaited.objects(),
        };
        for &id in taken {
            match self.objects.get_mut(id) {
                Some(Object::Event(signal) | Object::Timer(signal)) => {
                    signal.is_raised &= signal.reset != Reset::OneShot
                }
                Some(Object::Mutex { owner, depth }) => (*owner, *depth) = (Some(thread), *depth + 1),
                Some(Object::Semaphore { count, .. }) => *count = count.saturating_sub(1),
                _ => {}
            }
        }
    }
}
