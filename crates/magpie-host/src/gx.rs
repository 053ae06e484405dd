//! What the console's GSP service makes of a program's requests (documented: 3dbrew, GSP Shared Memory).

use anyhow::{Context, Result, bail};
use magpie_emu::{Command, Emulator};
use magpie_pica::map::{external_address, internal_address};
use magpie_pica::register::external::*;
use magpie_pica::register::{cmdbuf_addr, cmdbuf_jump, cmdbuf_size, start_draw_func0};

use crate::addresses::physical;
use crate::events::Event;

const DMA: u8 = 0;
const COMMAND_LIST: u8 = 1;
const FILL: u8 = 2;
const DISPLAY_TRANSFER: u8 = 3;
const TEXTURE_COPY: u8 = 4;
const CACHE_FLUSH: u8 = 5;

/// A GX command: its kind in the first byte, and then arguments whose addresses are the program's.
#[derive(Clone, Copy)]
pub struct Request(pub [u32; 8]);

impl Request {
    /// The event that tells the program that the request is done.
    pub fn event(self) -> Option<Event> {
        match self.0[0] as u8 {
            DMA => Some(Event::Dma),
            COMMAND_LIST => Some(Event::List),
            FILL if self.0[1] == 0 => Some(Event::SecondFill),
            FILL => Some(Event::Fill),
            DISPLAY_TRANSFER | TEXTURE_COPY => Some(Event::Transfer),
            _ => None,
        }
    }

    pub fn commands(self, emulator: &Emulator) -> Result<Vec<Command>> {
        let Self([header, first, second, third, fourth, fifth, sixth, seventh]) = self;
        match header as u8 {
            DMA => dma(first, second, third, emulator).context("GX_RequestDma"),
            COMMAND_LIST => list(first, second).context("GX_ProcessCommandList"),
            FILL => fills([[first, second, third, seventh & 0xFFFF], [fourth, fifth, sixth, seventh >> 16]])
                .context("GX_MemoryFill"),
            DISPLAY_TRANSFER => {
                let sizes = [(transfer_input_size::ID, third), (transfer_output_size::ID, fourth)];
                transfer(first, second, &sizes, fifth).context("GX_DisplayTransfer")
            }
            TEXTURE_COPY => {
                let sizes = [(copy_size::ID, third), (copy_input_line::ID, fourth), (copy_output_line::ID, fifth)];
                transfer(first, second, &sizes, sixth).context("GX_TextureCopy")
            }
            CACHE_FLUSH => Ok(Vec::new()),
            kind => bail!("there is no GX command {kind}"),
        }
    }
}

fn reach(address: usize) -> Result<u32> {
    physical(address).with_context(|| format!("{address:#x} is neither in the linear heap nor in VRAM"))
}

/// An address as a register holds it.
fn packed(address: u32) -> Result<u32> {
    Ok(reach(address as usize)? >> 3)
}

fn external((id, value): (u16, u32)) -> Command {
    Command::WriteRegister { address: external_address(id), value }
}

fn internal((id, value): (u16, u32)) -> Command {
    Command::WriteRegister { address: internal_address(id), value }
}

fn dma(source: u32, target: u32, size: u32, emulator: &Emulator) -> Result<Vec<Command>> {
    let (source, address) = (reach(source as usize)?, reach(target as usize)?);
    let bytes = emulator.read_memory(address, size as usize).and(emulator.read_memory(source, size as usize));
    let bytes = bytes.with_context(|| format!("{size} bytes pass the end of memory"))?;
    Ok(vec![Command::Load { address, bytes: bytes.into() }])
}

fn list(address: u32, size: u32) -> Result<Vec<Command>> {
    let writes = [(cmdbuf_size::IDS[0], size >> 3), (cmdbuf_addr::IDS[0], packed(address)?), (cmdbuf_jump::IDS[0], 1)];
    Ok(writes.map(internal).into())
}

