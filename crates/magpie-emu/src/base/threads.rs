//! Shares jobs among threads, of which the caller's is one.

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// More threads than the bands of the tallest buffer have nothing to do.
const MAX_THREADS: usize = 32;
/// How often the caller yields to wait for the last jobs before it sleeps. To wake takes as long as a small job.
const PATIENCE: usize = 1000;

/// The caller's thread, which is number 0, and its helpers.
pub struct Threads {
    count: usize,
    /// Started when it is first worth it, as most small dumps never need it.
    helpers: OnceLock<Option<ThreadPool>>,
}

impl Threads {
    pub fn new(count: NonZeroUsize) -> Self {
        Self { count: count.get().min(MAX_THREADS), helpers: OnceLock::new() }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The caller is alone unless the work is `worth_sharing`, and also if no thread can be started.
    pub fn crew(&self, worth_sharing: bool) -> Crew<'_> {
        if !worth_sharing || self.count == 1 {
            return Crew::Alone;
        }
        // With no handler, a panic in an offered job would abort the host's process. Its owner finds it undone.
        let start = || ThreadPoolBuilder::new().num_threads(self.count - 1).panic_handler(drop).build().ok();
        self.helpers.get_or_init(start).as_ref().map_or(Crew::Alone, Crew::WithHelpers)
    }
}

/// The threads that do some piece of work. Each job is told the number of the one that does it.
#[derive(Clone, Copy)]
pub enum Crew<'a> {
    Alone,
    WithHelpers(&'a ThreadPool),
}

impl Crew<'_> {
    pub fn size(self) -> usize {
        match self {
            Self::Alone => 1,
            Self::WithHelpers(helpers) => 1 + helpers.current_num_threads(),
        }
    }

    /// Offers a job to the helpers, and goes on. It may be done late, or never.
    pub fn offer(self, job: impl FnOnce(usize) + Send + 'static) {
        if let Self::WithHelpers(helpers) = self {
            helpers.spawn(|| job(helper_number()));
        }
    }

    /// Does every job.
    pub fn run<Job>(self, jobs: impl Iterator<Item = Job> + Send, work: impl Fn(usize, Job) + Sync) {
        let Self::WithHelpers(helpers) = self else { return jobs.for_each(|job| work(0, job)) };
        let jobs = Mutex::new(jobs);
        let drain = |thread| std::iter::from_fn(|| lock(&jobs).next()).for_each(|job| work(thread, job));
        let busy = AtomicUsize::new(helpers.current_num_threads());
        helpers.in_place_scope(|scope| {
            for _ in 0..helpers.current_num_threads() {
                scope.spawn(|_| {
                    drain(helper_number());
                    busy.fetch_sub(1, Relaxed);
                });
            }
            drain(0);
            for _ in (0..PATIENCE).take_while(|_| busy.load(Relaxed) > 0) {
                std::thread::yield_now();
            }
        });
    }
}

fn helper_number() -> usize {
    1 + rayon::current_thread_index().expect("only helpers ask")
}

/// A panic on another thread reaches the caller by itself, so a poisoned lock has nothing to add.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
