//! What each vertex and facet flag does. Most scenes are a quad over a picture of 8×8.

use magpie_cmdlist::CommandList;
use magpie_cmdlist::strip::{Deformation, FacetFlags, Strip, StripLight, StripState, VertexFlags, VertexFormat};
use magpie_emu::Picture;
use magpie_snapshot::assert_framebuffer;

use crate::scene::{BLACK, FREE_MEMORY, Outcome, WHITE, assert_pixels, assert_shades, canvas, paint, render, upload};

/// Its first triangle is the top left one, and runs clockwise.
const QUAD: [[f32; 2]; 4] = [[0.0, 0.0], [8.0, 0.0], [0.0, 8.0], [8.0, 8.0]];
const HEADLIGHT: StripLight = StripLight::Directional { color: [1.0; 3], towards: [0.0, 0.0, -1.0] };

fn styled(state: StripState) -> CommandList {
    let mut list = canvas(8, 8);
    list.set_strip_state(state).unwrap();
    list
}

fn lit(lights: &[StripLight]) -> CommandList {
    styled(StripState::default().lights(lights.to_vec()))
}

/// Draws the quad with the `extra` coordinates of each corner.
fn draw<const N: usize>(mut list: CommandList, flags: VertexFlags, extra: impl Fn(f32, f32) -> [f32; N]) -> Picture {
    let coordinates = QUAD.map(|[x, y]| [&[x, y, 0.0][..], &extra(x, y)].concat()).concat();
    list.triangular_strip_with_data(&Strip::new(&coordinates), VertexFormat::new(N, flags, FacetFlags::empty()))
        .unwrap();
    render(&list)
}

#[test]
fn colors_are_interpolated() {
    let picture = draw(canvas(8, 8), VertexFlags::VERTEX_COLOR, |x, y| [x / 8.0, y / 8.0, 0.25]);
    assert_shades(&picture, |x, y| [x / 8.0, y / 8.0, 0.25]);
    assert_framebuffer!(picture);
}

#[test]
fn intensity_multiplies_the_fill_color() {
    let list = styled(StripState::default().fill_color([1.0, 0.5, 0.0]));
    let picture = draw(list, VertexFlags::VERTEX_INTENSITY, |x, _| [x / 8.0]);
    assert_shades(&picture, |x, _| [x / 8.0, x / 16.0, 0.0]);
    assert_framebuffer!(picture);
}

#[test]
fn vertex_normals_are_lit_by_their_cosine() {
    // Neither is of length 1. Their cosines to the light are 1 and 3/5.
    let normal = |x, _| if x == 0.0 { [0.0, 0.0, -2.0] } else { [4.0, 0.0, -3.0] };
    let picture = draw(lit(&[HEADLIGHT]), VertexFlags::VERTEX_NORMAL, normal);
    assert_shades(&picture, |x, _| [1.0 - 0.4 * x / 8.0; 3]);
    assert_framebuffer!(picture);
}

#[test]
fn ambient_and_positional_lights_add_up() {
    // The lamp is 7 above the middle, and so 9 from each corner.
    let lamp = StripLight::Positional { color: [0.9, 0.0, 0.45], position: [4.0, 4.0, -7.0] };
    let behind = StripLight::Directional { color: [1.0; 3], towards: [0.0, 0.0, 1.0] };
    let picture =
        draw(lit(&[StripLight::Ambient { color: [0.1, 0.2, 0.3] }, lamp, behind]), VertexFlags::empty(), |_, _| []);
    assert_shades(&picture, |_, _| [0.8, 0.2, 0.65]);
}

#[test]
fn a_texture_multiplies_the_color() {
    let mut list = styled(StripState::default().fill_color([1.0, 1.0, 0.0]));
    let texture = upload(&mut list, FREE_MEMORY, 8, |x, y| [32 * x as u8, 32 * y as u8, 255, 255]);
    list.set_texture(0, Some(&texture)).unwrap();
    let picture = draw(list, VertexFlags::TEXTURE_MAP, |x, y| [x / 8.0, 1.0 - y / 8.0]);
    assert_pixels(&picture, |x, y| [32 * x as u8, 32 * y as u8, 0]);
    assert_framebuffer!(picture);
}

#[test]
fn blend_is_an_opacity() {
    let mut list = styled(StripState::default().fill_color([1.0, 0.0, 0.0]));
    paint(&mut list, [0, 0, 255, 255], 0.5).unwrap();
    let picture = draw(list, VertexFlags::VERTEX_BLEND, |x, _| [x / 8.0]);
    assert_shades(&picture, |x, _| [x / 8.0, 0.0, 1.0 - x / 8.0]);
    assert_framebuffer!(picture);
}

#[test]
fn deformation_takes_one_part_of_a_complex_product() {
    // (2 + i)(1 + 0i) = 2 + i along x, and (2 + i)(2 + i) = 3 + 4i along y.
    for (imaginary, [left, top]) in [(false, [2, 3]), (true, [1, 4])] {
        let list =
            styled(StripState::default().deformation(Deformation::default().factor([2.0, 1.0]).imaginary(imaginary)));
        let picture = draw(list, VertexFlags::DEFORMATION, |_, _| [1.0, 2.0, 0.0, 0.0, 1.0, 0.0]);
        assert_pixels(&picture, |x, y| if x >= left && y >= top { WHITE } else { BLACK });
        assert_framebuffer!(if imaginary { "imaginary_deformation" } else { "real_deformation" }, picture);
    }
}

