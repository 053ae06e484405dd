//! What an observer is shown. Its methods are in `api/inspect`.

use crate::base::finding::Finding;
use crate::base::memory::Memory;
use crate::base::simd::Level;
use crate::processor::Processor;
use crate::render::draw::Draw;
use crate::render::pass::Pass;
use crate::render::target::Target;

/// Is shown each draw, before and after that is rendered.
pub type Observer<'a> = &'a mut dyn FnMut(&DrawView<'_>);

/// A draw that has just been rendered or is [about to be](Self::is_rendered), with the state that it sees.
pub struct DrawView<'a> {
    pub(crate) number: u64,
    pub(crate) is_rendered: bool,
    pub(crate) draw: &'a Draw,
    pub(crate) target: Target,
    pub(crate) level: Level,
    pub(crate) memory: &'a Memory,
    pub(crate) processor: &'a Processor,
    pub(crate) pass: &'a Pass,
    pub(crate) findings: &'a [Finding],
}
