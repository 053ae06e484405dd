//! Cases that give the colours of some pixels of the top screen.

use std::fs::File;
use std::io::BufReader;

use serde::Deserialize;

use crate::{Case, judge, run};

/// The reports say which colour shows, and not how the chip rounds it.
const TOLERANCE: u8 = 2;

#[derive(Deserialize)]
struct Pixels {
    probes: Vec<Probe>,
}

#[derive(Deserialize)]
struct Probe {
    x: usize,
    y: usize,
    rgb: [u8; 3],
    note: String,
}

fn faults(case: &Case<Pixels>) -> Vec<String> {
    let folder = run(&case.dump(), &["--out", "frames"]);
    let file = File::open(folder.path().join("frames/top_0000.png")).unwrap();
    let mut reader = png::Decoder::new(BufReader::new(file)).read_info().unwrap();
    let mut samples = vec![0; reader.output_buffer_size().unwrap()];
    let picture = reader.next_frame(&mut samples).unwrap();
    assert_eq!(picture.color_type, png::ColorType::Rgb);
    let (pixels, _) = samples.as_chunks::<3>();

    let fault = |probe: &Probe| {
        let seen = pixels[probe.y * picture.width as usize + probe.x];
        let differs = seen.iter().zip(probe.rgb).any(|(seen, expected)| seen.abs_diff(expected) > TOLERANCE);
        differs.then(|| format!("{}: the pixel is {seen:?}, not {:?}", probe.note, probe.rgb))
    };
    case.expected.probes.iter().filter_map(fault).collect()
}

#[test]
fn confirmed_quirks_show() {
    judge("quirks", faults);
}

#[test]
fn reported_quirks_show() {
    judge("reported_quirks", faults);
}
