//! The 3D pipeline's hot kernels, and how its time grows with ten times the triangles, pixels and draws. Each line of
//! `growth` gives those a second, which stays level if the time is linear.

#![allow(missing_docs, reason = "criterion's macros make a public function")]

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput, criterion_group, criterion_main};
use magpie_cmdlist::shader::{Shader, Unit};
use magpie_cmdlist::state::*;
use magpie_cmdlist::{CommandList, Error, TextureFormat};
use magpie_emu::{Command, Emulator};
use magpie_pica::assembly::assemble;
use magpie_pica::map::{FCRAM, VRAM};

const TEXTURE: u32 = FCRAM.start;
const TEXTURE_SIDE: u32 = 256;
const VERTICES: u32 = FCRAM.start + 0x10_0000;

type Setup = fn(&mut CommandList) -> Result<(), Error>;

/// A target that is covered once, by a grid of squares with two triangles each.
#[derive(Clone, Copy)]
struct Scene {
    width: u32,
    height: u32,
    /// The squares along the width and along the height.
    grid: [u32; 2],
    /// The draws that share the squares, each with a uniform of its own.
    draws: u32,
    /// How many matrices each position goes through.
    matrices: usize,
    setup: Setup,
}

const PLAIN: Scene = Scene { width: 240, height: 400, grid: [1, 1], draws: 1, matrices: 1, setup: |_| Ok(()) };
/// Its triangles have eight pixels each.
const FINE: Scene = Scene { grid: [60, 100], ..PLAIN };

impl Scene {
    fn pixels(self) -> u32 {
        self.width * self.height
    }

    fn triangles(self) -> u32 {
        2 * self.grid[0] * self.grid[1]
    }

    fn vertices(self) -> u32 {
        3 * self.triangles()
    }

    /// Each vertex is two floats from 0 to 1.
    fn vertex_bytes(self) -> Vec<u8> {
        let [columns, rows] = self.grid;
        let square = |index: u32| {
            let corner = |[x, y]: [u32; 2]| {
                [(index % columns + x) as f32 / columns as f32, (index / columns + y) as f32 / rows as f32]
            };
            [[0, 0], [1, 0], [0, 1], [0, 1], [1, 0], [1, 1]].map(corner)
        };
        (0..columns * rows).flat_map(square).flatten().flat_map(f32::to_le_bytes).collect()
    }

    fn shader(self) -> Result<Shader, Error> {
        let matrix = "dp4 r1.x, c0, r0\n dp4 r1.y, c1, r0\n dp4 r1.z, c2, r0\n dp4 r1.w, c3, r0\n mov r0, r1\n";
        let start = "mov r0, c5\n mad r0, v0, c4, r0\n";
        let end = "mov o0, r0\n add o1, c7, v0\n mov o2, v0\n mad o3, v0, c6, v0.zzzw\n mov o4, -r0\n end";
        let program = assemble(&[start, &matrix.repeat(self.matrices), end].concat()).expect("the shader assembles");
        Shader::new(
            &program,
            &[Semantic::POSITION, Semantic::COLOR, Semantic::TEXCOORD0, Semantic::QUATERNION, Semantic::VIEW],
        )
    }

    fn list(self) -> Result<CommandList, Error> {
        let mut list = CommandList::default();
        let depth = Some((VRAM.start + 0x40_0000, DepthFormat::D16));
        list.set_target(&Target::new(VRAM.start, self.width, self.height).depth(depth))?;
        list.set_depth_test(Some(Comparison::GreaterEqual), true)?;
        list.set_shader(&self.shader()?)?;
        let identity = [0, 1, 2, 3].map(|row| [0, 1, 2, 3].map(|column| f32::from(row == column)));
        let (scale, offset, turn) = ([2.0, 2.0, 0.0, 0.0], [-1.0, -1.0, -0.5, 1.0], [0.4, 0.4, 0.0, 0.0]);
        list.set_float_uniforms(Unit::Vertex, 0, &[&identity[..], &[scale, offset, turn]].concat())?;
        list.set_attributes(&[VertexArray::new(VERTICES, vec![ArrayEntry::Input(0, AttributeFormat::F32x2)])], &[])?;
        (self.setup)(&mut list)?;
        let count = self.vertices() / self.draws;
        for draw in 0..self.draws {
            list.set_float_uniforms(Unit::Vertex, 7, &[[0.0, 0.0, draw as f32 / self.draws as f32, -0.5]])?;
            list.draw_arrays(Primitive::Triangles, draw * count, count)?;
        }
        Ok(list)
    }

