//! Fills, display transfers and texture copies (documented: 3dbrew, GPU/External Registers).

use std::ops::Range;

use magpie_cmdlist::{BlockCopy, ColorFormat, Fill, Tiling, Transfer};
use magpie_pica::register::Field;
use magpie_pica::register::external::*;

use super::Hazards;
use crate::base::finding::{Code, Fields, Findings, Subject, report_outside};
use crate::base::memory::{Memory, span};
use crate::base::registers::ExternalRegisters;
use crate::dma::{Job, filled_size, transfer_images};

const ALIGNMENT: u32 = 16;
/// The least bytes of a copy with a gap. Without one it is [`ALIGNMENT`].
const LEAST_GAPPED_COPY: u32 = 192;
const BLOCK_SIDE: u16 = 32;

impl Hazards {
    /// The unit is about to run `job`, which it has read from `registers`.
    pub fn job(&mut self, job: &Job, registers: &ExternalRegisters, memory: &Memory, findings: &mut Findings) {
        match job {
            Job::Fill(fill) => self.note_changed(check_fill(fill, registers, memory, findings)),
            Job::Transfer(transfer) => {
                check_transfer(transfer, registers, findings);
                let [input, output] = transfer_images(transfer).map(|image| image.size() as u64);
                let sides = [(transfer.source, input), (transfer.output_address(), output)];
                let written = self.moves("display transfer", sides, registers, memory, findings);
                if let Some(written) = written.filter(|_| transfer.tiling == Tiling::TiledToLinear) {
                    self.transferred.note(written, transfer.target_format);
                }
            }
            Job::Copy(copy) => {
                check_copy(copy, registers, findings);
                let sides = [copy.source, copy.target].map(|side| (side.address, side.span(copy.total as u32)));
                self.moves("texture copy", sides, registers, memory, findings);
            }
        }
    }

    /// Checks the address and size of an input and an output, and returns what is written.
    fn moves(
        &mut self,
        job: &str,
        sides: [(u32, u64); 2],
        registers: &ExternalRegisters,
        memory: &Memory,
        findings: &mut Findings,
    ) -> Option<Range<u32>> {
        let mut runs = sides[1].1 > 0;
        let fields = [("input", transfer_input::ADDRESS), ("output", transfer_output::ADDRESS)];
        for ((address, size), (name, field)) in sides.into_iter().zip(fields) {
            check_address(registers, field, 0, findings);
            if !memory.contains(address, size) {
                let subject = Subject::ExternalRegister(field.ids[0]);
                report_outside(findings, Some(subject), format_args!("the {name} of this {job}"), address);
                runs = false;
            }
        }
        let [read, written] = sides.map(|(address, size)| span(address, size));
        runs.then(|| {
            self.note_read(&read, "transferred", findings);
            self.note_changed(written.clone());
            written
        })
    }
}

fn check_address(registers: &ExternalRegisters, field: Field, instance: usize, findings: &mut Findings) {
    let (id, address) = (field.ids[instance], registers.instance(instance).address(field));
    if !address.is_multiple_of(ALIGNMENT) {
        findings.report(Code::MisalignedAddress.at_external(id).with(address), || {
            format!("{} is {address:#010x}, which is not aligned to {ALIGNMENT} bytes", Subject::ExternalRegister(id))
        });
    }
}

/// Returns what is written.
fn check_fill(fill: &Fill, registers: &ExternalRegisters, memory: &Memory, findings: &mut Findings) -> Range<u32> {
    let Fill { address, size, .. } = *fill;
    let unit = fill.unit as usize;
    check_address(registers, fill_start::ADDRESS, unit, findings);
    check_address(registers, fill_end::ADDRESS, unit, findings);
    let written = filled_size(fill, memory);
    if written != size {
        let mistake = Code::FillOutsideVram.at_external(fill_start::IDS[unit]).with(address);
        findings.report(mistake, || format!("a fill of {size} bytes at {address:#010x} is not within VRAM"));
    }
    span(address, written.into())
}

