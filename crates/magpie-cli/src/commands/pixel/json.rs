//! A pixel's history, for programs.

use magpie_emu::{Fragment, FragmentTest, Miss, PixelHistory, PixelOrigin, Screen, StoredPixel};
use serde_json::{Value, json};

use super::Shown;
use crate::verdicts;

pub fn shown(Shown { frame, screen, position: [x, y], color, history: pixel, lost, .. }: &Shown) -> Value {
    let lost: Value = lost.iter().map(verdicts::to_json).collect();
    json!({
        "frame": frame,
        "screen": screen.map(Screen::name),
        "x": x,
        "y": y,
        "color": color,
        "history": history(pixel),
        "lost_draws": lost,
    })
}

fn history(pixel: &PixelHistory) -> Value {
    json!({
        "address": pixel.address,
        "origin": pixel.origin.as_ref().map(origin),
        "earlier_fragments": pixel.earlier_fragments,
        "fragments": pixel.fragments.iter().map(fragment).collect::<Value>(),
        "misses": pixel.misses.iter().map(miss).collect::<Value>(),
    })
}

fn miss(miss: &Miss) -> Value {
    json!({ "draw": miss.draw, "triangle": miss.triangle, "cause": miss.cause.name() })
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
