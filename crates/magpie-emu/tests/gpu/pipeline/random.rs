//! Random scenes give the same bytes and findings on every host. `MAGPIE_SCENES` sets how many are tried.

use std::collections::HashSet;
use std::num::NonZeroUsize;

use magpie_cmdlist::shader::GeometryMode;
use magpie_cmdlist::{ColorFormat, TextureFormat};
use magpie_emu::{Options, SimdLevel};
use magpie_pica::register::*;
use magpie_pica::shader::{DESCRIPTORS, Instruction};

use super::*;

/// Three bands, and enough pixels for threads to share them.
const SIDE: u32 = 96;
const DEPTHS: u32 = VRAM.start + 0x10_0000;
const VERTICES: u32 = 64;
const OUTPUTS: [[Semantic; 4]; 7] = [
    Semantic::POSITION,
    Semantic::COLOR,
    Semantic::QUATERNION,
    Semantic::VIEW,
    TEXCOORD0_WITH_W,
    Semantic::TEXCOORD1,
    Semantic::TEXCOORD2,
];
/// The starts of the names of registers that can all be random, with pixels still drawn.
const HARMLESS: [&str; 8] =
    ["LIGHT", "TEXUNIT3", "TEXUNIT#_PARAM", "TEXUNIT#_LOD", "TEXUNIT#_TYPE", "TEXENV_", "GAS", "BLEND"];

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    fn word(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB) >> 32) as u32
    }

    pub fn below(&mut self, limit: u32) -> u32 {
        self.word() % limit
    }

    pub fn one_in(&mut self, chances: u32) -> bool {
        self.below(chances) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    /// Mostly within ±1.25, and now and then as awkward as can be.
    fn number(&mut self) -> f32 {
        match self.below(80) {
            0 => self.pick(&[f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY]),
            1 => self.pick(&[0.0, -0.0, 1.0, 1e-19, 1e-40, 3e9, -3e9, f32::MAX]),
            2 => f32::from_bits(self.word()),
            _ => self.below(2561) as f32 / 1024.0 - 1.25,
        }
    }

    fn vector(&mut self) -> Vector {
        [(); 4].map(|()| self.number())
    }

    fn vertex(&mut self) -> [Vector; 7] {
        let mut inputs = [(); 7].map(|()| self.vector());
        inputs[0][2] = 0.5 * inputs[0][2] - 0.5;
        inputs[0][3] = 0.5 * inputs[0][3] + if self.one_in(16) { 0.0 } else { 1.0 };
        inputs
    }

    /// Flow goes forwards but for a rare chance, because an endless shader takes long to be stopped.
    fn instruction(&mut self, address: u32) -> String {
        let target = if self.one_in(100) { self.below(address) } else { address + 1 + self.below(5) };
        let (count, condition) = (self.below(4), self.pick(&["cmp.x", "!cmp.y", "cmp.x || cmp.y", "!cmp.x && cmp.y"]));
        match self.below(20) {
            0 | 1 => format!("{} {condition}, {target}, {count}", self.pick(&["ifc", "callc"])),
            2 => format!("{} b{count}, {target}, {count}", self.pick(&["ifu", "callu"])),
            3 => format!("for i{count}, {target}"),
            4 => format!("jmpc {condition}, {target}"),
            5 => format!("breakc {condition}"),
            6 | 7 => format!("cmp c{count}, lt, ge, r{}", self.below(7)),
            8 => format!("mova a0.xy, r{}", self.below(7)),
            9 => format!(".word {:#x}", self.word()),
            _ => {
                let mut words = std::iter::repeat_with(|| self.word());
                format!(".word {:#x}", words.find(|&word| Instruction(word).opcode().source_count() > 0).unwrap())
            }
        }
    }

    /// Each of `vertices` goes from its inputs, through random instructions, to the outputs.
    fn shader(&mut self, vertices: &[(&str, u32, &str)]) -> Shader {
        let mut lines = Vec::new();
        for &(bank, first, ending) in vertices {
            lines.extend((0..7).map(|nth| format!("mov r{nth}, {bank}{}", first + nth)));
            for _ in 0..self.below(12) {
                lines.push(self.instruction(lines.len() as u32));
            }
            lines.extend(std::iter::repeat_n("nop".to_owned(), 3));
            lines.extend((0..7).map(|nth| format!("mov o{nth}, r{nth}")));
            lines.extend(ending.lines().map(str::to_owned));
        }
        let mut program = assemble(&(lines.join("\n") + "\nend")).unwrap();
        program.descriptors.resize_with(DESCRIPTORS, || self.word());
        Shader::new(&program, &OUTPUTS).unwrap()
    }

    fn set_shaders(&mut self, list: &mut CommandList) -> Outcome {
        let vertex = self.shader(&[("v", 0, "")]);
        let (mode, bank, firsts) = match self.below(12) {
            0 => (GeometryMode::Point, "v", [0, 7, 4]),
            1 => (GeometryMode::Fixed { vertices: 3, first_uniform: 8 }, "c", [8, 15, 22]),
            2 => (GeometryMode::Variable { full_vertices: 3 }, "c", [1, 8, 15]),
            _ => return list.set_shader(&vertex),
        };
        let endings = ["setemit 0\nemit", "setemit 1\nemit", "setemit 2, prim\nemit"];
        let geometry = self.shader(&[0, 1, 2].map(|slot| (bank, firsts[slot], endings[slot])));
        list.set_shaders(&vertex, &geometry.geometry(mode), 2)
    }

    fn set_fragment_state(&mut self, list: &mut CommandList) -> Outcome {
        for unit in 0..3 {
            let [width, height] = [(); 2].map(|()| 8 << self.below(3));
            let faces = [1, 2, 3, 4, 5].map(|face| SPARE_VRAM + 0x800 * face);
            let mode = if unit == 0 { self.pick(TextureMode::ALL) } else { TextureMode::Flat };
            let texture = Texture::new(SPARE_VRAM, width, height, TextureFormat::Rgba8).mode(mode).other_faces(faces);
            list.set_texture(unit, Some(&texture))?;
        }
        write_field(list, texunit_config::ENABLE3, 1)?;
        list.set_lighting(Some(&Lighting::new(vec![Light::new([1.0; 4]).specular([[0.5; 3]; 2])])))?;
        for stage in 0..6 {
            let sources = [Source::Previous, self.pick(Source::ALL), self.pick(Source::ALL)];
            let function = if self.one_in(3) { self.pick(Combine::ALL) } else { Combine::Interpolate };
            list.set_combiner(stage, &Combiner::of(function, sources).constant(self.word().to_le_bytes()))?;
        }
        list.set_blend(self.one_in(2).then(Blend::default))?;
        list.set_alpha_test(self.one_in(4).then_some((Comparison::Greater, 30)))?;
        list.set_early_depth_test(self.one_in(4).then_some((EarlyComparison::Greater, 0)))?;
        let stencil = StencilTest::new(Comparison::GreaterEqual, 3).pass(self.pick(StencilAction::ALL));
        list.set_stencil_test(self.one_in(4).then_some(stencil))?;
        list.set_depth_test(self.one_in(2).then_some(Comparison::Greater), true)
    }

    fn fill_tables(&mut self, list: &mut CommandList) -> Outcome {
        let lighting = (0..24).map(|table| (lighting_lut_index::TABLE, table, lighting_lut_data::ID));
        let procedural = (0..6).map(|table| (proctex_lut::TABLE, table, proctex_lut_data::ID));
        let others = [(fog_lut_index::INDEX, 0, fog_lut_data::ID), (gas_lut_index::INDEX, 0, gas_lut_data::ID)];
        for (field, value, port) in lighting.chain(procedural).chain(others) {
            list.write_register(field.ids[0], field.encode(value))?;
            (0..256).try_for_each(|_| list.write_register(port, self.word()))?;
        }
        Ok(())
    }

    /// Changes one field of a register from its value in `words`. Buffers stay in VRAM, or leave memory.
    fn mutate(&mut self, list: &mut CommandList, words: &mut [u32], register: &Register) -> Outcome {
        let (id, field) = (self.pick(register.ids), self.pick(register.fields));
        let value = match field.kind {
            Kind::Address => self.pick(&[VRAM.start, VRAM.start + 0x1000, DEPTHS, SPARE_VRAM, VRAM.end - 0x100, 0]) / 8,
            Kind::Float(format) => format.encode(self.number()),
            _ => self.word() >> self.pick(&[0, 0, 25, 29]),
        };
        let word = &mut words[usize::from(id)];
        *word = *word & !field.mask() | field.encode(value);
        list.write_register(id, *word)
    }

    /// A scene that draws with every unit, whose state and shaders then change between its draws.
    fn scene(&mut self) -> Result<CommandList, magpie_cmdlist::Error> {
        let mut list = CommandList::default().allow_hazards();
        let format = self.pick(&[ColorFormat::Rgba8, ColorFormat::Rgba8, ColorFormat::Rgb8, ColorFormat::Rgb565]);
        let depth = Some((DEPTHS, self.pick(DepthFormat::ALL)));
        list.set_target(&Target::new(VRAM.start, SIDE, SIDE).format(format).depth(depth).block32(self.one_in(4)))?;
        list.load(SPARE_VRAM, &(0..0x4000).map(|_| self.word() as u8).collect::<Vec<_>>())?;
        list.load(SPARE_VRAM + 0x4000, &(0..64).map(|_| self.below(12) as u8).collect::<Vec<_>>())?;
        load_vertices(&mut list, &(0..VERTICES).map(|_| self.vertex()).collect::<Vec<_>>())?;
        load_uniforms(&mut list, &(0..96).map(|_| self.vector()).collect::<Vec<_>>())?;
        for index in 0..4 {
            list.set_integer_uniform(Unit::Vertex, index, (self.word() & !0xFC).to_le_bytes())?;
            list.set_boolean_uniform(Unit::Vertex, index, self.one_in(2))?;
        }
        self.set_fragment_state(&mut list)?;
        list.set_shader(&pass_through(&OUTPUTS))?;
        // These indices are all zero. They draw nothing, and make the pass long enough for threads to share.
        list.draw_elements(Primitive::Triangles, FREE_MEMORY + 0x1_0000, IndexFormat::U8, 4098)?;
        let mut words = inspect_last_draw(&list, |draw| draw.registers().to_vec());
        self.fill_tables(&mut list)?;

        let state: Vec<_> = all().filter(|it| it.role == Role::State && !it.fields.is_empty()).collect();
        for start in HARMLESS {
            let changes = self.pick(&[0, 1, 12]);
            for register in state.iter().filter(|register| register.name.starts_with(start)) {
                (0..changes * register.ids.len()).try_for_each(|_| self.mutate(&mut list, &mut words, register))?;
            }
        }
        for _ in 0..10 {
            if self.one_in(2) {
                self.set_shaders(&mut list)?;
            }
            for _ in 0..self.below(6) {
                let register = self.pick(&state);
                self.mutate(&mut list, &mut words, register)?;
            }
            self.draw(&mut list)?;
        }
        Ok(list)
    }

    fn draw(&mut self, list: &mut CommandList) -> Outcome {
        let (primitive, count) = (self.pick(Primitive::ALL), 1 + self.below(20));
        let first = self.below(VERTICES - count);
        // The builder refuses arrays that a mutation has sent out of memory, and the emulator must take them too.
        match self.below(4) {
            0 => draw_on(list, first, count),
            1 => list.draw_elements(primitive, SPARE_VRAM + 0x4000, IndexFormat::U8, count),
            _ => list.draw_arrays(primitive, first, count),
        }
        .or_else(|_| draw_on(list, first, count))
    }
}

