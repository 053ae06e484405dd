//! The memory that a list needs and did not come with, and how to fetch it from a console.

use std::collections::BTreeSet;
use std::ops::Range;

use magpie_dump::{Dump, Form};
use magpie_emu::{Cause, MemoryContent, MissingMemory, Verdict};
use magpie_pica::map::{FCRAM, VRAM};
use serde_json::{Value, json};

use crate::replay::Replay;

/// Where a program sees FCRAM and VRAM (documented: 3dbrew, Memory layout).
const LINEAR_HEAP: u32 = 0x3000_0000;
const OLD_LINEAR_HEAP: u32 = 0x1400_0000;
const VRAM_VIEW: u32 = 0x1F00_0000;

/// In order, and with those that touch or overlap joined.
pub struct Missing(Vec<Gap>);

struct Gap {
    range: Range<u32>,
    contents: BTreeSet<MemoryContent>,
}

impl Missing {
    /// A bare list comes with no memory at all. A recording lacks only runs of zeros, unless a draw is lost for them.
    pub fn of(verdicts: &[Verdict], replay: &Replay) -> Self {
        let Some(form) = replay.dump().map(Dump::form) else { return Self(Vec::new()) };
        let is_bare = !matches!(form, Form::CiTrace | Form::Native | Form::Script);
        let lacks_memory = |verdict: &&Verdict| {
            is_bare || matches!(verdict.cause(), Some(Cause::NotLoaded | Cause::AlphaTest | Cause::Combiner))
        };
        let mut all: Vec<_> = verdicts.iter().filter(lacks_memory).flat_map(|verdict| &verdict.missing).collect();
        all.sort_by_key(|missing| missing.range.start);
        let mut gaps: Vec<Gap> = Vec::new();
        for MissingMemory { content, range, .. } in all {
            match gaps.last_mut() {
                Some(last) if range.start <= last.range.end => {
                    last.range.end = last.range.end.max(range.end);
                    last.contents.insert(*content);
                }
                _ => gaps.push(Gap { range: range.clone(), contents: [*content].into() }),
            }
        }
        Self(gaps)
    }

    pub fn to_json(&self) -> Value {
        let describe = |gap: &Gap| {
            let (address, size, contents) = (gap.range.start, gap.range.len(), gap.names());
            json!({ "address": address, "size": size, "contents": contents, "load": gap.option(), "gdb": gap.command() })
        };
        self.0.iter().map(describe).collect()
    }

    pub fn text(&self) -> Option<String> {
        let Self(gaps) = self;
        if gaps.is_empty() {
            return None;
        }
        let mut lines = vec!["The draws read memory that nothing loaded:".to_owned()];
        lines.extend(
            gaps.iter().map(|gap| {
                format!("  {:#010x?}  {} bytes of {}", gap.range, gap.range.len(), gap.names().join(" and "))
            }),
        );
        lines.push("Stop the program in GDB where it submits the list, and save that memory:".into());
        lines.extend(gaps.iter().map(|gap| format!("  {}", gap.command())));
        if gaps.iter().any(|gap| FCRAM.contains(&gap.range.start)) {
            let difference = LINEAR_HEAP - OLD_LINEAR_HEAP;
            lines.push(format!(
                "If its linear heap is at {OLD_LINEAR_HEAP:#x}, subtract {difference:#x} from each address in FCRAM."
            ));
        }
        lines.push("Then run Magpie again with:".into());
        lines.push(format!("  {}", gaps.iter().map(Gap::option).collect::<Vec<_>>().join(" ")));
        if gaps.iter().any(|gap| gap.contents.contains(&MemoryContent::Indices)) {
            lines.push("The indices say which vertices are needed, so that run may ask for more.".into());
        }
        Some(lines.join("\n"))
    }
}

impl Gap {
    fn names(&self) -> Vec<&'static str> {
        self.contents.iter().map(|content| content.name()).collect()
    }

    fn file(&self) -> String {
        format!("{:08x}.bin", self.range.start)
    }

    fn option(&self) -> String {
        format!("--load {:#010x}={}", self.range.start, self.file())
    }

    /// GDB takes the addresses that the program sees.
    fn command(&self) -> String {
        let (memory, view) = if VRAM.contains(&self.range.start) { (VRAM, VRAM_VIEW) } else { (FCRAM, LINEAR_HEAP) };
        let [start, end] = [self.range.start, self.range.end].map(|address| address - memory.start + view);
        format!("dump binary memory {} {start:#010x} {end:#010x}", self.file())
    }
}