fn fills(units: [[u32; 4]; 2]) -> Result<Vec<Command>> {
    let mut writes = Vec::new();
    for (unit, [start, value, end, control]) in units.into_iter().enumerate().filter(|(_, [start, ..])| *start != 0) {
        // The end may be the first address past a memory.
        let end = packed(end).or_else(|refusal| packed(end.wrapping_sub(1)).map(|last| last + 1).or(Err(refusal)))?;
        writes.extend([
            (fill_start::IDS[unit], packed(start)?),
            (fill_end::IDS[unit], end),
            (fill_value::IDS[unit], value),
            (fill_control::IDS[unit], control),
        ]);
    }
    Ok(writes.into_iter().map(external).collect())
}

fn transfer(source: u32, target: u32, sizes: &[(u16, u32)], flags: u32) -> Result<Vec<Command>> {
    let addresses = [(transfer_input::ID, packed(source)?), (transfer_output::ID, packed(target)?)];
    let start = [(transfer_flags::ID, flags), (transfer_control::ID, transfer_control::BUSY.mask())];
    Ok([&addresses, sizes, &start].concat().into_iter().map(external).collect())
}

/// What `gspInit` leaves in the registers that matter here.
pub fn initialization() -> Command {
    internal((start_draw_func0::ID, start_draw_func0::CONFIGURING.mask()))
}

/// A screen's next image.
pub struct Presentation {
    pub is_bottom: bool,
    pub is_second: bool,
    pub left: usize,
    pub right: usize,
    pub stride: u32,
    pub mode: u32,
}

impl Presentation {
    pub fn commands(&self) -> Result<Vec<Command>> {
        let rows = match self.mode & (screen_format::STEREO.mask() | screen_format::DOUBLE_LINES.mask()) {
            _ if self.is_bottom => 320,
            0 => 800,
            _ => 400,
        };
        let [left, right] = if self.is_second {
            [screen_left_b::IDS, screen_right_b::IDS]
        } else {
            [screen_left_a::IDS, screen_right_a::IDS]
        };
        let left_address = reach(self.left).context("gspPresentBuffer")?;
        let writes = [
            (screen_size::IDS, screen_size::WIDTH.encode(240) | screen_size::HEIGHT.encode(rows)),
            (left, left_address),
            (right, physical(self.right).unwrap_or(left_address)),
            (screen_stride::IDS, self.stride),
            (screen_format::IDS, self.mode),
            (screen_select::IDS, self.is_second.into()),
        ];
        Ok(writes.map(|(ids, value)| external((ids[usize::from(self.is_bottom)], value))).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(emulator: &mut Emulator, words: [u32; 8]) -> Result<()> {
        let commands = Request(words).commands(emulator)?;
        Ok(emulator.run(commands).map(drop)?)
    }

    #[test]
    fn a_fill_may_end_where_vram_does() {
        let mut emulator = Emulator::new();
        run(&mut emulator, [FILL.into(), 0, 0, 0, 0x1F5F_FFE0, 0x0403_0201, 0x1F60_0000, 0x201 << 16]).unwrap();
        assert_eq!(emulator.read_memory(0x185F_FFFC, 4), Some(&[1, 2, 3, 4][..]));
    }

    #[test]
    fn a_dma_copies_single_bytes() {
        let mut emulator = Emulator::new();
        emulator.write_memory(0x2000_0001, &[7, 8, 9]).unwrap();
        run(&mut emulator, [DMA.into(), 0x3000_0001, 0x1F00_0000, 2, 0, 0, 0, 0]).unwrap();
        assert_eq!(emulator.read_memory(0x1800_0000, 3), Some(&[7, 8, 0][..]));
    }

    #[test]
    fn a_refusal_names_the_call_and_the_cause() {
        let refusal = |words| format!("{:#}", run(&mut Emulator::new(), words).unwrap_err());
        assert_eq!(
            refusal([COMMAND_LIST.into(), 0x0800_0000, 16, 0, 0, 0, 0, 0]),
            "GX_ProcessCommandList: 0x8000000 is neither in the linear heap nor in VRAM"
        );
        assert_eq!(
            refusal([DMA.into(), 0x3000_0000, 0x1F5F_FFFF, 2, 0, 0, 0, 0]),
            "GX_RequestDma: 2 bytes pass the end of memory"
        );
        assert_eq!(refusal([6; 8]), "there is no GX command 6");
    }
}
