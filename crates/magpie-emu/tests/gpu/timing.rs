//! What makes a draw dearer, and that nothing of the host does.

use std::num::NonZeroUsize;

use magpie_cmdlist::shader::Shader;
use magpie_cmdlist::state::*;
use magpie_cmdlist::{Command, CommandList, TextureFormat};
use magpie_emu::timing::{DrawCost, FrameCost, Stage};
use magpie_emu::{Code, Emulator, Options, SimdLevel};
use magpie_pica::assembly::assemble;
use magpie_pica::map::VRAM;

use crate::scene::*;

const FREE_VRAM: u32 = VRAM.start + 0x20_0000;
const INDICES: u32 = FREE_MEMORY + 0x10_0000;

pub fn timed() -> Emulator {
    Emulator::with_options(&Options::default().timing(true))
}

fn cost(list: &CommandList) -> FrameCost {
    timed().run(list).unwrap().frame_cost().unwrap().clone()
}

#[track_caller]
fn last_draw(list: &CommandList) -> DrawCost {
    cost(list).draws.pop().expect("there is a draw that does not hang")
}

/// Covers the picture with the whole of a texture.
fn cover_with(list: &mut CommandList, texture: Texture) -> Outcome {
    list.set_texture(0, Some(&texture))?;
    list.set_combiner(0, &Combiner::of(Combine::Replace, [Source::Texture0]))?;
    list.set_shader(&pass_through(&[Semantic::POSITION, Semantic::TEXCOORD0]))?;
    cover(list, |across, down| [clip(across, down, 0.5), [down, across, 0.0, 0.0]])
}

fn textured(texture: Texture) -> DrawCost {
    let mut list = canvas(64, 64);
    cover_with(&mut list, texture).unwrap();
    last_draw(&list)
}

/// Triangles with no area, through a shader that begins with `code`.
fn indexed(code: &str, indices: impl Iterator<Item = u16>) -> DrawCost {
    let bytes: Vec<u8> = indices.flat_map(u16::to_le_bytes).collect();
    let (mut list, program) = (canvas(8, 8), assemble(&format!("{code} mov o0, v0 \n end")).unwrap());
    list.load(INDICES, &bytes).unwrap();
    list.set_shader(&Shader::new(&program, &[Semantic::POSITION]).unwrap()).unwrap();
    list.set_attributes(&[VertexArray::new(FREE_MEMORY, vec![ArrayEntry::Input(0, AttributeFormat::F32x3)])], &[])
        .unwrap();
    list.draw_elements(Primitive::Triangles, INDICES, IndexFormat::U16, bytes.len() as u32 / 2).unwrap();
    last_draw(&list)
}

#[test]
fn nothing_is_counted_unless_it_is_asked_for() -> Outcome {
    let mut list = canvas(8, 8);
    paint(&mut list, [255; 4], 0.5)?;
    let emulator = run(&list);
    assert!(emulator.frame_cost().is_none() && emulator.job_cost().is_none());
    assert_eq!(timed().run(&list)?.top_screen(), emulator.top_screen());
    Ok(())
}

#[test]
fn quads_and_tiles_on_a_shared_edge_are_paid_for_twice() -> Outcome {
    let mut list = canvas(64, 64);
    paint(&mut list, [255; 4], 0.5)?;
    let work = last_draw(&list).work;
    assert_eq!((work.shaded_vertices, work.triangles, work.vertex_shader.instructions), (4, 2, 4 * 3));
    assert_eq!((work.pixels.fragments, work.pixels.quads, work.pixels.tiles), (64 * 64, 32 * 32 + 32, 8 * 8 + 8));
    Ok(())
}

#[test]
fn overdraw_costs_more() {
    let [one, four] = [1, 4].map(|layers| {
        let mut list = canvas(128, 128);
        (0..layers).for_each(|_| paint(&mut list, [255; 4], 0.5).unwrap());
        assert_eq!(last_draw(&list).limit, Stage::Pixels);
        cost(&list).p3d_cycles.unwrap() as f64
    });
    assert!((3.8..4.0).contains(&(four / one)), "{one} and {four}");
}