fn run_on(list: &CommandList, simd: SimdLevel, threads: usize) -> Emulator {
    let mut emulator =
        Emulator::with_options(&Options::default().simd(simd).threads(NonZeroUsize::new(threads).unwrap()));
    emulator.run(list).unwrap();
    emulator
}

fn vram(emulator: &Emulator) -> &[u8] {
    emulator.read_memory(VRAM.start, VRAM.len()).unwrap()
}

#[test]
fn random_scenes_are_the_same_at_every_simd_level_and_thread_count() {
    let scenes = std::env::var("MAGPIE_SCENES").map_or(48, |count| count.parse().unwrap());
    let mut colorful = 0;
    for seed in 0..scenes {
        println!("scene {seed}");
        let list = Random(seed).scene().unwrap();
        let reference = run_on(&list, SimdLevel::Best, 1);
        for (simd, threads) in [(SimdLevel::Baseline, 1), (SimdLevel::Avx2, 3), (SimdLevel::Best, 3)] {
            let other = run_on(&list, simd, threads);
            assert!(vram(&other) == vram(&reference), "scene {seed} differs at {simd:?} on {threads} threads");
            assert_eq!(other.findings(), reference.findings(), "scene {seed} at {simd:?} on {threads} threads");
        }
        let words: HashSet<_> = vram(&reference).chunks(4).take((SIDE * SIDE) as usize).collect();
        colorful += u64::from(words.len() > 100);
    }
    println!("{colorful} of {scenes} scenes have many colours");
    assert!(colorful * 2 > scenes);
}