fn illumination(factors: u64) -> [f32; 2] {
    [factors as u32, (factors >> 32) as u32].map(f32::from_bits)
}

#[test]
fn each_of_sixteen_lights_has_its_own_factor() {
    for chosen in 0..16 {
        let color = |light| if light == chosen { [1.0, 0.0, 0.0] } else { [0.0, 0.05, 0.0] };
        let lights: Vec<_> = (0..16).map(|light| StripLight::Ambient { color: color(light) }).collect();
        let factors = u64::MAX ^ 0b1001 << (4 * chosen);
        let picture = draw(lit(&lights), VertexFlags::ILLUMINATION, |_, _| illumination(factors));
        assert_shades(&picture, |_, _| [6.0 / 15.0, 0.75, 0.0]);
    }
}

#[test]
fn illumination_makes_soft_shadows() {
    let lights =
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].map(|color| StripLight::Directional { color, towards: [0.0, 0.0, -1.0] });
    let factors = |x: f32, y: f32| illumination(((x / 8.0) as u64 * 0x0F) | ((y / 8.0) as u64 * 0xF0));
    let picture = draw(lit(&lights), VertexFlags::ILLUMINATION, factors);
    assert_shades(&picture, |x, y| [x / 8.0, y / 8.0, 0.0]);
    assert_framebuffer!(picture);
}

#[test]
fn lights_past_the_illumination_words_shine_in_full() {
    let lights = vec![StripLight::Ambient { color: [0.1; 3] }; 11];
    let list = styled(StripState::default().lights(lights).illumination_words(1));
    assert_shades(&draw(list, VertexFlags::ILLUMINATION, |_, _| [0.0]), |_, _| [0.3; 3]);
}

#[test]
fn data_comes_in_the_order_of_the_flags_and_the_rest_is_skipped() {
    let mut list = lit(&[HEADLIGHT]);
    let texture = upload(&mut list, FREE_MEMORY, 8, |x, y| if (x, y) == (6, 5) { [255, 255, 51, 255] } else { [0; 4] });
    list.set_texture(0, Some(&texture)).unwrap();
    let (color, normal, texel, blend) = ([1.0, 0.5, 1.0], [3.0, 0.0, -4.0], [6.5 / 8.0, 2.5 / 8.0], [0.5]);
    let parts =
        [&color[..], &normal, &texel, &blend, &[3.0, 0.0, 0.0, 9.0, 9.0, 9.0], &illumination(12), &[f32::NAN; 3]];
    let extra: [f32; 20] = parts.concat().try_into().unwrap();
    let picture = draw(list, VertexFlags::all() - VertexFlags::VERTEX_INTENSITY, |_, _| extra);
    let share = 0.8 * 0.5 * 12.0 / 15.0;
    assert_shades(&picture, |x, _| if x < 3.0 { [0.0; 3] } else { [share, 0.5 * share, 0.2 * share] });
}

#[test]
fn facet_normals_light_each_triangle_flatly() -> Outcome {
    let mut list = canvas(16, 8);
    let format = VertexFormat::new(0, VertexFlags::empty(), FacetFlags::FACET_NORMAL);
    list.set_strip_state(StripState::default().lights(vec![HEADLIGHT]).vertex_format(format))?;
    let strip = Strip::new(&[0.0, 0.0, 0.0, 16.0, 0.0, 0.0, 0.0, 8.0, 0.0, 16.0, 8.0, 0.0]);
    list.triangular_strip(&strip.facet_normals(&[0.6, 0.0, -0.8, 0.0, 0.96, -0.28]))?;
    let picture = render(&list);
    assert_shades(&picture, |x, y| [if x + 2.0 * y < 16.0 { 0.8 } else { 0.28 }; 3]);
    assert_framebuffer!(picture);
    Ok(())
}

/// Draws a quad that runs clockwise on the left, and its mirror image on the right.
fn both_windings(state: StripState, facet: FacetFlags) -> Picture {
    let mut list = canvas(16, 8);
    list.set_strip_state(state.vertex_format(VertexFormat::new(0, VertexFlags::empty(), facet))).unwrap();
    for quad in [QUAD.map(|[x, y]| [x, y, 0.0]), QUAD.map(|[x, y]| [16.0 - x, y, 0.0])] {
        list.triangular_strip(&Strip::new(quad.as_flattened())).unwrap();
    }
    render(&list)
}

const WINDINGS: [(FacetFlags, bool); 4] = [
    (FacetFlags::empty(), true),
    (FacetFlags::CLOCKWISE, true),
    (FacetFlags::COUNTER_CLOCKWISE, false),
    (FacetFlags::CLOCKWISE.union(FacetFlags::COUNTER_CLOCKWISE), false),
];

#[test]
fn winding_decides_what_is_culled() {
    for (flags, is_clockwise) in WINDINGS {
        let picture = both_windings(StripState::default().cull_back_faces(true), flags);
        assert_pixels(&picture, |x, _| if (x < 8) == is_clockwise { WHITE } else { BLACK });
        assert_framebuffer!(picture);
    }
}

#[test]
fn winding_decides_which_side_a_computed_normal_is_on() {
    for (flags, is_clockwise) in WINDINGS {
        let picture = both_windings(StripState::default().lights(vec![HEADLIGHT]), flags);
        assert_shades(&picture, |x, _| [f32::from((x < 8.0) == is_clockwise); 3]);
    }
}
