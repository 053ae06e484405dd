//! What a shaded fragment does to the render buffers: the alpha, stencil and depth tests, and then blending.

mod blend;
mod comparison;
mod depth_stencil;
mod logic;
mod merge;
mod narrowing;
mod special;

use magpie_pica::register::choices::{Comparison, FragmentMode, LogicOperation};
use magpie_pica::register::{color_operation, colorbuffer_write, depth_color_mask, fragop_alpha_test, logic_op};

use self::blend::{Blend, CommonBlend};
use self::comparison::Comparator;
pub use self::depth_stencil::{DepthStencil, Schedule};
use self::logic::TruthTable;
pub use self::merge::Shaded;
use self::narrowing::Narrowing;
pub use self::special::greatest_gas_density;
use self::special::{GasDensity, ShadowMap};
use crate::base::registers::Registers;
use crate::base::simd::*;
use crate::render::color;
use crate::render::target::Target;

/// How a fragment's colour meets the one in the buffer.
#[derive(Clone, Debug)]
enum Operation {
    Common(CommonBlend),
    Blend(Blend),
    Logic(TruthTable),
    Shadow(ShadowMap),
    Gas(GasDensity),
}

impl Operation {
    /// The reserved mode draws colours (assumed).
    fn new(registers: &Registers, target: &Target) -> Self {
        match registers.choice(color_operation::MODE).unwrap_or(FragmentMode::Color) {
            FragmentMode::Gas => Self::Gas(GasDensity::new(registers, target)),
            FragmentMode::Shadow => Self::Shadow(ShadowMap::new(registers)),
            FragmentMode::Color if registers.flag(color_operation::BLEND) => {
                let blend = Blend::new(registers);
                blend.as_common().map_or(Self::Blend(blend), Self::Common)
            }
            FragmentMode::Color => match registers.chosen(logic_op::OPERATION) {
                LogicOperation::Copy => Self::Common(CommonBlend::Replace),
                operation => Self::Logic(TruthTable::new(operation)),
            },
        }
    }

    /// Whether the buffer holds something other than colours. The tests and the write mask do not apply then.
    fn is_special(&self) -> bool {
        matches!(self, Self::Shadow(_) | Self::Gas(_))
    }
}

#[derive(Clone, Copy, Debug)]
struct AlphaTest {
    comparator: Comparator,
    reference: u32,
}

impl AlphaTest {
    /// Nothing, if every fragment passes.
    fn new(registers: &Registers) -> Option<Self> {
        let comparison = registers.chosen(fragop_alpha_test::FUNCTION);
        let is_on = registers.flag(fragop_alpha_test::ENABLE) && comparison != Comparison::Always;
        let reference = registers.get(fragop_alpha_test::REFERENCE);
        is_on.then(|| Self { comparator: Comparator::new(comparison), reference })
    }

    #[inline(always)]
    fn passes<S: Simd>(self, colors: Words<S>) -> Mask<S> {
        self.comparator.holds(colors & color::ALPHA, Words::splat(colors.token(), self.reference))
    }
}

/// What the output takes from a draw's plan.
#[derive(Clone, Debug)]
pub struct Output {
    alpha_test: Option<AlphaTest>,
    pub depth_stencil: DepthStencil,
    operation: Operation,
    /// The bits of a colour that are written.
    write_mask: u32,
    narrowing: Option<Narrowing>,
}

impl Output {
    pub fn new(registers: &Registers, target: &Target) -> Self {
        let operation = Operation::new(registers, target);
        let is_special = operation.is_special();
        let alpha_test = AlphaTest::new(registers).filter(|_| !is_special);
        let channels =
            [depth_color_mask::RED, depth_color_mask::GREEN, depth_color_mask::BLUE, depth_color_mask::ALPHA];
        let channels = channels.map(|channel| if is_special || registers.flag(channel) { 0xFF } else { 0 });
        // Any value but 0 allows the whole write (measured: citra-emu/citra pull 1624).
        let color = target.color.filter(|_| registers.flag(colorbuffer_write::ALLOW));
        Self {
            alpha_test,
            depth_stencil: DepthStencil::new(registers, target.depth.filter(|_| !is_special), alpha_test.is_some()),
            operation,
            write_mask: if color.is_some() { u32::from_be_bytes(channels) } else { 0 },
            narrowing: color.and_then(|buffer| Narrowing::new(buffer.format.channel_bits())),
        }
    }

    pub fn writes_color(&self) -> bool {
        self.write_mask != 0
    }

    /// Whether the fragment's colour has any effect.
    pub fn needs_color(&self) -> bool {
        self.writes_color() || self.alpha_test.is_some()
    }

    /// Whether each fragment replaces the whole colour that it finds.
    pub fn is_opaque(&self) -> bool {
        let replaces = matches!(self.operation, Operation::Common(CommonBlend::Replace));
        replaces && self.alpha_test.is_none() && self.write_mask == u32::MAX
    }

    /// Whether [`Self::merge`] reads the fragment's depth.
    #[inline(always)]
    pub fn needs_depth(&self) -> bool {
        self.depth_stencil.is_late() || self.operation.is_special()
    }

    /// Whether it adds densities of gas to the colour buffer.
    pub fn accumulates_gas(&self) -> bool {
        self.writes_color() && matches!(self.operation, Operation::Gas(_))
    }

    pub fn reads_depth_buffer(&self) -> bool {
        self.depth_stencil.schedule != Schedule::Never
            || matches!(&self.operation, Operation::Gas(gas) if gas.has_depth_buffer())
    }
}
