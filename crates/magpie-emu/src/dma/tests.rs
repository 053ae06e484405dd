//! The unit against direct readings of its documents, a pixel or a byte at a time.

use magpie_cmdlist::{
    BlockCopy, ColorFormat, Command, ConvertPixels, Downscale, Fill, FillUnit, FillWidth, Lines, PixelFormat, Region,
    RegisterWrite, TextureFormat, TiledImage, Tiling, Transfer, Unpack,
};
use magpie_pica::map::{FCRAM, VRAM, external_address};
use magpie_pica::register::external::{transfer_control, transfer_flags, transfer_input_size};
use magpie_pica::tiling::{block32_index, tiled_index};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::Job;
use crate::base::threads::Threads;
use crate::{Code, Emulator, Options, SimdLevel};

const SOURCE: u32 = VRAM.start;
const TARGET: u32 = VRAM.start + 0x10_0000;
const NOISE_BYTES: usize = 0x1_0000;

/// An emulator with noise at `SOURCE`, and that noise.
fn with_noise(simd: SimdLevel) -> (Emulator, Vec<u8>) {
    let noise: Vec<u8> =
        (0..NOISE_BYTES as u32).map(|index| (index.wrapping_pow(2).wrapping_mul(0x9E37_79B1) >> 24) as u8).collect();
    let mut emulator = Emulator::with_options(&Options::default().simd(simd));
    emulator.execute(&Command::Load { address: SOURCE, bytes: noise.clone().into() }).unwrap();
    (emulator, noise)
}

/// Makes the writes without the checks of a typed command, and returns the findings.
fn write_all(emulator: &mut Emulator, writes: impl IntoIterator<Item = RegisterWrite>) -> Vec<Code> {
    for (address, value) in writes {
        emulator.execute(&Command::WriteRegister { address, value }).unwrap();
    }
    emulator.findings().iter().map(|finding| finding.code).collect()
}

/// Runs `job` on three threads, which divide few sizes evenly.
fn run_shared(job: &Job, simd: SimdLevel) -> Emulator {
    let (mut emulator, _) = with_noise(simd);
    job.run(simd.detect(), Threads::new(3.try_into().unwrap()).crew(true), &mut emulator.memory);
    emulator
}

fn expected_transfer(transfer: &Transfer, source: &[u8]) -> Vec<u8> {
    let index = |linear_in, x: u32, y: u32, width: u32| match transfer.block32 {
        _ if transfer.tiling == linear_in => (y * width + x) as usize,
        true => block32_index(x, y, width),
        false => tiled_index(x, y, width),
    };
    let (across, down) = [(1, 1), (2, 1), (2, 2)][transfer.downscale as usize];
    let (width, height) = (u32::from(transfer.width) / across, u32::from(transfer.height) / down);
    let (from, to) = (transfer.source_format, transfer.target_format);
    let mut target = vec![0; NOISE_BYTES];
    for (x, y) in (0..width * height).map(|pixel| (pixel % width, pixel / width)) {
        let mut sums = [0; 4];
        for (x, y) in (0..across * down).map(|part| (x * across + part % across, y * down + part / across)) {
            let mut pixel = [0];
            let place = index(Tiling::LinearToTiled, x, y, transfer.source_width.into());
            from.decode_row(&source[place * from.bytes_per_pixel()..], &mut pixel);
            sums.iter_mut().zip(pixel[0].to_be_bytes()).for_each(|(sum, byte)| *sum += u32::from(byte));
        }
        let place = index(Tiling::TiledToLinear, x, if transfer.flip { height - 1 - y } else { y }, width);
        let pixel = u32::from_be_bytes(sums.map(|sum| (sum / (across * down)) as u8));
        to.encode_row(&[pixel], &mut target[place * to.bytes_per_pixel()..]);
    }
    target
}

