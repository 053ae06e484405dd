//! Shares jobs among threads, of which the caller's is one.

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// More threads than the bands of the tallest buffer have nothing to do.
const MAX_THREADS: usize = 32;
/// How often the caller yields to wait for the last jobs before it sleeps. To wake takes as long as a small job.
const PATIENCE: usize = 1000;

/// Threads, each with a `Room` of its own to work in.
pub struct Workers<Room> {
    rooms: Vec<Room>,
    /// Started when it is first worth it, as most small dumps never need it.
    helpers: Option<ThreadPool>,
}

impl<Room: Default + Send> Workers<Room> {
    pub fn new(threads: NonZeroUsize) -> Self {
        Self { rooms: (0..threads.get().min(MAX_THREADS)).map(|_| Room::default()).collect(), helpers: None }
    }

    pub fn count(&self) -> usize {
        self.rooms.len()
    }

    /// Does every job. Unless they are `worth_sharing`, or if no thread can be started, the caller does them alone.
    pub fn run<Job>(
        &mut self,
        worth_sharing: bool,
        jobs: impl Iterator<Item = Job> + Send,
        work: impl Fn(&mut Room, Job) + Sync,
    ) {
        let Some((own, others)) = self.rooms.split_first_mut() else { return };
        if worth_sharing && !others.is_empty() && self.helpers.is_none() {
            self.helpers = ThreadPoolBuilder::new().num_threads(others.len()).build().ok();
        }
        let Some(helpers) = self.helpers.as_ref().filter(|_| worth_sharing) else {
            return jobs.for_each(|job| work(own, job));
        };
        let jobs = Mutex::new(jobs);
        let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
        let drain = &|room: &mut Room| std::iter::from_fn(next).for_each(|job| work(room, job));
        let busy = &AtomicUsize::new(others.len());
        helpers.in_place_scope(|scope| {
            for room in others {
                scope.spawn(move |_| {
                    drain(room);
                    busy.fetch_sub(1, Relaxed);
                });
            }
            drain(own);
            (0..PATIENCE).take_while(|_| busy.load(Relaxed) > 0).for_each(|_| std::thread::yield_now());
        });
    }
}