#[test]
fn a_hidden_layer_is_a_little_cheaper_and_early_depth_makes_it_nearly_free() {
    let second_layer = |depth, early_test| {
        let (mut list, buffer) = (canvas(128, 128), Some((FREE_VRAM, DepthFormat::D24S8)));
        list.set_target(&Target::new(VRAM.start, 128, 128).depth(buffer).block32(true)).unwrap();
        list.set_depth_test(Some(Comparison::Greater), true).unwrap();
        list.set_early_depth_test(early_test).unwrap();
        [0.5, depth].into_iter().for_each(|depth| paint(&mut list, [255; 4], depth).unwrap());
        last_draw(&list)
    };
    let (shown, hidden) = (second_layer(0.75, None), second_layer(0.25, None));
    assert_eq!([&shown, &hidden].map(|draw| draw.work.pixels.hidden_fragments), [0, 128 * 128]);
    assert!((80..90).contains(&(hidden.cycles * 100 / shown.cycles)));
    assert!(hidden.hint().contains("early depth") && !shown.hint().contains("early depth"));
    assert!(second_layer(0.25, Some((EarlyComparison::Greater, 0))).cycles * 20 < hidden.cycles);
}

#[test]
fn longer_shaders_cost_more_and_so_do_chains() {
    let [short, long, chained] = [("", 0), ("add r1, c0, r0 \n", 60), ("add r0, c0, r0 \n", 60)]
        .map(|(line, times)| indexed(&format!("mov r0, v0 \n {}", line.repeat(times)), 0..3000));
    assert_eq!([short.limit, long.limit], [Stage::Loading, Stage::Shading]);
    assert!(short.cycles * 2 < long.cycles && long.cycles < chained.cycles);
    assert_eq!([&long, &chained].map(|draw| draw.work.vertex_shader.dependent_instructions), [3000, 60 * 3000]);
    assert!(long.hint().starts_with("63 instructions a vertex"), "{}", long.hint());
}

#[test]
fn the_vertex_cache_holds_32() {
    let shaded = |period: u16| indexed("", (0..3000).map(|at| at % period)).work;
    assert_eq!([shaded(32), shaded(33)].map(|work| work.shaded_vertices), [32, 3000]);
    assert_eq!(shaded(33).vertex_shader.instructions, 2 * 3000);
}

#[test]
fn scattered_indices_cost_more() {
    let (ordered, scattered) = (indexed("", 0..3000), indexed("", (0..3000u32).map(|at| (at * 101 % 3000) as u16)));
    assert!(scattered.cycles > ordered.cycles * 3 / 2);
    assert!(scattered.hint().contains("scattered") && !ordered.hint().contains("scattered"));
}

#[test]
fn a_texture_costs_more_in_fcram_and_in_a_larger_format() {
    let [fcram, vram] = [FREE_MEMORY, FREE_VRAM].map(|at| textured(Texture::new(at, 256, 256, TextureFormat::Rgba8)));
    let compressed = textured(Texture::new(FREE_MEMORY, 256, 256, TextureFormat::Etc1));
    assert!(fcram.cycles > 3 * vram.cycles && fcram.cycles > 3 * compressed.cycles);
    assert_eq!((fcram.limit, fcram.work.pixels.texture_bytes.vram), (Stage::Textures, 0));
    assert!(fcram.hint().contains("VRAM") && !vram.hint().contains("VRAM"));
}

#[test]
fn mipmaps_save_reads_and_are_an_estimate() {
    let texture = Texture::new(FREE_MEMORY, 256, 256, TextureFormat::Rgba8);
    let (plain, mipmapped) = (textured(texture), textured(texture.levels([0, 4])));
    // Each line of the level is read once, and those on the diagonal by both triangles.
    for (draw, side) in [(&plain, 256), (&mipmapped, 64)] {
        let times_read = draw.work.pixels.texture_bytes.fcram as f64 / f64::from(side * side * 4);
        assert!((1.0..1.15).contains(&times_read), "{times_read}");
    }
    assert!(plain.estimates.is_empty() && plain.hint().contains("mipmaps"));
    assert_eq!(Vec::from_iter(mipmapped.estimates.names()), ["mipmaps"]);
}

