//! Whatever the builder accepts, a console accepts. The calls have arguments near the edge of what is valid.

use std::cell::RefCell;
use std::collections::BTreeMap;

use magpie_cmdlist::shader::{GeometryMode, Shader, Unit, assemble};
use magpie_cmdlist::state::*;
use magpie_cmdlist::strip::{InteriorStyle, Strip, StripLight, StripState};
use magpie_cmdlist::{BlockCopy, ColorFormat, CommandList, Downscale, Fill, FillWidth, Framebuffer, Lines, Panel};
use magpie_cmdlist::{TextureFormat, Tiling, Transfer};
use magpie_emu::{Emulator, Severity};
use magpie_pica::map::{FCRAM, VRAM};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::scene::Outcome;

/// Turns random numbers into choices.
struct Dice(std::array::IntoIter<u16, 32>);

impl Dice {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[usize::from(self.0.next().unwrap()) % choices.len()].clone()
    }

    fn flag(&mut self) -> bool {
        self.pick(&[false, true])
    }

    fn address(&mut self) -> u32 {
        let bases = [
            VRAM.start,
            VRAM.start + 0x10_0000,
            VRAM.start + 0x30_0000,
            VRAM.end - 0x4000,
            FCRAM.start,
            FCRAM.end - 0x4000,
        ];
        self.pick(&bases) + self.pick(&[0, 0, 0, 0, 0, 0x1000, 128, 64, 16, 8])
    }

    fn side(&mut self) -> u16 {
        self.pick(&[8, 16, 32, 64, 64, 64, 128, 128, 68, 72, 96])
    }

    fn lines(&mut self) -> Lines {
        Lines { address: self.address(), unit: self.pick(&[0, 16, 48, 256]), interval: self.pick(&[0, 0, 16, 512]) }
    }

    fn shader(&mut self) -> Shader {
        let third = self.pick(&["mov o2, v2", "mov o2, v2", "mov o2.xy, v2", ""]);
        let [first, second] = [0; 2].map(|_| {
            let risky = self.pick(&["mova a0.x, c0", "mov o1.w, c0", "mov o2.zw, c0", "add r0, v0, v1", "break"]);
            self.pick(&["", "", "", risky])
        });
        let program = assemble(&format!("mov o0, v0\nmov o1, v1\n{first}\n{second}\n{third}\nend")).unwrap();
        Shader::new(&program, &[Semantic::POSITION, Semantic::COLOR, Semantic::TEXCOORD0][..self.pick(&[1, 2, 3])])
            .unwrap()
    }
}

type Call = fn(&mut CommandList, &mut Dice) -> Outcome;

