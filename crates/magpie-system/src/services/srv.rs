//! `srv:`, which hands out the other services by name.

use super::Session;
use super::ipc::{Answer, Call, done, open, reply, utf8_text};
use crate::kernel::{Object, Refusal};

#[derive(Clone, Copy)]
pub enum Service {
    Ac,
    Apt,
    Cfg,
    Csnd,
    Dsp,
    Err,
    ExtraPad,
    Fs,
    Gsp,
    Hid,
    Mcu,
    Ps,
    Ptm,
    Srv,
    Ssl,
    /// One that has nothing to do here, but that programs open at their start and cannot go on without. These commands
    /// succeed, and any count or flag that they give is zero. The others are refused.
    Inert(&'static [u16]),
}

const PORTS: [(&str, Service); 2] = [("srv:", Service::Srv), ("err:f", Service::Err)];

/// Counting and listing titles and tickets, and initialising the card's database of them.
const NO_TITLES: Service = Service::Inert(&[0x01, 0x02, 0x08, 0x09, 0x18]);
/// Whether the user has logged in and is online, the list of friends, and SetClientSdkVersion.
const NO_FRIENDS: Service = Service::Inert(&[0x01, 0x02, 0x11, 0x32]);

const SERVICES: &[(&str, Service)] = &[
    ("ac:i", Service::Ac),
    ("ac:u", Service::Ac),
    // There is no `am:u`: a program that gets it takes itself for an installed title, and looks for other files.
    ("am:app", NO_TITLES),
    ("am:net", NO_TITLES),
    ("APT:A", Service::Apt),
    ("APT:S", Service::Apt),
    ("APT:U", Service::Apt),
    ("cfg:i", Service::Cfg),
    ("cfg:s", Service::Cfg),
    ("cfg:u", Service::Cfg),
    ("csnd:SND", Service::Csnd),
    ("dsp::DSP", Service::Dsp),
    ("frd:a", NO_FRIENDS),
    ("frd:u", NO_FRIENDS),
    ("fs:USER", Service::Fs),
    ("gsp::Gpu", Service::Gsp),
    // The backlights: their brightness, and switching them on and off.
    ("gsp::Lcd", Service::Inert(&[0x0A, 0x0B, 0x0F, 0x10, 0x11, 0x12, 0x13])),
    ("hid:SPVR", Service::Hid),
    ("hid:USER", Service::Hid),
    // Initialize and Finalize.
    ("http:C", Service::Inert(&[0x01, 0x39])),
    ("ir:rst", Service::ExtraPad),
    ("mcu::HWC", Service::Mcu),
    // Sharing a buffer, starting and stopping, the gain and the power. No sample ever comes.
    ("mic:u", Service::Inert(&[0x01, 0x02, 0x03, 0x04, 0x05, 0x06, 0x08, 0x09, 0x0A, 0x0B, 0x0D, 0x0E, 0x0F])),
    // Taking and leaving the network for the program's own use, and suspending and resuming its daemons.
    ("ndm:u", Service::Inert(&[0x01, 0x02, 0x04, 0x05, 0x06, 0x07, 0x08, 0x09])),
    ("news:u", Service::Inert(&[])),
    ("ps:ps", Service::Ps),
    ("ptm:s", Service::Ptm),
    ("ptm:sysm", Service::Ptm),
    ("ptm:u", Service::Ptm),
    // InitializeSockets, GetHostId and ShutdownSockets. No socket can be made.
    ("soc:U", Service::Inert(&[0x01, 0x16, 0x19])),
    ("ssl:C", Service::Ssl),
    // DriverInitialize and DriverFinalize.
    ("y2r:u", Service::Inert(&[0x2B, 0x2C])),
];

const REGISTER_CLIENT: u16 = 0x01;
const ENABLE_NOTIFICATION: u16 = 0x02;
const GET_SERVICE_HANDLE: u16 = 0x05;
const SUBSCRIBE: u16 = 0x09;
const UNSUBSCRIBE: u16 = 0x0A;
const IS_SERVICE_REGISTERED: u16 = 0x0E;

pub(super) fn port(name: &str) -> Option<Session> {
    find(&PORTS, name)
}

fn find(table: &[(&'static str, Service)], wanted: &str) -> Option<Session> {
    table.iter().find(|(name, _)| *name == wanted).map(|&(name, service)| Session::Service { service, name })
}

pub fn serve(call: &mut Call<'_, '_>) -> Answer {
    let [first, second, length] = call.arguments();
    let name = utf8_text(&[first, second].map(u32::to_le_bytes).as_flattened()[..length.min(8) as usize]);
    match call.command() {
        REGISTER_CLIENT | SUBSCRIBE | UNSUBSCRIBE => done(),
        ENABLE_NOTIFICATION => {
            // No notification ever comes.
            let handle = call.kernel.objects.create_with_handle(Object::Semaphore { count: 0, maximum: 1 })?;
            Ok(done()?.with_handle(handle))
        }
        GET_SERVICE_HANDLE => find(SERVICES, &name).map(open).unwrap_or_else(|| {
            call.note(format_args!("the service {} is not emulated, and was refused", name.escape_debug()));
            Err(Refusal::NO_SUCH_SERVICE)
        }),
        IS_SERVICE_REGISTERED => reply(&[find(SERVICES, &name).is_some().into()]),
        _ => Err(Refusal::UNKNOWN_COMMAND),
    }
}

pub fn serve_inert(commands: &[u16], call: &Call<'_, '_>) -> Answer {
    if commands.contains(&call.command()) { reply(&[0]) } else { Err(Refusal::UNKNOWN_COMMAND) }
}
