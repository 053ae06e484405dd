//! What the DMA unit's registers ask for.

use magpie_cmdlist::{BlockCopy, ColorFormat, Fill, FillUnit, Lines, Tiling, Transfer};
use magpie_pica::dma::Shape;
use magpie_pica::placement::Alignment;
use magpie_pica::register::Field;
use magpie_pica::register::external::{
    copy_input_line, copy_output_line, copy_size, fill_control, fill_end, fill_start, fill_value, transfer_control,
    transfer_flags, transfer_input, transfer_input_size, transfer_output, transfer_output_size,
};

use crate::base::finding::{Fields, Findings};
use crate::base::registers::ExternalRegisters;

/// One piece of work, as the chip understands it. It has not been validated: registers can hold anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    Fill(Fill),
    Transfer(Transfer),
    Copy(BlockCopy),
}

impl Job {
    /// The job, if any, that the write just made to register `id` starts. The register then reads as finished.
    pub fn started_by(id: u16, registers: &mut ExternalRegisters, findings: &mut Findings) -> Option<Self> {
        let word = &mut registers.0[usize::from(id)];
        if let Some(unit) = fill_control::IDS.iter().position(|&control| control == id) {
            return finish(word, fill_control::BUSY, fill_control::FINISHED).then(|| Self::Fill(fill(registers, unit)));
        }
        if id != transfer_control::ID || !finish(word, transfer_control::BUSY, transfer_control::FINISHED) {
            return None;
        }
        if registers.flag(transfer_flags::TEXTURE_COPY) {
            return Some(Self::Copy(copy(registers)));
        }
        let transfer = transfer(registers);
        if transfer.is_none() {
            Fields::external(registers, findings).check(transfer_flags::DOWNSCALE);
        }
        transfer.map(Self::Transfer)
    }

    /// The memory that it names, which gives its footprint and its flaws.
    pub fn shape(&self) -> Shape {
        match self {
            Self::Fill(fill) => fill.shape(),
            Self::Transfer(transfer) => transfer.shape(),
            Self::Copy(copy) => copy.shape(),
        }
    }
}

/// Turns `busy` into `finished`, and says whether it was set.
fn finish(word: &mut u32, busy: Field, finished: Field) -> bool {
    let was_busy = busy.decode(*word) != 0;
    if was_busy {
        *word = *word & !busy.mask() | finished.mask();
    }
    was_busy
}

fn fill(registers: &ExternalRegisters, unit: usize) -> Fill {
    let registers = registers.instance(unit);
    let [address, end] =
        [fill_start::ADDRESS, fill_end::ADDRESS].map(|field| Alignment::DMA.round_down(registers.address(field)));
    Fill {
        address,
        size: end.saturating_sub(address),
        value: registers.word(fill_value::IDS),
        width: registers.choice(fill_control::WIDTH).unwrap_or_default(),
        unit: [FillUnit::First, FillUnit::Second][unit],
    }
}

fn transfer(registers: &ExternalRegisters) -> Option<Transfer> {
    // Without the crop bit, input rows have the output's width (measured: citra-emu/hwtests).
    let source_width =
        if registers.flag(transfer_flags::CROP) { transfer_input_size::WIDTH } else { transfer_output_size::WIDTH };
    // The codes past the last are RGBA4 too (documented: gbatek).
    let format = |field| ColorFormat::from_transfer_code(registers.get(field)).unwrap_or(ColorFormat::Rgba4);
    Some(Transfer {
        source: Alignment::DMA.round_down(registers.address(transfer_input::ADDRESS)),
        source_format: format(transfer_flags::INPUT_FORMAT),
        source_width: registers.get(source_width) as u16,
        target: Alignment::DMA.round_down(registers.address(transfer_output::ADDRESS)),
        target_format: format(transfer_flags::OUTPUT_FORMAT),
        width: registers.get(transfer_output_size::WIDTH) as u16,
        height: registers.get(transfer_output_size::HEIGHT) as u16,
        tiling: match (registers.flag(transfer_flags::KEEP_ORDER), registers.flag(transfer_flags::TO_TILED)) {
            (true, _) => Tiling::TiledToTiled,
            (false, true) => Tiling::LinearToTiled,
            (false, false) => Tiling::TiledToLinear,
        },
        downscale: registers.choice(transfer_flags::DOWNSCALE)?,
        flip: registers.flag(transfer_flags::FLIP),
        block32: registers.flag(transfer_flags::BLOCK32),
    })
}

/// Gaps are skipped whatever the crop bit is (inferred from a test: wwylele/ctrhwtest, texture-copy-test).
fn copy(registers: &ExternalRegisters) -> BlockCopy {
    let lines = |address, width, gap| Lines {
        address: Alignment::DMA.round_down(registers.address(address)),
        unit: registers.get(width) as i32 * 16,
        interval: registers.get(gap) as i32 * 16,
    };
    BlockCopy {
        source: lines(transfer_input::ADDRESS, copy_input_line::WIDTH_DIV_16, copy_input_line::GAP_DIV_16),
        target: lines(transfer_output::ADDRESS, copy_output_line::WIDTH_DIV_16, copy_output_line::GAP_DIV_16),
        total: Alignment::DMA.round_down(registers.get(copy_size::BYTES).min(i32::MAX as u32)) as i32,
    }
}
