//! How far each draw gets, and why it does not show. That is known only after later frames, so it has its own blob.

use magpie_emu::{Loss, Subject, Verdict};
use serde_json::{Value, json};

use super::frame::Summary;
use crate::blobs::Blobs;

/// `verdicts` are those of the frames' draws, in order, and perhaps of later ones.
pub fn store(verdicts: &[Verdict], frames: &mut [Summary], blobs: &mut Blobs) {
    for frame in frames {
        let first = verdicts.partition_point(|verdict| verdict.draw < frame.first_draw);
        let own = verdicts[first..].iter().take(frame.draws);
        frame.lost = own.clone().filter(|verdict| verdict.loss.is_some()).count();
        frame.blobs.verdicts = blobs.add_json(&own.map(describe).collect::<Value>());
    }
}

fn describe(Verdict { counts, loss, .. }: &Verdict) -> Value {
    json!({
        "counts": {
            "vertices": counts.vertices,
            "triangles": counts.triangles,
            "dropped": counts.dropped.iter().map(|(cause, count)| json!([cause.name(), count])).collect::<Value>(),
            "fragments": counts.fragments,
            "rejected": counts.rejected.iter().map(|(test, count)| json!([test.name(), count])).collect::<Value>(),
            "written": counts.written,
            "visible": counts.visible,
        },
        "loss": loss.as_ref().map(|Loss { cause, message, remedy, registers, .. }| {
            let names: Value = registers.iter().map(|register| Subject::Register(register.id).to_string()).collect();
            json!({ "cause": cause.name(), "message": message, "remedy": remedy, "registers": names })
        }),
    })
}