fn check_transfer(transfer: &Transfer, registers: &ExternalRegisters, findings: &mut Findings) {
    let Transfer { source_format, target_format, width, height, .. } = *transfer;
    let mut fields = Fields::external(registers, findings);
    fields.check(transfer_flags::INPUT_FORMAT);
    fields.check(transfer_flags::OUTPUT_FORMAT);
    let flags = |code: Code| code.at_external(transfer_flags::ID).with(registers.word(transfer_flags::ID));
    let size = |code: Code| code.at_external(transfer_output_size::ID).with(registers.word(transfer_output_size::ID));
    if !transfer.has_convertible_formats() {
        let [from, to] = [source_format, target_format].map(format_name);
        findings.report(flags(Code::TransferFormats), || format!("a display transfer cannot convert {from} to {to}"));
    }
    let least_height = match transfer.tiling {
        Tiling::TiledToLinear => 16,
        Tiling::TiledToTiled => 32,
        Tiling::LinearToTiled => 1,
    };
    if width < Transfer::MIN_WIDTH || height < least_height {
        findings.report(size(Code::TransferTooSmall), || format!("this display transfer is only {width}×{height}"));
    } else if let Some(fault) = misalignment(transfer) {
        findings.report(size(Code::TransferAlignment), || format!("this display transfer {fault}"));
    }
    let [input_width, input_height] =
        [transfer_input_size::WIDTH, transfer_input_size::HEIGHT].map(|it| registers.get(it));
    let sizes = || format!("this display transfer reads {input_width}×{input_height} and writes {width}×{height}");
    if u32::from(width) > input_width || u32::from(height) > input_height {
        findings.report(size(Code::TransferEnlarges), sizes);
    } else if u32::from(width) < input_width && !registers.flag(transfer_flags::CROP) {
        findings.report(size(Code::MissingCropFlag), || sizes() + ", without the crop flag");
    }
}

fn misalignment(transfer: &Transfer) -> Option<String> {
    if transfer.block32 && !(transfer.width | transfer.height).is_multiple_of(BLOCK_SIDE) {
        return Some(format!("is {}×{}, which is no whole number of 32×32 blocks", transfer.width, transfer.height));
    }
    let output_width =
        if transfer.tiling == Tiling::TiledToLinear { transfer.target_dimensions().0 } else { transfer.width };
    let rows = [(transfer.source_width, transfer.source_format), (output_width, transfer.target_format)];
    rows.into_iter().find_map(|(width, format)| {
        let alignment = match (transfer.tiling, format) {
            (Tiling::LinearToTiled, _) => 1,
            (Tiling::TiledToLinear, ColorFormat::Rgb8) => 16,
            (Tiling::TiledToLinear, _) => 8,
            (Tiling::TiledToTiled, ColorFormat::Rgb8 | ColorFormat::Rgba8) => 64,
            (Tiling::TiledToTiled, _) => 128,
        };
        let bytes = usize::from(width) * format.bytes_per_pixel();
        (!bytes.is_multiple_of(alignment))
            .then(|| format!("has rows of {bytes} bytes, which is no multiple of {alignment}"))
    })
}

/// Both a size of 0 and a gap without a width freeze a console (measured: citra-emu/citra pull 2809).
fn check_copy(copy: &BlockCopy, registers: &ExternalRegisters, findings: &mut Findings) {
    let lines = [
        ("input", copy_input_line::WIDTH_DIV_16, copy_input_line::GAP_DIV_16),
        ("output", copy_output_line::WIDTH_DIV_16, copy_output_line::GAP_DIV_16),
    ];
    let mut has_gap = false;
    for (name, width, _) in lines.into_iter().filter(|&(_, _, gap)| registers.flag(gap)) {
        has_gap = true;
        if !registers.flag(width) {
            let mistake = Code::CopyZeroWidth.at_external(width.ids[0]).with(registers.word(width.ids[0]));
            findings.report(mistake, || format!("the {name} of this texture copy has a gap, and a line width of 0"));
        }
    }
    let size = registers.get(copy_size::BYTES);
    if size < if has_gap { LEAST_GAPPED_COPY } else { ALIGNMENT } {
        findings.report(Code::CopyTooSmall.at_external(copy_size::ID).with(size), || {
            format!("this texture copy {}moves only {size} bytes", if has_gap { "has a gap, and " } else { "" })
        });
    }
    if has_gap && !copy.has_gaps() {
        let mistake = Code::MissingCropFlag.at_external(transfer_flags::ID);
        findings.report(mistake, || "this texture copy has a gap, without the crop flag".into());
    }
}

pub fn format_name(format: ColorFormat) -> String {
    format!("{format:?}").to_ascii_uppercase()
}
