//! What a program reaches by IPC, one file a service. Each answers at once, in the caller's own time.
//!
//! The commands and their words are documented: libctru, `source/services`; 3dbrew, Services API.

mod ac;
mod applets;
mod apt;
mod cfg;
mod csnd;
pub mod debugger;
mod dsp;
mod err;
mod fs;
mod gsp;
mod hid;
mod ipc;
mod ptm;
mod random;
mod srv;
mod voice;

use std::collections::BTreeMap;

use self::ipc::{Answer, Call};
use self::srv::Service;
use crate::kernel::{Block, Kernel, Object, ObjectId, Refusal};
use crate::limits;
use crate::loader::Program;
use crate::memory::layout::SERVICE_BLOCKS;
use crate::memory::{Memory, PAGE_SIZE, Permissions, Usage};
use crate::settings::Settings;
use crate::stop::Cause;

/// What is at the other end of a handle.
enum Session {
    Service { service: Service, name: &'static str },
    File(fs::OpenFile),
    Folder(fs::OpenFolder),
}

pub struct Services {
    apt: apt::Apt,
    csnd: csnd::Csnd,
    pub dsp: dsp::Dsp,
    pub fs: fs::Fs,
    pub gsp: gsp::Gsp,
    pub hid: hid::Hid,
    random: random::Random,
    sessions: BTreeMap<ObjectId, Session>,
}

impl Services {
    pub fn new(program: &Program, settings: Settings, kernel: &mut Kernel, memory: &mut Memory<'_>) -> Self {
        let setup = &mut Setup { kernel, memory, next_block: SERVICE_BLOCKS };
        Self {
            apt: apt::Apt::new(settings.texts, settings.font.clone(), setup),
            csnd: csnd::Csnd::new(setup),
            dsp: dsp::Dsp::new(setup),
            fs: fs::Fs::new(settings.card, program.clone(), settings.font),
            gsp: gsp::Gsp::new(setup),
            hid: hid::Hid::new(settings.keys, setup),
            random: random::Random::default(),
            sessions: BTreeMap::new(),
        }
    }

    /// Serves `svcConnectToPort`.
    pub fn connect(&mut self, port: &str, kernel: &mut Kernel) {
        let Some(session) = srv::port(port) else {
            kernel.outbox.note(format_args!("the port {port} is not emulated, and was refused"));
            return kernel.answer(Err(Refusal::NO_SUCH_PORT));
        };
        match self.open(session, kernel) {
            Ok(handle) => kernel.answer(Ok(&[handle])),
            Err(refusal) => kernel.answer(Err(refusal)),
        }
    }

    /// Serves `svcSendSyncRequest`. It fails if the program uses it to report a fatal error.
    pub fn request(&mut self, session: ObjectId, kernel: &mut Kernel, memory: &mut Memory<'_>) -> Result<(), Cause> {
        let Some(session) = self.sessions.get_mut(&session) else {
            kernel.answer(Err(Refusal::BAD_HANDLE));
            return Ok(());
        };
        let mut call = Call::receive(kernel, memory);
        let (name, mut answer) = match session {
            Session::File(file) => ("a file", file.serve(&mut self.fs.card, &mut call)),
            Session::Folder(folder) => ("a folder", folder.serve(&self.fs.card, &mut call)),
            &mut Session::Service { service, name } => (name, self.serve(service, &mut call)?),
        };
        if matches!(answer, Err(Refusal::UNKNOWN_COMMAND)) {
            let command = call.command();
            call.note(format_args!("command {command:#06x} of {name} is not emulated, and gave an error"));
        }
        if let Some(session) = answer.as_mut().ok().and_then(|reply| reply.session.take()) {
            answer = self.open(session, call.kernel).and_then(|handle| Ok(answer?.with_handle(handle)));
        }
        call.send(answer);
        Ok(())
    }

    fn serve(&mut self, service: Service, call: &mut Call<'_, '_>) -> Result<Answer, Cause> {
        Ok(match service {
            Service::Ac => ac::serve(call),
            Service::Apt => self.apt.serve(call),
            Service::Cfg => cfg::serve(call),
            Service::Csnd => self.csnd.serve(call),
            Service::Dsp => self.dsp.serve(call),
            Service::Err => err::serve(call)?,
            Service::Fs => self.fs.serve(call),
            Service::Gsp => self.gsp.serve(call),
            Service::Hid => self.hid.serve(call),
            Service::ExtraPad => self.hid.serve_extra_pad(call),
            Service::Ptm => ptm::serve(call),
            Service::Mcu => ptm::serve_mcu(call),
            Service::Ps => self.random.serve_ps(call),
            Service::Ssl => self.random.serve_ssl(call),
            Service::Srv => srv::serve(call),
            Service::Inert(commands) => srv::serve_inert(commands, call),
        })
    }

    fn open(&mut self, session: Session, kernel: &mut Kernel) -> Result<u32, Refusal> {
        // The kernel does not say when a session's last handle is closed, so those are swept out now and then.
        if self.sessions.len() >= 2 * limits::HANDLES {
            self.sessions.retain(|&id, _| kernel.objects.get(id).is_some());
        }
        let handle = kernel.objects.create_with_handle(Object::Session)?;
        self.sessions.insert(kernel.objects.id_of(handle)?, session);
        Ok(handle)
    }
}

/// Makes the objects that the services keep for as long as the program runs.
struct Setup<'a, 'm> {
    kernel: &'a mut Kernel,
    memory: &'a mut Memory<'m>,
    next_block: u32,
}

/// Memory that a service shares with the program.
#[derive(Clone, Copy)]
struct SharedBlock {
    id: ObjectId,
    /// Where the service sees it.
    address: u32,
}

impl Setup<'_, '_> {
    fn object(&mut self, object: Object) -> ObjectId {
        self.kernel.objects.create(object)
    }

    fn block(&mut self, pages: u32) -> SharedBlock {
        let (address, size) = (self.next_block, pages * PAGE_SIZE);
        self.next_block += size;
        self.memory.space.map(address..address + size, Permissions::empty(), Usage::Device);
        SharedBlock { id: self.object(Object::Block(Block { address, size })), address }
    }
}
