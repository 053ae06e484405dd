//! What commands leave behind in the GPU, apart from memory, and the commands that restore it.

mod uploads;

use std::collections::BTreeMap;
use std::ops::Range;

use magpie_cmdlist::{Command, PixelSetting, RegisterWrite};
use magpie_pica::list::{mask_bits, writes};
use magpie_pica::map::{EXTERNAL_REGISTERS, INTERNAL_REGISTERS, LCD_REGISTERS, internal_address};
use magpie_pica::register::{Role, finalize, vsh_com_mode};

use self::uploads::Uploads;
use crate::list::Follower;
use crate::registers::{id_in, register_at};

/// Follows a dump's registers, shaders, lookup tables and pixel-store parameters, so that another dump can begin where
/// this one has got to. Memory is not part of it, as that takes an emulator.
///
/// ```
/// use magpie_dump::{Command, State};
///
/// let mut state = State::default();
/// state.follow(&Command::WriteRegister { address: 0x1040_0018, value: 1 });
/// state.follow(&Command::WriteRegister { address: 0x1040_0018, value: 2 });
/// assert_eq!(state.commands(), [Command::PresetRegisters { address: 0x1040_0018, values: [2].into() }]);
/// ```
#[derive(Default)]
pub struct State {
    follower: Follower,
    /// The registers that have been set, by address.
    registers: BTreeMap<u32, u32>,
    uploads: Uploads,
    pixel_store: BTreeMap<u32, PixelSetting>,
}

impl State {
    /// Takes the dump's next command, and gives the memory of each list that it runs or jumps to.
    pub fn follow(&mut self, command: &Command) -> Vec<Range<u32>> {
        match command {
            Command::WriteRegister { address, value } => self.write(*address, *value, u32::MAX),
            Command::PresetRegisters { address, values } => self.write_all(preset_writes(*address, values)),
            Command::Fill(fill) => self.write_all(fill.register_writes()),
            Command::Transfer(transfer) => self.write_all(transfer.register_writes()),
            Command::BlockCopy(copy) => self.write_all(copy.register_writes()),
            Command::PixelStore(setting) => drop(self.pixel_store.insert(setting.parameter.code(), *setting)),
            _ => {}
        }
        let mut lists = Vec::new();
        for stretch in self.follower.follow(command) {
            lists.extend(stretch.address.map(|address| address..address + 4 * stretch.words.len() as u32));
            for write in writes(&stretch.words).take_while(|write| write.register != finalize::ID || write.value == 0) {
                self.write(internal_address(write.register), write.value, mask_bits(write.mask));
            }
        }
        lists
    }

    /// The commands that bring a new GPU to this state. They draw nothing and move no memory.
    pub fn commands(&self) -> Vec<Command> {
        let is_kept = |&(address, _): &RegisterWrite| holds_state(address) && !uploads::is_index(address);
        let registers: Vec<_> =
            self.registers.iter().map(|(&address, &value)| (address, value)).filter(is_kept).collect();
        let presets = registers.chunk_by(|one, next| one.0 + 4 == next.0).map(|run| Command::PresetRegisters {
            address: run[0].0,
            values: run.iter().map(|&(_, value)| value).collect(),
        });
        let settings = self.pixel_store.values().copied().map(Command::PixelStore);
        self.uploads.list().into_iter().chain(presets).chain(settings).collect()
    }

    fn write_all(&mut self, writes: impl Iterator<Item = RegisterWrite>) {
        writes.for_each(|(address, value)| self.write(address, value, u32::MAX));
    }

    fn write(&mut self, address: u32, value: u32, bits: u32) {
        if ![EXTERNAL_REGISTERS, INTERNAL_REGISTERS, LCD_REGISTERS].iter().any(|bank| bank.contains(&address)) {
            return;
        }
        let register = self.registers.entry(address & !3).or_default();
        *register = *register & !bits | value & bits;
        let value = *register;
        if let Some(id) = id_in(INTERNAL_REGISTERS, address) {
            let sharing = self.registers.get(&internal_address(vsh_com_mode::ID)).copied().unwrap_or_default();
            self.uploads.write(id, value, sharing);
        }
    }
}

/// The writes that can stand for a preset: all but those to triggers and data ports.
pub(crate) fn preset_writes(first: u32, values: &[u32]) -> impl Iterator<Item = RegisterWrite> + '_ {
    (first..=u32::MAX).step_by(4).zip(values.iter().copied()).filter(|&(address, _)| holds_state(address))
}

fn holds_state(address: u32) -> bool {
    register_at(address).is_none_or(|instance| instance.register.role == Role::State)
}
