//! A pixel's history, for programs.

use magpie_emu::{Fragment, FragmentTest, PixelHistory, PixelOrigin, StoredPixel};
use serde_json::{Value, json};

use super::Shown;

pub fn shown(Shown { frame, screen, position: [x, y], color, history: pixel }: &Shown) -> Value {
    json!({ "frame": frame, "screen": screen.name(), "x": x, "y": y, "color": color, "history": history(pixel) })
}

fn history(pixel: &PixelHistory) -> Value {
    json!({
        "address": pixel.address,
        "origin": pixel.origin.as_ref().map(origin),
        "earlier_fragments": pixel.earlier_fragments,
        "fragments": pixel.fragments.iter().map(fragment).collect::<Value>(),
    })
}

fn origin(origin: &PixelOrigin) -> Value {
    json!({
        "writer": origin.writer.name(),
        "frame": origin.place.frame,
        "sources": origin.sources.iter().map(history).collect::<Value>(),
    })
}

fn fragment(fragment: &Fragment) -> Value {
    json!({
        "draw": fragment.draw,
        "frame": fragment.place.frame,
        "list": fragment.place.list,
        "word": fragment.place.word,
        "triangle": fragment.triangle,
        "depth": fragment.depth,
        "vertex_color": fragment.vertex_color,
        "texels": fragment.texels,
        "lighting": fragment.lighting.map(|[diffuse, specular]| json!({ "diffuse": diffuse, "specular": specular })),
        "stages": fragment.stages,
        "fog": fragment.fog,
        "rejected_by": fragment.rejected_by.map(FragmentTest::name),
        "before": stored(fragment.before),
        "after": stored(fragment.after),
    })
}

fn stored(pixel: StoredPixel) -> Value {
    json!({ "color": pixel.color, "depth": pixel.depth, "stencil": pixel.stencil })
}
