//! Fills, display transfers and texture copies.
//!
//! The rules are those of [`Shape::flaws`], which the builder follows too. This module puts each flaw into words, and
//! adds the few mistakes that only the registers can make.

use magpie_cmdlist::{BlockCopy, ColorFormat, Tiling, Transfer};
use magpie_pica::dma::{Flaw, Image, Lines, Shape, Side};
use magpie_pica::register::Field;
use magpie_pica::register::external::*;

use super::Hazards;
use crate::base::finding::{Code, Fields, Findings, Subject, report_outside};
use crate::base::registers::ExternalRegisters;
use crate::dma::Job;

impl Hazards {
    /// The unit is about to run `job`, which it has read from `registers`.
    pub fn job(&mut self, job: &Job, registers: &ExternalRegisters, findings: &mut Findings) {
        let request = Request { job, registers };
        for flaw in request.shape().flaws() {
            request.report(flaw, findings);
        }
        match job {
            Job::Fill(_) => {}
            Job::Transfer(transfer) => check_transfer_registers(transfer, registers, findings),
            Job::Copy(copy) => check_copy_flags(copy, registers, findings),
        }

        let footprint = job.shape().footprint();
        if footprint.written.is_empty() {
            return;
        }
        self.note_read(&footprint.read, "transferred", findings);
        self.note_changed(footprint.written.clone());
        if let Job::Transfer(Transfer { tiling: Tiling::TiledToLinear, target_format, .. }) = *job {
            self.transferred.note(footprint.written, target_format);
        }
    }
}

/// A job with the registers that asked for it, which still have the bits that the unit drops.
struct Request<'a> {
    job: &'a Job,
    registers: &'a ExternalRegisters,
}

/// A register that holds an address.
struct AddressRegister {
    id: u16,
    address: u32,
}

impl Request<'_> {
    fn address_register(&self, side: Side) -> AddressRegister {
        let read = |field: Field, unit: usize| AddressRegister {
            id: field.ids[unit],
            address: self.registers.instance(unit).address(field),
        };
        match (self.job, side) {
            (Job::Fill(fill), Side::Input) => read(fill_start::ADDRESS, fill.unit as usize),
            (Job::Fill(fill), Side::Output) => read(fill_end::ADDRESS, fill.unit as usize),
            (_, Side::Input) => read(transfer_input::ADDRESS, 0),
            (_, Side::Output) => read(transfer_output::ADDRESS, 0),
        }
    }

    /// The job's shape, with its addresses as the program wrote them.
    fn shape(&self) -> Shape {
        let [from, to] = [Side::Input, Side::Output].map(|side| self.address_register(side).address);
        match self.job.shape() {
            Shape::Fill { .. } => Shape::Fill { start: from, end: to },
            Shape::Transfer { input, output } => {
                Shape::Transfer { input: Image { address: from, ..input }, output: Image { address: to, ..output } }
            }
            Shape::Copy { source, target, total } => Shape::Copy {
                source: Lines { address: from, ..source },
                target: Lines { address: to, ..target },
                total,
            },
        }
    }

    fn report(&self, flaw: Flaw, findings: &mut Findings) {
        let registers = self.registers;
        let [start, end] = [Side::Input, Side::Output].map(|side| self.address_register(side));
        let [width, height] = [transfer_output_size::WIDTH, transfer_output_size::HEIGHT].map(|it| registers.get(it));
        let (code, register, message) = match flaw {
            Flaw::OutsideMemory(side) => return self.report_outside(side, findings),
            Flaw::Misaligned(side) => {
                let AddressRegister { id, address } = self.address_register(side);
                let name = Subject::ExternalRegister(id);
                (Code::MisalignedAddress, id, format!("{name} is {address:#010x}, which is not aligned to 16 bytes"))
            }
            Flaw::FillOutsideVram => {
                let (address, size) = (start.address, end.address - start.address);
                (
                    Code::FillOutsideVram,
                    start.id,
                    format!("a fill of {size} bytes at {address:#010x} is not within VRAM"),
                )
            }
            Flaw::FillEndsBeforeStart => {
                let message = format!("this fill starts at {:#010x} and ends at {:#010x}", start.address, end.address);
                (Code::FillEndsBeforeStart, end.id, message)
            }
            Flaw::Formats => {
                let message = format!("a display transfer cannot convert {}", self.formats());
                (Code::TransferFormats, transfer_flags::ID, message)
            }
            Flaw::DisputedFormats => {
                let message = format!("this display transfer converts {} from rows to tiles", self.formats());
                (Code::TransferFormatsDisputed, transfer_flags::ID, message)
            }
            Flaw::TooNarrow | Flaw::TooFewRows => {
                let message = format!("this display transfer is only {width}×{height}");
                (Code::TransferTooSmall, transfer_output_size::ID, message)
            }
            Flaw::WidthAlignment { width, multiple } => {
                let message =
                    format!("this display transfer has rows of {width} pixels, which is no multiple of {multiple}");
                (Code::TransferAlignment, transfer_output_size::ID, message)
            }
            Flaw::PartialBlocks => {
                let message =
                    format!("this display transfer is {width}×{height}, which is no whole number of 32×32 blocks");
                (Code::TransferAlignment, transfer_output_size::ID, message)
            }
            Flaw::WiderThanInput => (Code::TransferEnlarges, transfer_output_size::ID, describe_sizes(registers)),
            Flaw::CropsAndShrinks => {
                let message = describe_sizes(registers) + ", and downscales too";
                (Code::TransferCropsAndShrinks, transfer_output_size::ID, message)
            }
            Flaw::CopyTooSmall => {
                let has_gaps = matches!(self.job, Job::Copy(copy) if copy.has_gaps());
                let (gap, size) = (if has_gaps { "has a gap, and " } else { "" }, registers.get(copy_size::BYTES));
                (Code::CopyTooSmall, copy_size::ID, format!("this texture copy {gap}moves only {size} bytes"))
            }
            Flaw::GapWithoutWidth(side) => {
                let message = format!("the {} of this texture copy has a gap, and a line width of 0", side_name(side));
                let register = if side == Side::Input { copy_input_line::ID } else { copy_output_line::ID };
                (Code::CopyZeroWidth, register, message)
            }
        };
        findings.report(code.at_external(register).with(registers.word(register)), || message);
    }

    fn report_outside(&self, side: Side, findings: &mut Findings) {
        let AddressRegister { id, address } = self.address_register(side);
        let job = if matches!(self.job, Job::Copy(_)) { "texture copy" } else { "display transfer" };
        let subject = Some(Subject::ExternalRegister(id));
        report_outside(findings, subject, format_args!("the {} of this {job}", side_name(side)), address);
    }

    /// A transfer's formats, as `RGB565 to RGB8`.
    fn formats(&self) -> String {
        let Job::Transfer(transfer) = self.job else { return String::new() };
        format!("{} to {}", format_name(transfer.source_format), format_name(transfer.target_format))
    }
}

