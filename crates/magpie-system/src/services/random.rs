//! The random bytes of `ps:ps` and `ssl:C`. They are the same in every run.

use super::ipc::{Answer, Call, done};
use crate::kernel::Refusal;
use crate::memory::Permissions;

const PS_GENERATE: u16 = 0x0D;
const SSL_INITIALIZE: u16 = 0x01;
const SSL_GENERATE: u16 = 0x11;

#[derive(Default)]
pub struct Random {
    state: u64,
}

impl Random {
    pub fn serve_ps(&mut self, call: &mut Call<'_, '_>) -> Answer {
        match call.command() {
            PS_GENERATE => self.generate(call),
            _ => Err(Refusal::UNKNOWN_COMMAND),
        }
    }

    pub fn serve_ssl(&mut self, call: &mut Call<'_, '_>) -> Answer {
        match call.command() {
            SSL_INITIALIZE => done(),
            SSL_GENERATE => self.generate(call),
            _ => Err(Refusal::UNKNOWN_COMMAND),
        }
    }

    fn generate(&mut self, call: &mut Call<'_, '_>) -> Answer {
        let [size, _, address] = call.arguments();
        call.memory.check(address, size, Permissions::WRITE)?;
        call.memory.poke(address, &(0..size).map(|_| self.next_byte()).collect::<Vec<_>>());
        done()
    }

    /// The top byte of Knuth's 64-bit congruential generator. It is written out, since snapshots depend on its values.
    fn next_byte(&mut self) -> u8 {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 56) as u8
    }
}