/// The offset of each byte that one side of a block copy uses.
fn offsets(Lines { unit, interval, .. }: Lines, total: i32) -> impl Iterator<Item = usize> {
    (0..)
        .filter(move |offset| interval == 0 || offset % (unit + interval) < unit)
        .take(total as usize)
        .map(|offset| offset as usize)
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(200), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_transfer_moves_each_pixel(
        formats in [select(&ColorFormat::ALL[..]), select(&ColorFormat::ALL[..])],
        tiling in select(&[Tiling::TiledToLinear, Tiling::LinearToTiled, Tiling::TiledToTiled][..]),
        downscale in select(&[Downscale::None, Downscale::X, Downscale::Xy][..]),
        simd in select(&[SimdLevel::Best, SimdLevel::Avx2, SimdLevel::Baseline][..]),
        (extra, cropped) in (0..3u16, 0..2u16),
        flip: bool,
        block32: bool,
    ) {
        let (width, height) = if block32 { (64 + extra / 2 * 64, 64) } else { (64 + extra * 16, 32) };
        let [source_format, target_format] = formats;
        let transfer = Transfer {
            source_format, target_format, tiling, downscale, flip, block32, source_width: width + cropped * 32,
            ..Transfer::new(SOURCE, TARGET, width, height)
        };
        let (mut emulator, noise) = with_noise(simd);
        let findings = write_all(&mut emulator, transfer.register_writes());
        prop_assert_eq!(findings.is_empty(), transfer.validate().is_ok());
        let output = emulator.read_memory(transfer.output().start(), NOISE_BYTES).unwrap();
        prop_assert!(output == expected_transfer(&transfer, &noise));
        let shared = run_shared(&Job::Transfer(transfer), simd);
        prop_assert!(shared.read_memory(transfer.output().start(), NOISE_BYTES).unwrap() == output);
    }

    #[test]
    fn a_block_copy_follows_its_document(sizes in [1..9, 0..5, 1..9, 0..5, 0..60], shift in 0..0x200u32) {
        let [source_unit, source_interval, unit, interval, total] = sizes.map(|size| size * 16);
        let source = Lines { address: SOURCE, unit: source_unit, interval: source_interval };
        let target = Lines { address: SOURCE + shift * 16, unit, interval };
        let (mut emulator, noise) = with_noise(SimdLevel::Best);
        let mut expected = noise.clone();
        for (from, to) in offsets(source, total).zip(offsets(target, total)) {
            expected[shift as usize * 16 + to] = noise[from];
        }
        emulator.execute(&Command::BlockCopy(BlockCopy { source, target, total })).unwrap();
        prop_assert!(emulator.read_memory(SOURCE, NOISE_BYTES).unwrap() == expected);
    }

    #[test]
    fn any_registers_leave_the_emulator_standing(
        sizes in [0..80u16, 0..80, 0..80],
        flags: u32,
        lines in [0..4, 0..0x1_0000, 0..4, 0..0x1_0000, 0..0x40],
        target in select(&[SOURCE, TARGET, VRAM.end - 64, FCRAM.end - 0x1000, 0, 0xFFFF_FFF0][..]),
    ) {
        let lines = lines.map(|size| size * 16);
        let side = |address, first: usize| Lines { address, unit: lines[first], interval: lines[first + 1] };
        let copy = BlockCopy { source: side(SOURCE, 0), target: side(target, 2), total: lines[4] };
        let transfer = Transfer { source_width: sizes[2], ..Transfer::new(SOURCE, target, sizes[0], sizes[1]) };
        let start = [(external_address(transfer_flags::ID), flags), (external_address(transfer_control::ID), 1)];
        let mut emulator = Emulator::new();
        let findings = write_all(&mut emulator, copy.register_writes().chain(transfer.register_writes()).chain(start));
        prop_assert!(target != 0 || !findings.is_empty());
    }
}