fn side_name(side: Side) -> &'static str {
    match side {
        Side::Input => "input",
        Side::Output => "output",
    }
}

fn check_transfer_registers(transfer: &Transfer, registers: &ExternalRegisters, findings: &mut Findings) {
    let mut fields = Fields::external(registers, findings);
    fields.check(transfer_flags::INPUT_FORMAT);
    fields.check(transfer_flags::OUTPUT_FORMAT);
    // Without the crop bit the unit ignores the input's size (documented: GBATEK), so a program may leave it at 0. One
    // that gives another size than the output's has probably not meant what it gets.
    let is_cropped = registers.flag(transfer_flags::CROP);
    let (width, height) = (u32::from(transfer.width), u32::from(transfer.height));
    let (input_width, input_height) =
        (registers.get(transfer_input_size::WIDTH), registers.get(transfer_input_size::HEIGHT));
    let mistake =
        |code: Code| code.at_external(transfer_output_size::ID).with(registers.word(transfer_output_size::ID));
    let is_reported_as_flaw = transfer.width > transfer.source_width;
    if is_reported_as_flaw {
        return;
    }
    if (1..width).contains(&input_width) || (1..height).contains(&input_height) {
        findings.report(mistake(Code::TransferEnlarges), || describe_sizes(registers));
    } else if width < input_width && !is_cropped {
        findings.report(mistake(Code::MissingCropFlag), || describe_sizes(registers) + ", without the crop flag");
    }
}

fn describe_sizes(registers: &ExternalRegisters) -> String {
    let size = |width: Field, height: Field| format!("{}×{}", registers.get(width), registers.get(height));
    let input = size(transfer_input_size::WIDTH, transfer_input_size::HEIGHT);
    let output = size(transfer_output_size::WIDTH, transfer_output_size::HEIGHT);
    format!("this display transfer reads {input} and writes {output}")
}

fn check_copy_flags(copy: &BlockCopy, registers: &ExternalRegisters, findings: &mut Findings) {
    if copy.has_gaps() && !registers.flag(transfer_flags::CROP) {
        let mistake = Code::MissingCropFlag.at_external(transfer_flags::ID);
        findings.report(mistake, || "this texture copy has a gap, without the crop flag".into());
    }
}

pub fn format_name(format: ColorFormat) -> String {
    format!("{format:?}").to_ascii_uppercase()
}
