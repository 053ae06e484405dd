//! Findings, one at a time.

use std::collections::VecDeque;
use std::ffi::{CString, c_char};

use magpie_emu::{Finding, Severity};

use super::{magpie_emulator, with_emulator};
use crate::pointers::{self, Growing};
use crate::status::*;

/// Worth knowing, and harmless.
pub const MAGPIE_SEVERITY_NOTE: u32 = 0;
/// Likely to spoil a picture.
pub const MAGPIE_SEVERITY_WARNING: u32 = 1;
/// A hang, a result that is certainly wrong, or work that Magpie has left out.
pub const MAGPIE_SEVERITY_ERROR: u32 = 2;

/// A mistake in a program's commands, with where it first happened. A place that it does not have is -1.
#[repr(C)]
pub struct magpie_finding {
    /// This struct's sizeof.
    pub size: u32,
    /// A MAGPIE_SEVERITY_*.
    pub severity: u32,
    /// 1 if a console would hang, and otherwise 0.
    pub hangs: u64,
    /// How often it happened.
    pub count: u64,
    /// The frame, from 0.
    pub frame: u64,
    /// The command given to the emulator, from 0.
    pub command: u64,
    /// The address of the list that was running.
    pub list: i64,
    /// The word of that list.
    pub word: i64,
    /// The draw, from 0 over all frames.
    pub draw: i64,
    /// The kind of mistake, by a name that never changes, such as "missing-finalize".
    pub code: *const c_char,
    /// The register or instruction involved, or "".
    pub subject: *const c_char,
    /// What was wrong.
    pub message: *const c_char,
    /// What a console would do.
    pub effect: *const c_char,
    /// How to put it right.
    pub remedy: *const c_char,
    /// The severity, the code, the message and the place, as one line to print.
    pub line: *const c_char,
}

// SAFETY: it is `repr(C)`, begins with its size, and has only numbers and raw pointers.
unsafe impl Growing for magpie_finding {}

#[derive(Default)]
pub(super) struct Untaken {
    findings: VecDeque<Finding>,
    /// The strings of the last finding that was taken.
    texts: [CString; 6],
}

impl Untaken {
    fn describe(&mut self, finding: &Finding) -> magpie_finding {
        let Finding { code: kind, place, count, .. } = *finding;
        let subject = finding.subject.map(|subject| subject.to_string()).unwrap_or_default();
        self.texts =
            [kind.name(), &subject, &finding.message, kind.effect(), kind.remedy(), &finding.to_string()].map(c_string);
        let [code, subject, message, effect, remedy, line] = self.texts.each_ref().map(|text| text.as_ptr());
        magpie_finding {
            size: 0,
            severity: match kind.severity() {
                Severity::Note => MAGPIE_SEVERITY_NOTE,
                Severity::Warning => MAGPIE_SEVERITY_WARNING,
                _ => MAGPIE_SEVERITY_ERROR,
            },
            hangs: kind.hangs().into(),
            count,
            frame: place.frame,
            command: place.command,
            list: place.list.map_or(-1, i64::from),
            word: place.word.map_or(-1, i64::from),
            draw: place.draw.map_or(-1, u64::cast_signed),
            code,
            subject,
            message,
            effect,
            remedy,
            line,
        }
    }
}

/// Takes the earliest finding, or gives MAGPIE_NONE. Its strings last until the next is taken or the emulator is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn magpie_take_finding(
    emulator: Option<&mut magpie_emulator>,
    finding: *mut magpie_finding,
) -> magpie_status {
    with_emulator(emulator, |emulator| {
        let take = || {
            if emulator.findings.findings.is_empty() {
                emulator.findings.findings = emulator.call(|emulator| emulator.take_findings()).into();
            }
            let untaken = &mut emulator.findings;
            let next = untaken.findings.pop_front().ok_or_else(|| Failure::new(MAGPIE_NONE, "there is no finding"))?;
            Ok(untaken.describe(&next))
        };
        // SAFETY: the header's contract.
        unsafe { pointers::fill(finding, "finding", take) }
    })
}
