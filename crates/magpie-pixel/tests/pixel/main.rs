//! Conversions and textures, through the public interface.

mod formats;
mod layouts;
mod textures;

use magpie_pixel::{Conversion, Pack, PixelFormat, PixelStore, Unpack};
use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config { cases: 300, rng_seed: RngSeed::Fixed(200), failure_persistence: None, ..Config::default() }
}

/// Bytes that look random, and are the same for the same seed.
fn noise(seed: u32, length: usize) -> Vec<u8> {
    let states =
        std::iter::successors(Some(seed), |state| Some(state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223)));
    states.skip(1).take(length).map(|state| (state >> 24) as u8).collect()
}

fn format(name: &str) -> PixelFormat {
    name.parse().unwrap()
}

/// Converts an image whose rows have no padding.
fn convert(source: &[u8], from: PixelFormat, to: PixelFormat, width: u32, height: u32) -> Vec<u8> {
    let mut store = PixelStore::default();
    store.set(Pack::Alignment(1)).unwrap();
    store.set(Unpack::Alignment(1)).unwrap();
    let conversion = Conversion::new(&store, from, to, width, height).unwrap();
    let mut target = vec![0; conversion.target_size()];
    conversion.run(source, &mut target).unwrap();
    target
}
