//! Cases that give the time that a console's GPU took.

use serde::Deserialize;

use crate::{Case, json, judge};

const LARGEST_MEDIAN_ERROR: f64 = 0.08;

#[derive(Deserialize)]
struct Measurement {
    microseconds: f64,
    measures: Span,
    confidence: Confidence,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Span {
    /// The command lists alone.
    P3d,
    /// What `C3D_GetDrawingTime` shows: fills, lists, transfers and the system's overhead.
    Drawing,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Confidence {
    Good,
    Provisional,
}

#[derive(Deserialize)]
struct Profile {
    frames: Vec<Frame>,
}

#[derive(Deserialize)]
struct Frame {
    p3d_us: f64,
    drawing_us: f64,
}

#[test]
fn the_model_gives_the_published_times() {
    let mut errors = Vec::new();
    judge("timing", |case: &Case<Measurement>| {
        let Measurement { microseconds, measures, confidence } = &case.expected;
        let frame = &json::<Profile>("profile", &case.dump()).frames[0];
        let modelled = match measures {
            Span::P3d => frame.p3d_us,
            Span::Drawing => frame.drawing_us,
        };
        let largest_error = match confidence {
            Confidence::Good => 0.15,
            Confidence::Provisional => 0.40,
        };
        let error = (modelled / microseconds - 1.0).abs();
        errors.push(error);
        Vec::from_iter((error > largest_error).then(|| format!("{modelled:.0} µs, against {microseconds} µs")))
    });
    errors.sort_by(f64::total_cmp);
    let median = errors[errors.len() / 2];
    assert!(median <= LARGEST_MEDIAN_ERROR, "the median error is {:.1}%", 100.0 * median);
}
