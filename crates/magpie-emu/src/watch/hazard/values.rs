//! Reserved values and NaNs, in the fields that are in use.
//!
//! The checks are written out one by one. Each then has a constant field, and compiles to a few instructions.

use magpie_pica::register::choices::{FogMode, FragmentMode};
use magpie_pica::register::*;

use super::Scene;
use crate::base::finding::{Fields, Findings};
use crate::base::registers::{Instance, Registers};
use crate::processor::Changes;
use crate::render::fragment::Combiner;
use crate::render::plan::Plan;

#[derive(Default)]
pub struct ValueCheck {
    /// The units that have changed since they were last in use.
    due: Changes,
    /// The settings of each combiner stage when it was last found sound. All zeros are sound.
    sound_stages: [[u32; 4]; texenv_source::IDS.len()],
}

impl ValueCheck {
    #[inline]
    pub fn check(&mut self, scene: &Scene<'_>, changes: Changes, findings: &mut Findings) {
        let (registers, plan) = (&scene.processor.registers, &*scene.draw.plan);
        check_rasterizer(registers, findings);
        check_output(registers, plan, findings);
        if plan.fragment.procedural.is_some() {
            check_procedural(registers, findings);
        }
        self.due |= changes;
        if plan.fragment.lighting.is_some() && self.due.contains(Changes::LIGHTING) {
            self.due.remove(Changes::LIGHTING);
            check_lighting(registers, findings);
        }
        if plan.output.needs_color() && self.due.contains(Changes::COMBINER) {
            self.due.remove(Changes::COMBINER);
            self.check_combiners(registers, findings);
        }
    }

    fn check_combiners(&mut self, registers: &Registers, findings: &mut Findings) {
        for (index, sound) in self.sound_stages.iter_mut().enumerate() {
            let stage = registers.instance(index);
            let (settings, reports) = (Combiner::stage_settings(stage), findings.reports);
            if settings != *sound {
                check_stage(stage, Fields::new(registers, findings).instance(index));
                if findings.reports == reports {
                    *sound = settings;
                }
            }
        }
    }
}

#[inline]
fn check_rasterizer(registers: &Registers, findings: &mut Findings) {
    let mut fields = Fields::new(registers, findings);
    fields.check(scissortest_mode::MODE);
    fields.check(depthmap_scale::VALUE);
    fields.check(depthmap_offset::VALUE);
    fields.check(viewport_width::VALUE);
    fields.check(viewport_height::VALUE);
    fields.check(viewport_invw::VALUE);
    fields.check(viewport_invh::VALUE);
    if registers.flag(fragop_clip::ENABLE) {
        for index in 0..fragop_clip_data::IDS.len() {
            Fields::new(registers, findings).instance(index).check(fragop_clip_data::VALUE);
        }
    }
}

#[inline]
fn check_output(registers: &Registers, plan: &Plan, findings: &mut Findings) {
    let mut fields = Fields::new(registers, findings);
    fields.check(color_operation::MODE);
    fields.check(texenv_update_buffer::FOG_MODE);
    if registers.choice(texenv_update_buffer::FOG_MODE) == Some(FogMode::Gas) {
        fields.check(gas_attenuation::VALUE);
        fields.check(gas_accmax::VALUE);
    }
    if !plan.output.writes_color() {
        return;
    }
    fields.check(colorbuffer_format::PIXEL_SIZE);
    match registers.choice(color_operation::MODE) {
        Some(FragmentMode::Shadow) => {
            fields.check(fragop_shadow::CONSTANT);
            fields.check(fragop_shadow::LINEAR);
        }
        Some(FragmentMode::Color) if registers.flag(color_operation::BLEND) => {
            fields.check(blend_func::RGB_EQUATION);
            fields.check(blend_func::RGB_SOURCE);
            fields.check(blend_func::RGB_DESTINATION);
            fields.check(blend_func::ALPHA_EQUATION);
            fields.check(blend_func::ALPHA_SOURCE);
            fields.check(blend_func::ALPHA_DESTINATION);
        }
        _ => {}
    }
}

