//! Reserved values and NaNs, in the fields that are in use.

use magpie_pica::register::*;

use super::Scene;
use crate::base::finding::{Fields, Findings};
use crate::base::registers::{Instance, Registers};
use crate::processor::Changes;
use crate::render::fragment::Combiner;
use crate::render::plan::Plan;

/// Checks some fields of a register's module. Written out, each check is a few instructions.
macro_rules! check {
    ($fields:expr, $($register:ident: $($field:ident)+),+) => {{ $($($fields.check($register::$field);)+)+ }};
}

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
                *sound = if findings.reports == reports { settings } else { *sound };
            }
        }
    }
}

#[inline]
fn check_rasterizer(registers: &Registers, findings: &mut Findings) {
    let mut fields = Fields::new(registers, findings);
    check!(fields, faceculling_config: MODE, scissortest_mode: MODE, depthmap_scale: VALUE, depthmap_offset: VALUE);
    check!(fields, viewport_width: VALUE, viewport_height: VALUE, viewport_invw: VALUE, viewport_invh: VALUE);
    if registers.flag(fragop_clip::ENABLE) {
        for index in 0..fragop_clip_data::IDS.len() {
            Fields::new(registers, findings).instance(index).check(fragop_clip_data::VALUE);
        }
    }
}

/// Whether a choice has this name.
#[inline(always)]
fn is(registers: &Registers, field: Field, name: &str) -> bool {
    matches!(field.kind, Kind::Choice(names) if names.get(registers.get(field) as usize) == Some(&name))
}

#[inline]
fn check_output(registers: &Registers, plan: &Plan, findings: &mut Findings) {
    let mut fields = Fields::new(registers, findings);
    check!(fields, color_operation: MODE, texenv_update_buffer: FOG_MODE);
    if plan.fragment.fog.is_some() && is(registers, texenv_update_buffer::FOG_MODE, "gas") {
        check!(fields, gas_attenuation: VALUE, gas_accmax: VALUE);
    }
    if !plan.output.writes_color() {
        return;
    }
    check!(fields, colorbuffer_format: PIXEL_SIZE);
    if registers.flag(color_operation::MODE) {
        if is(registers, color_operation::MODE, "shadow") {
            check!(fields, fragop_shadow: CONSTANT LINEAR);
        }
    } else if registers.flag(color_operation::BLEND) {
        check!(fields, blend_func: RGB_EQUATION RGB_SOURCE RGB_DESTINATION);
        check!(fields, blend_func: ALPHA_EQUATION ALPHA_SOURCE ALPHA_DESTINATION);
    }
}

fn check_procedural(registers: &Registers, findings: &mut Findings) {
    let mut fields = Fields::new(registers, findings);
    check!(fields, texunit3_proctex0: CLAMP_U CLAMP_V RGB_SHAPE SHIFT_U SHIFT_V, texunit3_proctex4: FILTER_MODE);
    if registers.flag(texunit3_proctex0::SEPARATE_ALPHA) {
        check!(fields, texunit3_proctex0: ALPHA_SHAPE);
    }
    if registers.flag(texunit3_proctex0::NOISE) {
        check!(fields, texunit3_proctex3: FREQUENCY_U FREQUENCY_V, texunit3_noise: PHASE);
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
        check!(fields, light_xy: X Y, light_z: Z);
        if registers.get(NO_DISTANCE) >> light & 1 == 0 {
            check!(fields, light_attenuation_bias: VALUE, light_attenuation_scale: VALUE);
        }
    }
    let mut fields = Fields::new(registers, findings);
    check!(fields, lighting_config0: LAYERS BUMP_MODE);
    macro_rules! check_tables {
        ($($table:ident if $is_on:expr,)+) => {
            $(if $is_on { check!(fields, lighting_lutinput_select: $table, lighting_lutinput_scale: $table) })+
        };
    }
    check_tables! {
        D0 if !registers.flag(NO_D0),
        D1 if !registers.flag(NO_D1),
        SPOT if lights & !registers.get(NO_SPOT) != 0,
        FRESNEL if !registers.flag(NO_FRESNEL),
        RED if !registers.flag(NO_RED),
        GREEN if !registers.flag(NO_GREEN),
        BLUE if !registers.flag(NO_BLUE),
    }
}

/// Only the arguments that a function takes count. Every alpha operand is defined.
fn check_stage(stage: Instance<'_>, mut fields: Fields<'_>) {
    let [rgb_arguments, alpha_arguments] = Combiner::argument_counts(stage);
    check!(fields, texenv_combiner: RGB, texenv_scale: RGB ALPHA, texenv_source: RGB0, texenv_operand: RGB0);
    if rgb_arguments > 1 {
        check!(fields, texenv_source: RGB1, texenv_operand: RGB1);
    }
    if rgb_arguments > 2 {
        check!(fields, texenv_source: RGB2, texenv_operand: RGB2);
    }
    if alpha_arguments > 0 {
        check!(fields, texenv_combiner: ALPHA, texenv_source: ALPHA0);
    }
    if alpha_arguments > 1 {
        check!(fields, texenv_source: ALPHA1);
    }
    if alpha_arguments > 2 {
        check!(fields, texenv_source: ALPHA2);
    }
}
