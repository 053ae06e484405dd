//! An emulator on a thread of its own, which takes commands and returns events over channels.

use std::thread::{self, JoinHandle};

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use magpie_cmdlist::{Command, Error};

use crate::api::emulator::Emulator;
use crate::base::finding::Finding;
use crate::base::picture::{Picture, Screen};
use crate::watch::timing::Interrupt;

/// How far the host may run ahead of the emulator.
const QUEUED_REQUESTS: usize = 256;

/// Something that has happened on a [`FrontEnd`]'s thread.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A unit has finished a job. With timing on, the clock is advanced to it, as if the program had waited.
    Interrupt(Interrupt),
    /// A mistake was met for the first time.
    Finding(Finding),
    /// A frame has ended.
    #[non_exhaustive]
    Frame {
        /// The frame, from 0.
        number: u64,
        /// What each screen that is in use shows.
        screens: Vec<(Screen, Picture)>,
    },
    /// A command was refused, and changed nothing.
    #[non_exhaustive]
    Refused {
        /// How many commands the emulator was given before it.
        command: u64,
        /// Why.
        error: Error,
    },
}

enum Request {
    Execute(Command),
    Call(Box<dyn FnOnce(&mut Emulator) + Send>),
}

/// An emulator that runs on its own thread. If it is dropped, the thread runs what is queued and ends.
///
/// A panic on that thread, such as one in a [call](Self::call), becomes a panic of the methods here.
///
/// ```
/// use magpie_emu::{Command, Emulator, Event, FrontEnd};
///
/// let gpu = FrontEnd::spawn(Emulator::new())?;
/// gpu.submit(Command::EndFrame);
/// assert!(matches!(gpu.events().recv(), Ok(Event::Frame { number: 0, .. })));
/// let emulator = gpu.finish();
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct FrontEnd {
    requests: Sender<Request>,
    events: Receiver<Event>,
    thread: JoinHandle<Emulator>,
}

const HAS_PANICKED: &str = "the emulator's thread has panicked";

impl FrontEnd {
    /// Moves `emulator` to a new thread.
    ///
    /// # Errors
    /// The system cannot start one.
    pub fn spawn(mut emulator: Emulator) -> std::io::Result<Self> {
        let ((requests, queue), (out, events)) = (bounded(QUEUED_REQUESTS), unbounded());
        let thread = thread::Builder::new().name("magpie".into()).spawn(move || {
            // Nobody need be listening.
            queue.into_iter().for_each(|request| serve(&mut emulator, request, |event| drop(out.send(event))));
            emulator
        })?;
        Ok(Self { requests, events, thread })
    }

    /// Queues a command. This waits only if 256 are queued.
    pub fn submit(&self, command: Command) {
        self.requests.send(Request::Execute(command)).expect(HAS_PANICKED);
    }

    /// Waits for the queued commands, and then lends `work` the emulator: to read memory, say, or to save its state.
    pub fn call<Outcome: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Emulator) -> Outcome + Send + 'static,
    ) -> Outcome {
        let (reply, outcome) = bounded(1);
        let request = Request::Call(Box::new(move |emulator| drop(reply.send(work(emulator)))));
        self.requests.send(request).expect(HAS_PANICKED);
        outcome.recv().expect(HAS_PANICKED)
    }

    /// The events, in order. They pile up, with their pictures, until they are received.
    pub fn events(&self) -> &Receiver<Event> {
        &self.events
    }

    /// Waits for the queued commands, ends the thread and returns the emulator.
    pub fn finish(self) -> Emulator {
        drop(self.requests);
        self.thread.join().expect(HAS_PANICKED)
    }
}

fn serve(emulator: &mut Emulator, request: Request, mut send: impl FnMut(Event)) {
    let known = emulator.findings().len();
    let last_event = match request {
        Request::Execute(command) => execute(emulator, &command),
        Request::Call(work) => {
            work(emulator);
            None
        }
    };
    emulator.findings().iter().skip(known).cloned().map(Event::Finding).for_each(&mut send);
    let interrupts = std::iter::from_fn(|| emulator.clock_mut().advance_to_interrupt());
    interrupts.map(Event::Interrupt).chain(last_event).for_each(send);
}

fn execute(emulator: &mut Emulator, command: &Command) -> Option<Event> {
    let place = emulator.findings.place;
    if let Err(error) = emulator.execute(command) {
        return Some(Event::Refused { command: place.command, error });
    }
    let screens = Screen::ALL.iter().filter_map(|&screen| Some((screen, emulator.screen(screen)?)));
    (*command == Command::EndFrame).then(|| Event::Frame { number: place.frame, screens: screens.collect() })
}
