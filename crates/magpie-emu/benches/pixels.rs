//! The DMA unit, the screens and pixel conversion. Compare the figures of one run with each other.
#![allow(missing_docs, reason = "criterion's macros declare functions")]

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use magpie_cmdlist::{Command, Downscale, Fill, Transfer};
use magpie_emu::{Emulator, Screen};
use magpie_pica::map::{FCRAM, VRAM, external_address};
use magpie_pica::register::external::{screen_format, screen_left_a, screen_stride};
use magpie_pixel::{ColorFormat, Conversion, PixelFormat, PixelStore, TextureFormat, decode_texture};

const WIDTH: u32 = 400;
const HEIGHT: u32 = 240;

fn noise(length: usize) -> Vec<u8> {
    (0..length as u32).map(|index| (index.wrapping_pow(2).wrapping_mul(0x9E37_79B1) >> 24) as u8).collect()
}

/// A screen's worth of pixels and ten times that, beside a `memcpy` of the same bytes.
fn conversions(criterion: &mut Criterion) {
    let from = PixelFormat::BYTE_RGBA;
    let (tiled, etc1) = (TextureFormat::Rgba8.into(), TextureFormat::Etc1.into());
    for scale in [1, 10] {
        let source = noise((WIDTH * HEIGHT * scale * 4) as usize);
        let mut target = vec![0; source.len() * 2];
        criterion.bench_function(&format!("memcpy/{scale}x"), |bencher| {
            bencher.iter(|| black_box(&mut target)[..source.len()].copy_from_slice(&source));
        });
        for to in [from, PixelFormat::BYTE_BGR, PixelFormat::R5G6B5, PixelFormat::FLOAT16_RGBA, tiled, etc1] {
            let conversion = Conversion::new(&PixelStore::default(), from, to, WIDTH, HEIGHT * scale).unwrap();
            criterion.bench_function(&format!("convert/{to}/{scale}x"), |bencher| {
                bencher.iter(|| conversion.run(&source, black_box(&mut target)).unwrap());
            });
        }
    }
}

fn textures(criterion: &mut Criterion) {
    let (tiled, mut pixels) = (noise(256 * 256 * 4), vec![0; 258 * 258]);
    for format in TextureFormat::ALL {
        criterion.bench_function(&format!("decode/{format:?}"), |bencher| {
            bencher.iter(|| decode_texture(format, &tiled, 256, 256, black_box(&mut pixels), 258));
        });
    }
}

/// What every frame does.
fn frame(criterion: &mut Criterion) {
    let mut emulator = Emulator::new();
    emulator.execute(&Command::Load { address: VRAM.start, bytes: noise(480 * 800 * 4).into() }).unwrap();
    let transfer = |width, height| Transfer::new(VRAM.start, FCRAM.start, width, height);
    let commands = [
        ("transfer", Command::Transfer(transfer(240, 400))),
        ("downscale", Command::Transfer(Transfer { downscale: Downscale::Xy, ..transfer(480, 800) })),
        ("fill", Command::Fill(Fill { address: VRAM.start, size: WIDTH * HEIGHT * 4, value: 1, ..Fill::default() })),
    ];
    for (name, command) in commands {
        criterion.bench_function(&format!("frame/{name}"), |bencher| {
            bencher.iter(|| emulator.run([&command, &Command::EndFrame]).map(drop))
        });
    }
    let format = screen_format::FORMAT.encode(ColorFormat::Rgb8.transfer_code()) | screen_format::DOUBLE_LINES.mask();
    for (id, value) in [(screen_left_a::ID, FCRAM.start), (screen_stride::ID, HEIGHT * 3), (screen_format::ID, format)]
    {
        emulator.execute(&Command::WriteRegister { address: external_address(id), value }).unwrap();
    }
    criterion.bench_function("frame/screen", |bencher| bencher.iter(|| emulator.screen(Screen::Top).unwrap()));
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500));
    targets = conversions, textures, frame
}
criterion_main!(benches);
