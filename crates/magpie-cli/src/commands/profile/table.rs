//! A profile, for a terminal.

use std::collections::BTreeSet;

use anyhow::Result;

use super::summary::{Frame, Slowest, Summary};
use crate::output::{counted, print};

pub fn print_summary(summary: &Summary) -> Result<()> {
    print("Frame  Drawing ms  Lists ms  Budget   Draws  Most goes to")?;
    summary.frames.iter().try_for_each(|frame| print(row(frame, summary.budget_us)))?;
    let (late, all) = (summary.late_frames(), counted(summary.frames.len() as u64, "frame"));
    print(format_args!("\nOver the budget of {:.2} ms: {late} of {all}.", summary.budget_us / 1e3))?;
    summary.slowest.iter().try_for_each(print_slowest)?;
    let estimates: BTreeSet<_> = summary.frames.iter().flat_map(|frame| frame.estimates.iter().copied()).collect();
    if !estimates.is_empty() {
        let names = Vec::from_iter(estimates).join(", ");
        print(format_args!("\n~ is an estimate: no console measurement covers {names}."))?;
    }
    Ok(())
}

fn row(frame: &Frame, budget_us: f64) -> String {
    let (Some(drawing), Some(lists)) = (frame.drawing_us, frame.p3d_us) else {
        let state = if frame.hangs.is_some() { "hangs" } else { "is incomplete" };
        let code = frame.hangs.or(frame.incomplete).unwrap_or_default();
        return format!("{:5}  {state}: {code} (magpie check says where)", frame.frame);
    };
    let share = drawing * 100.0 / budget_us;
    let [drawing, lists] = [drawing, lists].map(|time| milliseconds(time, &frame.estimates));
    let (limit, over) = (frame.limit.unwrap_or("-"), if frame.over_budget { "  OVER" } else { "" });
    format!("{:5}  {drawing:>10}  {lists:>8}  {share:5.0}%  {:6}  {limit}{over}", frame.frame, frame.draws)
}

fn print_slowest(slowest: &Slowest) -> Result<()> {
    if slowest.parts_us.is_empty() {
        return Ok(());
    }
    let share = |time: f64| time * 100.0 / slowest.drawing_us;
    let mut parts = Vec::from_iter(slowest.parts_us.iter().filter(|&(_, &time)| share(time) >= 1.0));
    parts.sort_by(|a, b| b.1.total_cmp(a.1));
    let parts: Vec<_> = parts.into_iter().map(|(name, &time)| format!("{name} {:.0}%", share(time))).collect();
    let time = milliseconds(slowest.drawing_us, &slowest.estimates);
    print(format_args!("The slowest is frame {}, at {time} ms: {}.", slowest.frame, parts.join(", ")))?;
    if !slowest.draws.is_empty() {
        print("\n   Draw        ms  Frame  Limit     Hint")?;
    }
    slowest.draws.iter().try_for_each(|draw| {
        let time = milliseconds(draw.us, &draw.estimates);
        print(format_args!("{:7}  {time:>8}  {:4.0}%  {:8}  {}", draw.draw, share(draw.us), draw.limit, draw.hint))
    })
}

fn milliseconds(microseconds: f64, estimates: &[&str]) -> String {
    format!("{}{:.3}", if estimates.is_empty() { "" } else { "~" }, microseconds / 1e3)
}