#[test]
fn a_fill_repeats_its_value_without_padding() {
    for (width, unit) in [
        (FillWidth::Bits16, FillUnit::First),
        (FillWidth::Bits24, FillUnit::Second),
        (FillWidth::Bits32, FillUnit::First),
    ] {
        let fill = Fill { address: TARGET, size: 40_000, value: 0x0403_0201, width, unit };
        let mut alone = Emulator::new();
        alone.execute(&Command::Fill(fill)).unwrap();
        for emulator in [alone, run_shared(&Job::Fill(fill), SimdLevel::Best)] {
            let expected = (1..=width.bytes() as u8).cycle().take(40_000).chain([0]);
            assert!(emulator.read_memory(TARGET, 40_001).unwrap().iter().copied().eq(expected));
        }
    }
}

#[test]
fn a_fill_writes_only_vram() {
    for (address, written) in [(FCRAM.start, 0), (VRAM.end - 16, 0xFF)] {
        let mut emulator = Emulator::new();
        let fill = Fill { address, size: 64, value: u32::MAX, ..Fill::default() };
        assert_eq!(write_all(&mut emulator, fill.register_writes()), [Code::FillOutsideVram]);
        assert_eq!(emulator.read_memory(address, 16), Some(&[written; 16][..]));
    }
}

#[test]
fn the_input_s_width_counts_only_with_the_crop_bit() {
    let transfer = Transfer::new(SOURCE, TARGET, 64, 16);
    let is_input_size = |write: &RegisterWrite| write.0 == external_address(transfer_input_size::ID);
    let writes =
        transfer.register_writes().map(|write| if is_input_size(&write) { (write.0, 0x10_0080) } else { write });
    let (mut emulator, noise) = with_noise(SimdLevel::Best);
    write_all(&mut emulator, writes);
    assert!(emulator.read_memory(TARGET, NOISE_BYTES).unwrap() == expected_transfer(&transfer, &noise));
}

#[test]
fn absurd_work_becomes_a_finding() {
    let transfer = Transfer::new(FCRAM.start, FCRAM.start, 0xFFF0, u16::MAX);
    assert_eq!(write_all(&mut Emulator::new(), transfer.register_writes()), [Code::AddressOutsideMemory; 2]);
    let copy = BlockCopy { source: Lines::contiguous(SOURCE), target: Lines::contiguous(TARGET), total: -1 };
    assert_eq!(write_all(&mut Emulator::new(), copy.register_writes()), [Code::AddressOutsideMemory; 2]);
    assert_eq!(write_all(&mut Emulator::new(), BlockCopy { total: 8, ..copy }.register_writes()), [Code::CopyTooSmall]);
}

#[test]
fn a_cut_is_pasted_where_it_is_asked() {
    let source = TiledImage { address: SOURCE, width: 64, height: 64, format: TextureFormat::L8 };
    let target = TiledImage { address: TARGET, width: 48, ..source };
    let copy = BlockCopy::cut(source, Region { x: 16, y: 8, width: 24, height: 16 }).paste(target, 8, 32).unwrap();
    let (mut emulator, noise) = with_noise(SimdLevel::Best);
    emulator.execute(&Command::BlockCopy(copy)).unwrap();
    let pasted = emulator.read_memory(TARGET, 48 * 64).unwrap();
    for (x, y) in (0..48 * 64).map(|index| (index % 48, index / 48)) {
        let is_inside = (8..32).contains(&x) && (32..48).contains(&y);
        assert_eq!(pasted[tiled_index(x, y, 48)], if is_inside { noise[tiled_index(x + 8, y - 24, 64)] } else { 0 });
    }
}

#[test]
fn a_conversion_may_overwrite_its_source() {
    let (mut emulator, noise) = with_noise(SimdLevel::Best);
    let (source_format, target_format) = (PixelFormat::L8, PixelFormat::L16);
    let convert = ConvertPixels { source: SOURCE, source_format, target: SOURCE, target_format, width: 2, height: 2 };
    emulator.execute(&Command::PixelStore(Unpack::SkipPixels(1).into())).unwrap();
    emulator.execute(&Command::ConvertPixels(convert)).unwrap();
    assert_eq!(emulator.read_memory(SOURCE, 8).unwrap(), [1, 1, 2, 2, 5, 5, 6, 6].map(|index| noise[index]));
}