const CALLS: &[(&str, Call)] = &[
    ("target", |list, dice| {
        let target = Target::new(dice.address(), dice.side().into(), dice.side().into());
        let depth = dice.flag().then(|| (dice.address(), dice.pick(DepthFormat::ALL)));
        list.set_target(&target.format(dice.pick(&ColorFormat::ALL)).depth(depth).block32(dice.flag()))
    }),
    ("texture", |list, dice| {
        let texture =
            Texture::new(dice.address(), dice.side().into(), dice.side().into(), dice.pick(&TextureFormat::ALL));
        let faces = [1, 2, 3, 4, 5].map(|face| texture.address + face * dice.pick(&[0x1000, 0x1000, 0x1000, 0x1020]));
        let texture = texture.levels([0, dice.pick(&[0, 0, 1, 3])]).other_faces(faces);
        let unit = dice.pick(&[0, 1, 2]);
        list.set_texture(
            unit,
            Some(&texture.mode(if dice.flag() { dice.pick(TextureMode::ALL) } else { TextureMode::Flat })),
        )?;
        list.set_combiner(
            1,
            &Combiner::of(
                Combine::Add,
                [Source::Previous, [Source::Texture0, Source::Texture1, Source::Texture2][unit]],
            ),
        )
    }),
    ("tests", |list, dice| {
        list.set_depth_test(dice.flag().then(|| dice.pick(Comparison::ALL)), dice.flag())?;
        list.set_stencil_test(dice.pick(&[None, None, Some(StencilTest::new(Comparison::Always, 1))]))?;
        list.set_scissor(dice.pick(Scissor::ALL), Window::new(dice.pick(&[0, 1, 50]), 50))
    }),
    ("rasterizer", |list, dice| {
        list.set_viewport(Window::new(dice.pick(&[0, 1, 64, 1024]), 64).origin([dice.pick(&[0, -9, 500]), 0]))?;
        list.set_clip_plane(dice.flag().then(|| [dice.pick(&[1.0, 1e30, f32::NAN]); 4]))?;
        list.set_early_depth_test(dice.pick(&[None, None, None, Some((EarlyComparison::Greater, 0))]))
    }),
    ("combiner", |list, dice| {
        let combiner = Combiner::of(dice.pick(Combine::ALL), [0; 3].map(|_| dice.pick(Source::ALL)));
        list.set_combiner(dice.pick(&[0, 1, 5]), &combiner)?;
        list.set_blend(dice.flag().then(|| Blend::default().color_factors([dice.pick(BlendFactor::ALL); 2])))
    }),
    ("effects", |list, dice| {
        list.set_fragment_mode(dice.pick(FragmentMode::ALL))?;
        list.set_fog(dice.flag().then(|| Fog::new([9; 3], FogTable::new(|depth| depth))).as_ref())?;
        list.set_procedural_texture(dice.flag().then(|| ProceduralTexture::new(vec![[9; 4]; 2])).as_ref())?;
        let lights = vec![Light::new([0.0, 0.0, dice.pick(&[1.0, 0.0, f32::NAN]), 0.0]); dice.pick(&[1, 8])];
        list.set_lighting(dice.flag().then(|| Lighting::new(lights)).as_ref())?;
        if dice.flag() { list.set_gas(Some(&Gas::new([[9; 3]; 9]))) } else { Ok(()) }
    }),
    ("shader", |list, dice| list.set_shader(&dice.shader())),
    ("geometry shader", |list, dice| {
        let program = assemble("setemit 0, prim\nmov o0, v0\nemit\nend").unwrap();
        let geometry = Shader::new(&program, &[Semantic::POSITION])?.geometry(GeometryMode::Point);
        list.set_shaders(&dice.shader(), &geometry, dice.pick(&[1, 3, 9]))
    }),
    ("uniforms", |list, dice| {
        list.set_float_uniforms(
            dice.pick(&[Unit::Vertex, Unit::Geometry]),
            0,
            &[[dice.pick(&[1.0, f32::NAN, f32::INFINITY]); 4]],
        )
    }),
    ("attributes", |list, dice| {
        let inputs = ArrayEntry::inputs([0; 3].map(|_| dice.pick(AttributeFormat::ALL)));
        let entries = [&inputs[..dice.pick(&[1, 2, 3])], dice.pick(&[&[][..], &[ArrayEntry::Padding(1)]])].concat();
        list.set_attributes(&[VertexArray::new(dice.address(), entries)], dice.pick(&[&[][..], &[(3, [1.0; 4])]]))
    }),
    ("arrays", |list, dice| {
        list.draw_arrays(dice.pick(Primitive::ALL), dice.pick(&[0, 3, 4000]), dice.pick(&[1, 3, 7]))
    }),
    ("indices", |list, dice| {
        let indices = list.load_indices(&mut Default::default(), &[0, 1, dice.pick(&[2u16, 4000])])?;
        list.draw_indices(dice.pick(Primitive::ALL), &indices)
    }),
    ("immediate", |list, dice| {
        let corner = |x, y| [[x, y, -0.5, 1.0], [1.0; 4], [x, y, 0.0, 0.0]];
        list.draw_immediate(dice.pick(Primitive::ALL), &[corner(0.0, 0.0), corner(0.1, 0.0), corner(0.0, 0.1)])
    }),
    ("strip", |list, dice| {
        use InteriorStyle::*;
        let state = StripState::default().interior_style(dice.pick(&[
            Solid,
            Hollow,
            Outline,
            Point,
            Pattern { size: [8.0; 2] },
        ]));
        let lights = dice.pick(&[vec![], vec![StripLight::Positional { color: [1.0; 3], position: [0.0; 3] }]]);
        let transform = dice.flag().then(|| [0; 4].map(|_| [0; 4].map(|_| dice.pick(&[0.0, 0.01, -1.0, 1e9]))));
        list.set_strip_state(
            state.lights(lights).transform(transform).edged(dice.flag()).cull_back_faces(dice.flag()),
        )?;
        // Each line is a draw, so lines that sample their own target would read pixels that nothing has flushed.
        if list.strip_state().edged || matches!(list.strip_state().interior_style, Outline | Point) {
            (0..3).try_for_each(|unit| list.set_texture(unit, None))?;
        }
        list.triangular_strip(&Strip::new(&[0.0, 0.0, 0.0, 9.0, 0.0, 0.0, 0.0, dice.pick(&[0.0, 9.0, 1e9]), 0.0]))
    }),
    ("clear", |list, dice| if dice.flag() { list.clear_color([9; 4]) } else { list.clear_depth(0.0, 0) }),
    ("fill", |list, dice| {
        let width = dice.pick(&[FillWidth::Bits16, FillWidth::Bits24, FillWidth::Bits32]);
        list.fill(Fill { address: dice.address(), size: dice.pick(&[0, 8, 48, 0x4000]), width, ..Fill::default() })
    }),
    ("transfer", |list, dice| {
        let usual = Transfer::new(dice.address(), dice.address(), dice.side(), dice.side());
        list.transfer(Transfer {
            source_width: usual.width + dice.pick(&[0, 0, 8, 64]),
            source_format: if dice.flag() { ColorFormat::Rgba8 } else { dice.pick(&ColorFormat::ALL) },
            target_format: dice.pick(&ColorFormat::ALL),
            tiling: dice.pick(&[Tiling::TiledToLinear, Tiling::LinearToTiled, Tiling::TiledToTiled]),
            downscale: dice.pick(Downscale::ALL),
            flip: dice.flag(),
            block32: dice.pick(&[false, false, true]),
            ..usual
        })
    }),
    ("copy", |list, dice| {
        list.block_copy(BlockCopy {
            source: dice.lines(),
            target: dice.lines(),
            total: dice.pick(&[0, 16, 176, 192, 0x4000]),
        })
    }),
    ("present", |list, dice| {
        let framebuffer = Framebuffer::new(dice.pick(&[Panel::Top, Panel::Bottom]), dice.address());
        list.present(&framebuffer.format(dice.pick(&ColorFormat::ALL)))?;
        list.end_frame()
    }),
];

