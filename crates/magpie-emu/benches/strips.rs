//! The time to build and to draw a strip, at one, three and ten times the usual size. Each line gives vertices a
//! second, which stays level if the time is linear.

#![allow(missing_docs, reason = "criterion's macros make a public function")]

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use magpie_cmdlist::strip::{Strip, StripLight, StripState};
use magpie_cmdlist::{Capacity, CommandList};
use magpie_emu::{Command, Emulator};

const USUAL_VERTICES: u32 = 1000;

/// Triangles of one size, which wind to and fro down the screen.
fn coordinates(vertices: u32) -> Vec<f32> {
    let vertex = |index: u32| {
        let (row, step) = (index / 100, index % 100 / 2);
        let column = if row % 2 == 0 { step } else { 49 - step };
        [column * 8, row * 2 + index % 2 * 8, 0].map(|coordinate| coordinate as f32)
    };
    (0..vertices).flat_map(vertex).collect()
}

fn build(state: &StripState, coordinates: &[f32]) -> CommandList {
    let mut list = CommandList::new(Capacity::new(64 << 20, 1));
    list.set_strip_state(state.clone()).expect("the state is valid");
    list.triangular_strip(&Strip::new(coordinates)).expect("the strip fits");
    list
}

fn strips(criterion: &mut Criterion) {
    let light = StripLight::Directional { color: [1.0; 3], towards: [0.0, 0.6, -0.8] };
    for (name, state) in
        [("plain", StripState::default()), ("lit and edged", StripState::default().lights(vec![light]).edged(true))]
    {
        let mut group = criterion.benchmark_group(name);
        for vertices in [1, 3, 10].map(|times| times * USUAL_VERTICES) {
            let coordinates = coordinates(vertices);
            let (list, mut emulator) = (build(&state, &coordinates), Emulator::new());
            group.throughput(Throughput::Elements(vertices.into()));
            group.bench_function(BenchmarkId::new("build", vertices), |bencher| {
                bencher.iter(|| build(&state, &coordinates))
            });
            group.bench_function(BenchmarkId::new("draw", vertices), |bencher| {
                bencher.iter(|| {
                    emulator.run(&list).and_then(|gpu| gpu.run([Command::EndFrame])).expect("it runs").top_screen()
                });
            });
        }
    }
}

criterion_group!(benches, strips);
criterion_main!(benches);
