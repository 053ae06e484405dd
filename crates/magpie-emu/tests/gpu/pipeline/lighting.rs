//! Fragment lighting. The surface faces the eye, and the light comes from 37° to the side: its cosine is 0.8.

use super::*;

const UPRIGHT: Vector = [0.0, 0.0, 0.0, 1.0];
/// The sine of the angle between the normal and the half vector, which is 1/√10.
const HALF_SINE: f32 = 0.316_23;

fn light() -> Light {
    Light::new([3.0, 0.0, 4.0, 0.0])
}

fn lookup(input: LookupInput, function: fn(f32) -> f32) -> Option<Lookup> {
    Some(Lookup::new(input, LightTable::unsigned(function)))
}

fn lit(lighting: &Lighting, source: Source, quaternion: Vector, texel: Color) -> CommandList {
    let mut list = canvas(8, 8);
    let texture = upload(&mut list, FREE_MEMORY, 8, |_, _| texel);
    list.set_texture(0, Some(&texture)).unwrap();
    list.set_lighting(Some(lighting)).unwrap();
    show(&mut list, source).unwrap();
    let outputs = [Semantic::POSITION, Semantic::QUATERNION, Semantic::VIEW, Semantic::TEXCOORD0];
    list.set_shader(&pass_through(&outputs)).unwrap();
    cover(&mut list, |x, y| [at(x, y, 0.5), quaternion, [0.0, 0.0, 2.0, 0.0], [x, y, 0.0, 0.0]]).unwrap();
    list
}

fn grey(share: f32) -> Vector {
    [share, share, share, 1.0]
}

#[test]
fn diffuse_light_adds_up_over_the_ambient() {
    let behind = Light::new([0.0, 0.0, -1.0, 0.0]).ambient([0.0, 0.2, 0.0]);
    let lighting = Lighting::new(vec![light().diffuse([1.0, 0.4, 0.0]), behind]).ambient([0.0, 0.0, 0.4]);
    assert_near(&lit(&lighting, Source::FragmentPrimary, UPRIGHT, FULL), [0.8, 0.52, 0.4, 1.0]);
}

#[test]
fn each_setting_of_a_light_scales_its_diffuse_term() {
    let rising = || LightTable::unsigned(|input| input);
    // A quarter turn about y takes the normal to +x, and the opposite one to −x.
    let turn = |sign: f32| [0.0, sign * 0.5f32.sqrt(), 0.0, 0.5f32.sqrt()];
    for (light, quaternion, expected) in [
        (light(), turn(1.0), 0.6),
        (light(), turn(-1.0), 0.0),
        (light().two_sided(true), turn(-1.0), 0.6),
        // The fragment is at z = −2, so this light is 5 away in the same direction.
        (Light::new([3.0, 0.0, 2.0, 1.0]).attenuation(Some(([4.0, 8.0], rising()))), UPRIGHT, 0.8 * 0.25),
        // A directional light is as far away as its vector is long, wherever the fragment is.
        (light().attenuation(Some(([4.0, 8.0], rising()))), UPRIGHT, 0.8 * 0.25),
        (light().spot(Some(([-1.0, 0.0, 0.0], rising()))), UPRIGHT, 0.8 * 0.6),
    ] {
        assert_near(&lit(&Lighting::new(vec![light]), Source::FragmentPrimary, quaternion, FULL), grey(expected));
    }
}

#[test]
fn highlights_and_fresnel_come_from_their_tables() {
    let lighting = Lighting::new(vec![light().specular([[1.0, 0.0, 0.0], [0.0, 1.0, 1.0]])])
        .distributions([
            lookup(LookupInput::NormalHalf, |cosine| cosine * cosine),
            lookup(LookupInput::LightNormal, |cosine| cosine).map(|lookup| lookup.scale(LookupScale::Half)),
        ])
        .reflection([lookup(LookupInput::ViewHalf, |_| 0.5), None, lookup(LookupInput::ViewHalf, |it| it.powi(4))])
        .fresnel(lookup(LookupInput::NormalView, |cosine| 0.3 * cosine));
    assert_near(&lit(&lighting, Source::FragmentSecondary, UPRIGHT, FULL), [0.9, 0.4 * 0.5, 0.4 * 0.81, 0.3]);
}

#[test]
fn a_normal_map_turns_the_normal() {
    let lighting = Lighting::new(vec![light()]).bump_mode(BumpMode::Normal);
    // Red gives x = −0.6, and so z is 0.8.
    assert_near(&lit(&lighting, Source::FragmentPrimary, UPRIGHT, [51, 128, 0, 0]), grey(0.64 - 0.36));
}

#[test]
fn a_tangent_map_turns_the_tangent_and_not_the_normal() {
    let table = LightTable::signed(|input| 0.5 + 0.5 * input);
    let lighting = Lighting::new(vec![light().specular([[1.0; 3], [0.0; 3]])])
        .distributions([Some(Lookup::new(LookupInput::CosPhi, table)), None])
        .bump_mode(BumpMode::Tangent);
    // The half vector's shadow on the surface points along x, and is not brought to unit length.
    for (texel, along_x) in [([255, 128, 128, 0], 1.0), ([128, 255, 128, 0], 0.0), ([51, 230, 128, 0], -0.6)] {
        assert_near(&lit(&lighting, Source::FragmentSecondary, UPRIGHT, texel), grey(0.5 + 0.5 * HALF_SINE * along_x));
        assert_near(&lit(&lighting, Source::FragmentPrimary, UPRIGHT, texel), grey(0.8));
    }
}

#[test]
fn a_shadow_dims_a_light_but_not_its_ambient() {
    for (light, shadow, expected) in [
        (light(), Shadow::new(0), 0.2 + 0.8 * 0.4),
        (light(), Shadow::new(0).invert(true), 0.2 + 0.8 * 0.6),
        (light(), Shadow::new(0).primary(false), 1.0),
        (light().shadowed(false), Shadow::new(0), 1.0),
    ] {
        let lighting = Lighting::new(vec![light.ambient([0.2; 3])]).shadow(Some(shadow));
        assert_near(&lit(&lighting, Source::FragmentPrimary, UPRIGHT, [102; 4]), grey(expected));
    }
}