#[test]
fn a_procedural_texture_is_an_estimate_only_if_it_makes_a_pattern() -> Outcome {
    for (shape, source, expected) in [
        (ProceduralShape::Add, Source::Texture3, true),
        (ProceduralShape::Add, Source::Primary, false),
        (ProceduralShape::U, Source::Texture3, false),
    ] {
        let mut list = canvas(8, 8);
        list.set_procedural_texture(Some(&ProceduralTexture::new(vec![[255; 4]; 8]).shape(shape)))?;
        list.set_combiner(0, &Combiner::of(Combine::Replace, [source]))?;
        paint(&mut list, [255; 4], 0.5)?;
        assert_eq!(last_draw(&list).estimates.names().any(|name| name == "procedural-texture"), expected);
    }
    Ok(())
}

#[test]
fn threads_simd_and_observers_change_no_cycle() -> Outcome {
    let mut list = canvas(400, 240);
    let texture = Texture::new(FREE_MEMORY, 256, 256, TextureFormat::Rgb565).minify(Filter::Linear).levels([0, 3]);
    list.set_depth_test(Some(Comparison::Greater), true)?;
    cover_with(&mut list, texture.mip_filter(Filter::Linear))?;
    let corner = |at: u32| {
        let [across, down, depth] = [97, 89, 83].map(|period| (at * at % period) as f32 / period as f32);
        [clip(across * 0.3 + (at / 3 % 7) as f32 * 0.1, down, depth), [depth, across, 0.0, 0.0]]
    };
    for draw in 0..12 {
        list.set_alpha_test((draw % 3 == 0).then_some((Comparison::Greater, 10)))?;
        list.draw_immediate(Primitive::Triangles, &Vec::from_iter((draw * 15..draw * 15 + 15).map(corner)))?;
    }
    let expected = cost(&list);
    assert_eq!(expected.draws.len(), 13);
    for (threads, simd) in [(1, SimdLevel::Baseline), (2, SimdLevel::Avx2), (5, SimdLevel::Best)] {
        let options = Options::default().timing(true).threads(NonZeroUsize::new(threads).unwrap()).simd(simd);
        assert_eq!(Emulator::with_options(&options).run(&list)?.frame_cost(), Some(&expected));
    }
    let mut observed = timed();
    list.commands().try_for_each(|command| observed.execute_with(&command, |_| ()))?;
    assert_eq!(observed.frame_cost(), Some(&expected));
    Ok(())
}

#[test]
fn an_endless_shader_has_no_time_and_the_next_frame_starts_afresh() -> Outcome {
    let mut list = canvas(8, 8);
    let program = assemble("mov o0, v0 \n again: \n jmpu !b0, again \n end").unwrap();
    list.set_shader(&Shader::new(&program, &[Semantic::POSITION])?)?;
    cover(&mut list, |across, down| [clip(across, down, 0.5)])?;
    let mut emulator = timed();
    let frame = emulator.run(&list)?.run([Command::EndFrame])?.frame_cost().unwrap();
    assert_eq!([frame.p3d_cycles, frame.drawing_cycles], [Err(Code::EndlessShader); 2]);
    assert!(frame.draws.is_empty());
    let next = emulator.run(&canvas(8, 8))?.frame_cost().unwrap();
    assert!(next.number == 1 && next.drawing_cycles.is_ok());
    Ok(())
}

#[test]
fn a_frame_lists_only_so_many_jobs_and_times_them_all() {
    let fill = crate::clock::fill(VRAM.start, 16, Default::default());
    let jobs = FrameCost::MAX_LISTED + 10;
    let [one, many] = [1, jobs].map(|count| timed().run(vec![&fill; count]).unwrap().frame_cost().unwrap().clone());
    assert_eq!(many.jobs.len(), FrameCost::MAX_LISTED);
    assert_eq!(many.drawing_cycles, one.drawing_cycles.map(|cycles| cycles * jobs as u64));
}
