//! A pixel's history, for people: in the order that it happened.

use magpie_emu::{Fragment, PixelHistory, Place};

use super::Shown;
use crate::output::counted;

pub fn shown(Shown { frame, screen, position: [x, y], color, history }: &Shown) -> String {
    let mut lines = vec![format!("Pixel {x}, {y} of the {} screen is {} in frame {frame}.", screen.name(), hex(color))];
    tell_history(history, &mut lines);
    lines.join("\n")
}

fn tell_history(pixel: &PixelHistory, lines: &mut Vec<String>) {
    let sources = pixel.origin.as_ref().map_or(&[][..], |origin| &origin.sources);
    sources.iter().for_each(|source| tell_history(source, lines));
    let addresses: Vec<_> = sources.iter().map(|source| format!("{:#010x}", source.address)).collect();
    let from = match &addresses[..] {
        [] => String::new(),
        [only] => format!(" from {only}"),
        several => format!(", as the mean of {}", several.join(", ")),
    };
    let origin = pixel.origin.as_ref().map_or("never cleared".into(), |origin| {
        format!("written by a {} in frame {}{from}", origin.writer.name(), origin.place.frame)
    });
    lines.push(format!("\n{:#010x}: {origin}", pixel.address));
    if pixel.earlier_fragments > 0 {
        lines.push(format!("  {} left out", counted(pixel.earlier_fragments, "earlier fragment")));
    }
    if pixel.fragments.is_empty() && sources.is_empty() {
        lines.push("  no triangle covers it, or each that would is culled, clipped or outside the viewport".into());
    }
    pixel.fragments.iter().for_each(|fragment| tell_fragment(fragment, lines));
}

fn tell_fragment(fragment: &Fragment, lines: &mut Vec<String>) {
    let Fragment { draw, triangle, before, after, .. } = fragment;
    let verdict = fragment.rejected_by.map_or("passed".into(), |test| format!("rejected by the {} test", test.name()));
    lines.push(format!("\n  draw {draw}, triangle {triangle}: {verdict}"));
    let mut row = |name: &str, value: String| lines.push(format!("    {name:<16}{value}"));
    let mut place: Place = fragment.place;
    place.draw = None;
    row("place", place.to_string());
    row("depth", format!("{:#08x}", fragment.depth));
    row("vertex colour", hex(&fragment.vertex_color));
    for (unit, texel) in fragment.texels.iter().enumerate() {
        texel.iter().for_each(|texel| row(&format!("texture {unit}"), hex(texel)));
    }
    if let Some([diffuse, specular]) = &fragment.lighting {
        row("lighting", format!("{} diffuse, {} specular", hex(diffuse), hex(specular)));
    }
    row("stages 0 to 5", fragment.stages.map(|color| hex(&color)).join(" "));
    fragment.fog.iter().for_each(|color| row("fog", hex(color)));
    row("colour buffer", change([before, after].map(|pixel| hex(&pixel.color))));
    if let Some(depths) = before.depth.zip(after.depth) {
        row("depth buffer", change(<[_; 2]>::from(depths).map(|depth| format!("{depth:#08x}"))));
    }
    if let Some(stencils) = before.stencil.zip(after.stencil) {
        row("stencil buffer", change(<[_; 2]>::from(stencils).map(|stencil| stencil.to_string())));
    }
}

fn change([before, after]: [String; 2]) -> String {
    if before == after { format!("{before}, unchanged") } else { format!("{before} -> {after}") }
}

fn hex(channels: &[u8]) -> String {
    channels.iter().fold("#".into(), |text, channel| format!("{text}{channel:02x}"))
}
