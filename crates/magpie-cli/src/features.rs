//! The features of the chip that a draw has switched on, by name.

use magpie_emu::DrawView;
use magpie_pica::register::*;

/// Features that are on when a field has a value.
const SWITCHES: [(&str, Field, u32); 17] = [
    ("alpha-test", fragop_alpha_test::ENABLE, 1),
    ("block32", framebuffer_block32::ENABLE, 1),
    ("clip-plane", fragop_clip::ENABLE, 1),
    ("depth-test", depth_color_mask::DEPTH_TEST, 1),
    ("early-depth", earlydepth_test1::ENABLE, 1),
    ("fog", texenv_update_buffer::FOG_MODE, 5),
    ("gas", texenv_update_buffer::FOG_MODE, 7),
    ("gas", color_operation::MODE, 1),
    ("geometry-shader", geostage_config::GEOMETRY_SHADER, 2),
    ("lighting", lighting_enable0::ENABLE, 1),
    ("logic-op", color_operation::BLEND, 0),
    ("procedural-texture", texunit_config::ENABLE3, 1),
    ("scissor", scissortest_mode::MODE, 1),
    ("scissor", scissortest_mode::MODE, 3),
    ("shadow-map", color_operation::MODE, 3),
    ("stencil-test", stencil_test::ENABLE, 1),
    ("w-buffer", depthmap_enable::Z_BUFFER, 0),
];

pub const TEXTURE_UNITS: usize = 3;

pub fn of(draw: &DrawView<'_>) -> Vec<String> {
    let value = |field: Field, instance: usize| field.decode(draw.registers()[usize::from(field.ids[instance])]);
    let choice = |field: Field, instance| match field.kind {
        Kind::Choice(names) => names.get(value(field, instance) as usize).copied().filter(|name| !name.is_empty()),
        _ => None,
    };
    let named = |what: &str, field, instance| format!("{what}:{}", choice(field, instance).unwrap_or("reserved"));
    let switched = SWITCHES.iter().filter(|&&(_, field, on)| value(field, 0) == on);
    let mut features: Vec<String> = switched.map(|&(name, ..)| name.into()).collect();
    features.push(named("color", colorbuffer_format::FORMAT, 0));
    if value(depth_color_mask::DEPTH_TEST, 0) | value(stencil_test::ENABLE, 0) != 0 {
        features.push(named("depth", depthbuffer_format::FORMAT, 0));
    }
    let factors = [blend_func::RGB_SOURCE, blend_func::RGB_DESTINATION].map(|factor| choice(factor, 0));
    if value(color_operation::BLEND, 0) != 0 && factors != [Some("one"), Some("zero")] {
        features.push("blending".into());
    }
    for unit in (0..TEXTURE_UNITS).filter(|&unit| draw.texture_address(unit).is_some()) {
        features.push(named("texture", texunit_type::FORMAT, unit));
        features.extend((value(texunit_lod::MAX_LEVEL, unit) > 0).then(|| "mipmaps".into()));
        features.extend(
            (unit == 0 && value(texunit_param::MODE, 0) != 0).then(|| named("texture", texunit_param::MODE, 0)),
        );
    }
    features
}