/// Warnings about what the calls meant, which the builder cannot know, and about a rule that the sources dispute.
const THE_CALLER_S_OWN: &[&str] =
    &["texture-never-written", "screen-format-mismatch", "nan-position", "texture-unit-off", "output-amended"];

#[test]
fn whatever_the_builder_accepts_raises_no_error() {
    // `PROPTEST_CASES` can ask for more.
    let cases = ProptestConfig::default().cases.max(400);
    let config =
        ProptestConfig { cases, rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..Default::default() };
    let accepted = RefCell::new(BTreeMap::<&str, u32>::new());
    let calls = prop::collection::vec((0..CALLS.len(), any::<[u16; 32]>()), 1..48);
    let outcome = TestRunner::new(config).run(&calls, |calls| {
        let mut list = CommandList::default();
        for (index, numbers) in calls {
            let (name, call) = CALLS[index];
            *accepted.borrow_mut().entry(name).or_default() +=
                u32::from(call(&mut list, &mut Dice(numbers.into_iter())).is_ok());
        }
        let mut emulator = Emulator::new();
        emulator.run(&list).unwrap();
        for finding in emulator.findings() {
            let is_the_caller_s =
                finding.code.severity() != Severity::Error && THE_CALLER_S_OWN.contains(&finding.code.name());
            prop_assert!(is_the_caller_s, "{finding:?}");
        }
        Ok(())
    });
    outcome.unwrap();
    // A builder that refused everything would pass too.
    assert!(accepted.borrow().values().all(|&count| count >= 20), "{accepted:?}");
}
