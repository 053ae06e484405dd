//! A pixel's history, for people: in the order that it happened.

use magpie_emu::{Cause, Fragment, Miss, PixelHistory, Place};

use super::Shown;
use crate::output::counted;
use crate::verdicts;

pub fn shown(Shown { name, frame, screen, position: [x, y], color, history, lost }: &Shown) -> String {
    let picture = screen.map_or("last draw's target".into(), |screen| format!("{} screen", screen.name()));
    let mut lines = vec![format!("Pixel {x}, {y} of the {picture} is {} in frame {frame}.", hex(color))];
    tell_history(history, &mut lines);
    lines.extend(verdicts::describe_by_cause(lost.iter(), |_| name.clone()).iter().map(|text| format!("\n{text}")));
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
    if pixel.fragments.is_empty() && pixel.misses.is_empty() && sources.is_empty() {
        lines.push("  no triangle lies over it".into());
    }
    let mut misses = pixel.misses.iter().peekable();
    for fragment in &pixel.fragments {
        while let Some(miss) = misses.next_if(|miss| (miss.draw, miss.triangle) < (fragment.draw, fragment.triangle)) {
            lines.push(miss_text(miss));
        }
        tell_fragment(fragment, lines);
    }
    lines.extend(misses.map(miss_text));
}

fn miss_text(Miss { draw, triangle, cause, .. }: &Miss) -> String {
    let fate = if *cause == Cause::Viewport { "outside the viewport" } else { cause.name() };
    format!("\n  draw {draw}, triangle {triangle}: {fate}, so it makes no fragment here")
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
