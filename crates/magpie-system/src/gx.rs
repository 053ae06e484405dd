//! What the console's GSP service makes of a program's requests (documented: 3dbrew, GSP Shared Memory).
//!
//! This needs no CPU and no kernel, so that the host layer, which runs programs natively, shares it.

use std::ops::Range;

use magpie_emu::Command;
use magpie_pica::map::{FCRAM, VRAM, external_address, internal_address};
use magpie_pica::register::external::*;
use magpie_pica::register::{cmdbuf_addr, cmdbuf_jump, cmdbuf_size, start_draw_func0};
use magpie_pica::screen::{Panel, ROW_PIXELS, WIDE_ROWS};

/// Where a program sees memory that the GPU reaches (documented: libctru, os.h).
pub struct Window {
    pub start: u32,
    pub physical: Range<u32>,
}

pub const LINEAR_HEAP: Window = Window { start: 0x3000_0000, physical: FCRAM };
pub const VIDEO_MEMORY: Window = Window { start: 0x1F00_0000, physical: VRAM };
/// Where early firmware put the linear heap. The system font is still seen through it.
pub const OLD_LINEAR_HEAP: Window = Window { start: 0x1400_0000, physical: FCRAM.start..FCRAM.start + (128 << 20) };

/// `GSPGPU_ReadHWRegs` and `GSPGPU_WriteHWRegs` name a register by its distance from this physical address.
pub const REGISTER_BASE: u32 = 0x1000_0000;

/// The GPU's address for the program's `address`, if the GPU reaches it.
pub fn physical(address: u32) -> Option<u32> {
    [LINEAR_HEAP, VIDEO_MEMORY, OLD_LINEAR_HEAP].iter().find_map(|window| {
        let offset = address.checked_sub(window.start)?;
        window.physical.start.checked_add(offset).filter(|physical| window.physical.contains(physical))
    })
}

/// libctru's `GSPGPU_Event`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interrupt {
    Fill,
    SecondFill,
    TopBlank,
    BottomBlank,
    Transfer,
    List,
    Dma,
}

/// Why a request is not carried out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{call}: {address:#x} is neither in the linear heap nor in VRAM")]
    OutOfReach { call: &'static str, address: u32 },
    #[error("there is no GX command {0}")]
    UnknownKind(u8),
}

/// What a request comes to.
#[derive(Clone, Debug, PartialEq)]
pub enum Work {
    /// Commands for the GPU.
    Commands(Vec<Command>),
    /// A copy between the program's addresses, in which the GPU has no part.
    Copy { source: u32, target: u32, size: u32 },
}

const DMA: u8 = 0;
const COMMAND_LIST: u8 = 1;
const FILL: u8 = 2;
const DISPLAY_TRANSFER: u8 = 3;
const TEXTURE_COPY: u8 = 4;
const CACHE_FLUSH: u8 = 5;

/// A GX command: its kind in the first byte, and then arguments whose addresses are the program's.
#[derive(Clone, Copy, Debug)]
pub struct Request(pub [u32; 8]);

impl Request {
    /// What tells the program that the request is done.
    pub fn interrupt(self) -> Option<Interrupt> {
        let Self([header, first_fill, ..]) = self;
        match header as u8 {
            DMA => Some(Interrupt::Dma),
            COMMAND_LIST => Some(Interrupt::List),
            FILL if first_fill == 0 => Some(Interrupt::SecondFill),
            FILL => Some(Interrupt::Fill),
            DISPLAY_TRANSFER | TEXTURE_COPY => Some(Interrupt::Transfer),
            _ => None,
        }
    }

    pub fn work(self) -> Result<Work, Error> {
        let Self([header, arguments @ ..]) = self;
        let [source, target, size, ..] = arguments;
        let commands = match header as u8 {
            DMA => return Ok(Work::Copy { source, target, size }),
            COMMAND_LIST => list(arguments)?,
            FILL => fills(arguments)?,
            DISPLAY_TRANSFER => display_transfer(arguments)?,
            TEXTURE_COPY => texture_copy(arguments)?,
            CACHE_FLUSH => Vec::new(),
            kind => return Err(Error::UnknownKind(kind)),
        };
        Ok(Work::Commands(commands))
    }
}

fn reach(call: &'static str, address: u32) -> Result<u32, Error> {
    physical(address).ok_or(Error::OutOfReach { call, address })
}

/// An address as a register holds it.
fn packed(call: &'static str, address: u32) -> Result<u32, Error> {
    Ok(reach(call, address)? >> 3)
}

fn external((id, value): (u16, u32)) -> Command {
    Command::WriteRegister { address: external_address(id), value }
}

fn internal((id, value): (u16, u32)) -> Command {
    Command::WriteRegister { address: internal_address(id), value }
}

fn list([address, size, ..]: [u32; 7]) -> Result<Vec<Command>, Error> {
    let address = packed("GX_ProcessCommandList", address)?;
    let writes = [(cmdbuf_size::IDS[0], size >> 3), (cmdbuf_addr::IDS[0], address), (cmdbuf_jump::IDS[0], 1)];
    Ok(writes.map(internal).into())
}

