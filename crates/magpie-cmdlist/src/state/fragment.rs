//! What becomes of a fragment: its tests, and how it joins the colour buffer.

use magpie_pica::register::{color_operation, earlydepth_clear};

use super::{
    BlendEquation, BlendFactor, Comparison, EarlyComparison, FragmentMode, GasComparison, LogicOperation, StencilAction,
};
use crate::encoder::{Encoder, set};
use crate::settings::settings;
use crate::{CommandList, Error};

/// Bits of `COLOR_OPERATION` that are always set and not understood (documented: 3dbrew, GPU/Internal Registers).
const COLOR_OPERATION_FILLER: u32 = 0xE4_0000;

settings! {
    /// A stencil test, which needs a D24S8 buffer.
    #[derive(Copy)]
    StencilTest(
        /// How the reference must compare with the stored value.
        function: Comparison,
        /// The reference.
        reference: u8,
    ) {
        /// The bits that are compared.
        compare_mask: u8 = 0xFF,
        /// The bits that are written.
        write_mask: u8 = 0xFF,
        /// The action when this test fails.
        fail: StencilAction = StencilAction::Keep,
        /// The action when the depth test fails.
        depth_fail: StencilAction = StencilAction::Keep,
        /// The action when both pass.
        pass: StencilAction = StencilAction::Keep,
    }
}

settings! {
    /// Blending. The default lays the source over the destination by its alpha.
    #[derive(Copy)]
    Blend {
        /// How colours are joined.
        color_equation: BlendEquation = BlendEquation::Add,
        /// The weights of the source's colour and the destination's.
        color_factors: [BlendFactor; 2] = [BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha],
        /// How alphas are joined.
        alpha_equation: BlendEquation = BlendEquation::Add,
        /// The weights of the source's alpha and the destination's.
        alpha_factors: [BlendFactor; 2] = [BlendFactor::One, BlendFactor::OneMinusSrcAlpha],
        /// The red, green, blue and alpha of the constant factors.
        constant: [u8; 4] = [0; 4],
    }
}

impl Encoder {
    pub(crate) fn blend(&mut self, blend: &Blend) -> Result<(), Error> {
        set!(self, color_operation { BLEND: true });
        set!(
            self,
            blend_func {
                RGB_EQUATION: blend.color_equation,
                RGB_SOURCE: blend.color_factors[0],
                RGB_DESTINATION: blend.color_factors[1],
                ALPHA_EQUATION: blend.alpha_equation,
                ALPHA_SOURCE: blend.alpha_factors[0],
                ALPHA_DESTINATION: blend.alpha_factors[1],
            }
        );
        self.write(magpie_pica::register::blend_color::ID, u32::from_le_bytes(blend.constant));
        Ok(())
    }

    pub(crate) fn logic_operation(&mut self, operation: LogicOperation) -> Result<(), Error> {
        set!(self, color_operation { BLEND: false });
        set!(self, logic_op { OPERATION: operation });
        Ok(())
    }

    pub(crate) fn current_color_mask(&self) -> [bool; 4] {
        use magpie_pica::register::depth_color_mask::{ALPHA, BLUE, GREEN, RED};
        [RED, GREEN, BLUE, ALPHA].map(|channel| self.field(channel) != 0)
    }

    pub(crate) fn color_mask(&mut self, [red, green, blue, alpha]: [bool; 4]) -> Result<(), Error> {
        set!(self, depth_color_mask { RED: red, GREEN: green, BLUE: blue, ALPHA: alpha });
        Ok(())
    }

    pub(super) fn fragment_mode(&mut self, mode: FragmentMode) {
        let value = COLOR_OPERATION_FILLER | color_operation::MODE.encode(mode as u32);
        self.write_bits(color_operation::ID, COLOR_OPERATION_FILLER | color_operation::MODE.mask(), value);
    }

