//! The findings of one emulator, with repeats folded.

use rustc_hash::FxHashMap;

use super::{Code, Finding, Place, Subject};

/// What makes two reports the same mistake.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Mistake {
    code: Code,
    subject: Option<Subject>,
    detail: u32,
}

impl From<Code> for Mistake {
    fn from(code: Code) -> Self {
        code.about(None)
    }
}

impl Code {
    pub(crate) fn about(self, subject: Option<Subject>) -> Mistake {
        Mistake { code: self, subject, detail: 0 }
    }

    pub(crate) fn at(self, register: u16) -> Mistake {
        self.about(Some(Subject::Register(register)))
    }

    pub(crate) fn at_external(self, register: u16) -> Mistake {
        self.about(Some(Subject::ExternalRegister(register)))
    }
}

impl Mistake {
    /// Keeps it apart from those with another `detail`, such as an address or a register's value.
    pub fn with(self, detail: u32) -> Self {
        Self { detail, ..self }
    }
}

#[derive(Default)]
pub struct Findings {
    pub list: Vec<Finding>,
    /// Where the emulator is now.
    pub place: Place,
    /// How many reports there have been, repeats included.
    pub reports: u64,
    /// The first mistake that hangs a console, since this was last taken.
    pub hang: Option<Code>,
    /// The first limit at which work has been left out, since this was last taken.
    pub dropped_work: Option<Code>,
    /// The first error of each code that has been given away.
    taken_errors: Vec<Finding>,
    indices: FxHashMap<Mistake, usize>,
    /// For each code, how many findings it has, and the index of the last.
    tallies: FxHashMap<Code, (usize, usize)>,
}

impl Findings {
    pub fn report(&mut self, mistake: impl Into<Mistake>, message: impl FnOnce() -> String) {
        self.report_at(self.place, mistake, message);
    }

    /// A repeat makes no message.
    #[cold]
    pub fn report_at(&mut self, place: Place, mistake: impl Into<Mistake>, message: impl FnOnce() -> String) {
        let mistake = mistake.into();
        if !self.fold(mistake) {
            self.list.push(Finding {
                code: mistake.code,
                place,
                subject: mistake.subject,
                message: message(),
                count: 1,
            });
        }
    }

    /// The errors so far, those that have been given away included.
    pub fn errors(&self) -> Vec<Finding> {
        self.taken_errors.iter().chain(self.list.iter().filter(|finding| is_error(finding))).cloned().collect()
    }

    /// Gives the findings away, so that a mistake that happens again is found again.
    pub fn take(&mut self) -> Vec<Finding> {
        for error in self.list.iter().filter(|finding| is_error(finding)) {
            if self.taken_errors.iter().all(|earlier| earlier.code != error.code) {
                self.taken_errors.push(error.clone());
            }
        }
        self.indices.clear();
        self.tallies.clear();
        std::mem::take(&mut self.list)
    }

    /// Counts a repeat or, if it is none, makes way for a new finding and returns false.
    fn fold(&mut self, mistake: Mistake) -> bool {
        self.reports += 1;
        self.hang = self.hang.or(mistake.code.hangs().then_some(mistake.code));
        self.dropped_work = self.dropped_work.or(mistake.code.drops_work().then_some(mistake.code));
        let (count, last) = self.tallies.entry(mistake.code).or_default();
        if let Some(index) = self.indices.get(&mistake).copied().or((*count == Finding::MAX_PER_CODE).then_some(*last))
        {
            self.list[index].count += 1;
            return true;
        }
        (*count, *last) = (*count + 1, self.list.len());
        self.indices.insert(mistake, self.list.len());
        false
    }
}

fn is_error(finding: &Finding) -> bool {
    finding.code.severity() == super::Severity::Error
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_fold_and_other_mistakes_stay_apart_up_to_a_limit() {
        let mut findings = Findings::default();
        for detail in [0, 0].into_iter().chain(0..100) {
            findings.report(Code::TextureSize.at(1).with(detail), String::new);
        }
        findings.report(Code::EmptyDraw, String::new);
        let counts: Vec<_> = findings.list.iter().map(|finding| finding.count).collect();
        assert_eq!(counts, [&[3][..], &[1; 30], &[69], &[1]].concat());
    }
}