fn fills(
    [start, value, end, second_start, second_value, second_end, controls]: [u32; 7],
) -> Result<Vec<Command>, Error> {
    const CALL: &str = "GX_MemoryFill";
    let units = [[start, value, end, controls & 0xFFFF], [second_start, second_value, second_end, controls >> 16]];
    let mut writes = Vec::new();
    for (unit, [start, value, end, control]) in units.into_iter().enumerate().filter(|(_, [start, ..])| *start != 0) {
        // The end may be the first address past a memory.
        let end = match physical(end.wrapping_sub(1)) {
            Some(last) => (last + 1) >> 3,
            None => packed(CALL, end)?,
        };
        writes.extend([
            (fill_start::IDS[unit], packed(CALL, start)?),
            (fill_end::IDS[unit], end),
            (fill_value::IDS[unit], value),
            (fill_control::IDS[unit], control),
        ]);
    }
    Ok(writes.into_iter().map(external).collect())
}

fn display_transfer([source, target, input, output, flags, ..]: [u32; 7]) -> Result<Vec<Command>, Error> {
    let sizes = [(transfer_input_size::ID, input), (transfer_output_size::ID, output)];
    transfer("GX_DisplayTransfer", source, target, &sizes, flags)
}

fn texture_copy([source, target, size, input, output, flags, _]: [u32; 7]) -> Result<Vec<Command>, Error> {
    let sizes = [(copy_size::ID, size), (copy_input_line::ID, input), (copy_output_line::ID, output)];
    transfer("GX_TextureCopy", source, target, &sizes, flags)
}

fn transfer(
    call: &'static str,
    source: u32,
    target: u32,
    sizes: &[(u16, u32)],
    flags: u32,
) -> Result<Vec<Command>, Error> {
    let addresses = [(transfer_input::ID, packed(call, source)?), (transfer_output::ID, packed(call, target)?)];
    let start = [(transfer_flags::ID, flags), (transfer_control::ID, transfer_control::BUSY.mask())];
    Ok([&addresses, sizes, &start].concat().into_iter().map(external).collect())
}

/// What `gspInit` leaves in the registers that matter here.
pub fn initialization() -> Command {
    internal((start_draw_func0::ID, start_draw_func0::CONFIGURING.mask()))
}

/// A screen's next image.
#[derive(Clone, Copy, Debug)]
pub struct Presentation {
    pub is_bottom: bool,
    /// Whether it goes into the second of the screen's two pairs of address registers.
    pub is_second: bool,
    pub left: u32,
    pub right: u32,
    pub stride: u32,
    pub mode: u32,
}

impl Presentation {
    pub fn commands(&self) -> Result<Vec<Command>, Error> {
        let rows = match self.mode & (screen_format::STEREO.mask() | screen_format::DOUBLE_LINES.mask()) {
            _ if self.is_bottom => Panel::Bottom.rows(),
            0 => WIDE_ROWS,
            _ => Panel::Top.rows(),
        };
        let [left, right] = if self.is_second {
            [screen_left_b::IDS, screen_right_b::IDS]
        } else {
            [screen_left_a::IDS, screen_right_a::IDS]
        };
        let left_address = reach("gspPresentBuffer", self.left)?;
        let writes = [
            (screen_size::IDS, screen_size::WIDTH.encode(ROW_PIXELS) | screen_size::HEIGHT.encode(rows)),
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
    use magpie_emu::Emulator;

    use super::*;

    #[test]
    fn only_the_windows_have_physical_addresses() {
        let reached = [0x3000_0010, 0x1F5F_FFFF, 0x1400_0010].map(physical);
        assert_eq!(reached, [0x2000_0010, 0x185F_FFFF, 0x2000_0010].map(Some));
        assert_eq!([0, 0x1F60_0000, 0x4000_0000, u32::MAX].map(physical), [None; 4]);
    }

    #[test]
    fn a_fill_may_end_where_vram_does() {
        let request = Request([FILL.into(), 0, 0, 0, 0x1F5F_FFE0, 0x0403_0201, 0x1F60_0000, 0x201 << 16]);
        let Ok(Work::Commands(commands)) = request.work() else { panic!("a fill is made of commands") };
        assert_eq!(Emulator::new().run(commands).unwrap().read_memory(0x185F_FFFC, 4), Some(&[1, 2, 3, 4][..]));
    }

    #[test]
    fn a_refusal_names_the_call_and_the_cause() {
        let refusal = |words| Request(words).work().unwrap_err().to_string();
        assert_eq!(
            refusal([COMMAND_LIST.into(), 0x0800_0000, 16, 0, 0, 0, 0, 0]),
            "GX_ProcessCommandList: 0x8000000 is neither in the linear heap nor in VRAM"
        );
        assert_eq!(refusal([6; 8]), "there is no GX command 6");
    }
}