    pub(super) fn depth_test(&mut self, test: Option<Comparison>, write: bool) -> Result<(), Error> {
        let function = test.unwrap_or(Comparison::Always);
        set!(self, depth_color_mask { DEPTH_TEST: test.is_some(), FUNCTION: function, DEPTH_WRITE: write });
        // Gas has its own copy of the test, with fewer choices.
        let for_gas = match function {
            Comparison::Never => GasComparison::Never,
            Comparison::Always | Comparison::Equal | Comparison::NotEqual => GasComparison::Always,
            Comparison::Greater | Comparison::GreaterEqual => GasComparison::Greater,
            Comparison::Less | Comparison::LessEqual => GasComparison::Less,
        };
        set!(self, gas_deltaz_depth { FUNCTION: for_gas });
        Ok(())
    }
}

impl CommandList {
    /// Keeps only the fragments whose alpha compares so with a reference.
    pub fn set_alpha_test(&mut self, test: Option<(Comparison, u8)>) -> Result<(), Error> {
        self.record(|list| {
            let (function, reference) = test.unwrap_or((Comparison::Always, 0));
            set!(list.out, fragop_alpha_test { ENABLE: test.is_some(), FUNCTION: function, REFERENCE: reference });
            Ok(())
        })
    }

    /// Sets the stencil test.
    pub fn set_stencil_test(&mut self, test: Option<StencilTest>) -> Result<(), Error> {
        self.record(|list| {
            let stencil = test.unwrap_or(StencilTest::new(Comparison::Always, 0));
            set!(
                list.out,
                stencil_test {
                    ENABLE: test.is_some(),
                    FUNCTION: stencil.function,
                    REFERENCE: stencil.reference,
                    COMPARE_MASK: stencil.compare_mask,
                    WRITE_MASK: stencil.write_mask,
                }
            );
            set!(list.out, stencil_op { FAIL: stencil.fail, DEPTH_FAIL: stencil.depth_fail, PASS: stencil.pass });
            Ok(())
        })
    }

    /// Sets the depth test, and whether depth is written. Under the default depth map, nearer is `Greater`.
    pub fn set_depth_test(&mut self, test: Option<Comparison>, write: bool) -> Result<(), Error> {
        self.record(|list| list.out.depth_test(test, write))
    }

    /// Sets the early depth test, and clears its buffer to a 24-bit depth. The target needs `block32`.
    pub fn set_early_depth_test(&mut self, test: Option<(EarlyComparison, u32)>) -> Result<(), Error> {
        self.record(|list| {
            set!(list.out, earlydepth_test1 { ENABLE: test.is_some() });
            set!(list.out, earlydepth_test2 { ENABLE: test.is_some() });
            if let Some((function, depth)) = test {
                set!(list.out, earlydepth_func { FUNCTION: function });
                set!(list.out, earlydepth_data { DEPTH: depth => "the depth that the early test starts from" });
                list.out.write(earlydepth_clear::ID, 1);
            }
            Ok(())
        })
    }

    /// Blends fragments with the colour buffer, in place of any logic operation. `None` overwrites it.
    pub fn set_blend(&mut self, blend: Option<Blend>) -> Result<(), Error> {
        self.record(|list| match &blend {
            Some(blend) => list.out.blend(blend),
            None => list.out.logic_operation(LogicOperation::Copy),
        })
    }

    /// Joins fragments with the colour buffer bit by bit, in place of blending.
    pub fn set_logic_operation(&mut self, operation: LogicOperation) -> Result<(), Error> {
        self.record(|list| list.out.logic_operation(operation))
    }

    /// Sets whether red, green, blue and alpha are written.
    pub fn set_color_mask(&mut self, channels: [bool; 4]) -> Result<(), Error> {
        self.record(|list| list.out.color_mask(channels))
    }

    /// Sets what fragments write.
    pub fn set_fragment_mode(&mut self, mode: FragmentMode) -> Result<(), Error> {
        self.record(|list| {
            list.out.fragment_mode(mode);
            Ok(())
        })
    }

    /// Sets how a soft shadow fades with the distance from its caster, while a shadow map is drawn.
    pub fn set_shadow_softness(&mut self, scale: f32, bias: f32) -> Result<(), Error> {
        self.record(|list| {
            set!(list.out, fragop_shadow {
                CONSTANT: scale + bias => "the sum of a soft shadow's scale and bias",
                LINEAR: -scale => "a soft shadow's scale, negated,",
            });
            Ok(())
        })
    }
}