    /// An emulator with the vertices in its memory, and a texture of noise.
    fn emulator(self) -> Result<Emulator, Error> {
        let noise =
            (0..2 * TEXTURE_SIDE * TEXTURE_SIDE).flat_map(|index| index.wrapping_mul(0x9E37_79B9).to_le_bytes());
        let (mut loads, mut emulator) = (CommandList::default(), Emulator::new());
        loads.load(TEXTURE, &noise.collect::<Vec<_>>())?;
        loads.load(VERTICES, &self.vertex_bytes())?;
        emulator.run(&loads)?;
        Ok(emulator)
    }

    fn measure(self, group: &mut BenchmarkGroup<'_, WallTime>, name: &str, elements: u32) {
        let (list, mut emulator) = (self.list().expect("the list is valid"), self.emulator().expect("the loads run"));
        let picture = emulator.run(&list).expect("the list runs").top_screen().expect("it draws");
        assert!(emulator.findings().is_empty(), "{name}: {:?}", emulator.findings());
        assert!(picture.pixels().iter().any(|pixel| pixel != &picture.pixels()[0]), "{name} draws one colour");
        group.throughput(Throughput::Elements(elements.into()));
        group.bench_function(name, |bencher| bencher.iter(|| emulator.run(&list)?.execute(&Command::EndFrame)));
    }
}

fn bilinear_texture() -> Texture {
    Texture::new(TEXTURE, TEXTURE_SIDE, TEXTURE_SIDE, TextureFormat::Rgba8)
        .magnify(Filter::Linear)
        .minify(Filter::Linear)
}

fn modulate(list: &mut CommandList, texture: Texture) -> Result<(), Error> {
    list.set_texture(0, Some(&texture))?;
    list.set_combiner(0, &Combiner::of(Combine::Modulate, [Source::Texture0, Source::Primary]))
}

fn bilinear(list: &mut CommandList) -> Result<(), Error> {
    modulate(list, bilinear_texture())
}

/// The bias puts every pixel between two levels.
fn mipmapped(list: &mut CommandList) -> Result<(), Error> {
    modulate(list, bilinear_texture().levels([0, 5]).mip_filter(Filter::Linear).level_bias(1.5))
}

fn blended(list: &mut CommandList) -> Result<(), Error> {
    list.set_blend(Some(Blend::default()))
}

/// Positional lights with a highlight each.
fn lit(list: &mut CommandList, lights: usize) -> Result<(), Error> {
    let light = |index| Light::new([index as f32, 1.0, 2.0, 1.0]).diffuse([0.2; 3]).specular([[0.3; 3], [0.0; 3]]);
    let highlight = Lookup::new(LookupInput::NormalHalf, LightTable::unsigned(|cosine| cosine.powi(30)));
    list.set_lighting(Some(&Lighting::new((0..lights).map(light).collect()).distributions([Some(highlight), None])))?;
    list.set_combiner(0, &Combiner::of(Combine::Add, [Source::FragmentPrimary, Source::FragmentSecondary]))
}

fn geometry(criterion: &mut Criterion) {
    let group = &mut criterion.benchmark_group("geometry");
    let scissored = Scene { matrices: 8, setup: |list| list.set_scissor(Scissor::Inside, Window::new(8, 8)), ..FINE };
    scissored.measure(group, "vertices through 8 matrices", scissored.vertices());
    FINE.measure(group, "small triangles", FINE.triangles());
    let scattered = Scene { grid: [20, 50], draws: 1000, ..PLAIN };
    scattered.measure(group, "small draws", scattered.draws);
}

fn pixels(criterion: &mut Criterion) {
    let group = &mut criterion.benchmark_group("pixels");
    let setups: [(&str, Setup); 6] = [
        ("shaded", PLAIN.setup),
        ("bilinear", bilinear),
        ("mipmapped", mipmapped),
        ("blended", blended),
        ("one light", |list| lit(list, 1)),
        ("four lights", |list| lit(list, 4)),
    ];
    setups.into_iter().for_each(|(name, setup)| Scene { setup, ..PLAIN }.measure(group, name, PLAIN.pixels()));
}

fn growth(criterion: &mut Criterion) {
    let group = &mut criterion.benchmark_group("growth");
    for times in [1, 10] {
        let scene = Scene { grid: [50, 20 * times], ..PLAIN };
        scene.measure(group, &format!("triangles/{}", scene.triangles()), scene.triangles());
        let scene = Scene { width: 960, height: 96 * times, setup: bilinear, ..PLAIN };
        scene.measure(group, &format!("pixels/{}", scene.pixels()), scene.pixels());
        let scene = Scene { grid: [20, 100], draws: 200 * times, ..PLAIN };
        scene.measure(group, &format!("draws/{}", scene.draws), scene.draws);
    }
}

criterion_group!(benches, geometry, pixels, growth);
criterion_main!(benches);