fn check_procedural(registers: &Registers, findings: &mut Findings) {
    let mut fields = Fields::new(registers, findings);
    fields.check(texunit3_proctex0::CLAMP_U);
    fields.check(texunit3_proctex0::CLAMP_V);
    fields.check(texunit3_proctex0::RGB_SHAPE);
    fields.check(texunit3_proctex0::SHIFT_U);
    fields.check(texunit3_proctex0::SHIFT_V);
    fields.check(texunit3_proctex4::FILTER_MODE);
    if registers.flag(texunit3_proctex0::SEPARATE_ALPHA) {
        fields.check(texunit3_proctex0::ALPHA_SHAPE);
    }
    if registers.flag(texunit3_proctex0::NOISE) {
        fields.check(texunit3_proctex3::FREQUENCY_U);
        fields.check(texunit3_proctex3::FREQUENCY_V);
        fields.check(texunit3_noise::PHASE);
        fields.instance(1).check(texunit3_noise::PHASE);
    }
}

fn check_lighting(registers: &Registers, findings: &mut Findings) {
    use lighting_config1::*;
    let (slots, mut lights) = (registers.word(lighting_light_permutation::ID), 0);
    for slot in 0..=registers.get(lighting_num_lights::COUNT_MINUS_1) {
        let light = lighting_light_permutation::SLOT0.decode(slots >> (slot * 4));
        lights |= 1 << light;
        let mut fields = Fields::new(registers, findings).instance(light as usize);
        fields.check(light_xy::X);
        fields.check(light_xy::Y);
        fields.check(light_z::Z);
        if registers.get(NO_DISTANCE) >> light & 1 == 0 {
            fields.check(light_attenuation_bias::VALUE);
            fields.check(light_attenuation_scale::VALUE);
        }
    }
    let mut fields = Fields::new(registers, findings);
    fields.check(lighting_config0::LAYERS);
    fields.check(lighting_config0::BUMP_MODE);
    use {lighting_lutinput_scale as scale, lighting_lutinput_select as select};
    let tables = [
        (!registers.flag(NO_D0), select::D0, scale::D0),
        (!registers.flag(NO_D1), select::D1, scale::D1),
        (lights & !registers.get(NO_SPOT) != 0, select::SPOT, scale::SPOT),
        (!registers.flag(NO_FRESNEL), select::FRESNEL, scale::FRESNEL),
        (!registers.flag(NO_RED), select::RED, scale::RED),
        (!registers.flag(NO_GREEN), select::GREEN, scale::GREEN),
        (!registers.flag(NO_BLUE), select::BLUE, scale::BLUE),
    ];
    for (is_on, input, scale) in tables {
        if is_on {
            fields.check(input);
            fields.check(scale);
        }
    }
}

/// Only the arguments that a function takes count. Every alpha operand is defined.
fn check_stage(stage: Instance<'_>, mut fields: Fields<'_>) {
    let [rgb_arguments, alpha_arguments] = Combiner::argument_counts(stage);
    fields.check(texenv_combiner::RGB);
    fields.check(texenv_scale::RGB);
    fields.check(texenv_scale::ALPHA);
    fields.check(texenv_source::RGB0);
    fields.check(texenv_operand::RGB0);
    if rgb_arguments > 1 {
        fields.check(texenv_source::RGB1);
        fields.check(texenv_operand::RGB1);
    }
    if rgb_arguments > 2 {
        fields.check(texenv_source::RGB2);
        fields.check(texenv_operand::RGB2);
    }
    if alpha_arguments > 0 {
        fields.check(texenv_combiner::ALPHA);
        fields.check(texenv_source::ALPHA0);
    }
    if alpha_arguments > 1 {
        fields.check(texenv_source::ALPHA1);
    }
    if alpha_arguments > 2 {
        fields.check(texenv_source::ALPHA2);
    }
}
