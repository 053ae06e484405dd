//! Under a depth test, an edge is whole where its triangle is visible, and hidden where it is not.

use magpie_cmdlist::CommandList;
use magpie_cmdlist::projection::{Surface, perspective};
use magpie_cmdlist::state::{Comparison, DepthFormat, DepthMap};
use magpie_cmdlist::strip::{InteriorStyle, LineType, Strip, StripState};

use crate::scene::{WHITE, canvas, render, rgb};

const SIZE: [u32; 2] = [160, 96];
const BLUE: [f32; 3] = [0.0, 0.0, 1.0];

type Vertices = Vec<[f32; 3]>;
type DepthTest = fn(&mut CommandList);

const NO_TEST: DepthTest = |_| {};
const GREATER: DepthTest = |list| list.set_depth_test(Some(Comparison::Greater), true).unwrap();
const GREATER_IN_16_BITS: DepthTest = |list| {
    let target = list.target().unwrap();
    list.set_target(&target.depth(Some((target.depth.unwrap().0, DepthFormat::D16)))).unwrap();
    GREATER(list);
};
const LESS: DepthTest = |list| {
    list.clear_depth(1.0, 0).unwrap();
    list.set_depth_map(DepthMap::default().scale(1.0).offset(1.0)).unwrap();
    list.set_depth_test(Some(Comparison::Less), true).unwrap();
};

fn edged() -> StripState {
    StripState::default().fill_color(BLUE).edged(true)
}

fn in_perspective(state: StripState) -> StripState {
    state.transform(Some(perspective(Surface::Screen, 1.0, 160.0 / 96.0, [0.1, 100.0]).unwrap().into()))
}

/// A strip whose rungs run from `start` by `step`, each as long as `across`.
fn ladder(start: [f32; 3], step: [f32; 3], across: [f32; 3], rungs: u8) -> Vertices {
    let vertex = |index: u8| {
        [0, 1, 2].map(|axis| start[axis] + step[axis] * f32::from(index / 2) + across[axis] * f32::from(index % 2))
    };
    (0..2 * rungs).map(vertex).collect()
}

/// The white pixels, which only perimeters have.
fn edge_pixels(test: DepthTest, strips: &[(&StripState, &Vertices)]) -> Vec<[u32; 2]> {
    let mut list = canvas(SIZE[0], SIZE[1]);
    test(&mut list);
    for &(state, vertices) in strips {
        list.set_strip_state(state.clone()).unwrap();
        list.triangular_strip(&Strip::new(vertices.as_flattened())).unwrap();
    }
    let picture = render(&list);
    let pixels = (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| [x, y]));
    pixels.filter(|&[x, y]| rgb(&picture, x, y) == WHITE).collect()
}

/// Flat strips, so that none hides a part of itself.
fn flat_scenes() -> Vec<(StripState, Vertices)> {
    let floor = ladder([-1.5, -1.0, -2.0], [0.0, 0.0, -0.9], [3.0, 0.0, 0.0], 9);
    vec![
        (edged(), ladder([20.0, 8.0, -60.0], [0.0, 11.0, -52.0], [120.0, 0.0, 0.0], 8)),
        (edged().line_width(3.0), ladder([9.3, 8.1, 800.0], [17.0, 3.0, -200.0], [7.0, 55.0, 90.0], 8)),
        (edged().perimeter_type(LineType::Dash), ladder([20.0, 8.0, 0.0], [1.0, 11.0, 90.0], [120.0, 3.0, -300.0], 8)),
        (
            edged().interior_style(InteriorStyle::Outline),
            ladder([9.0, 8.0, 0.0], [0.0, 11.0, 52.0], [99.0, 0.0, 0.0], 8),
        ),
        (in_perspective(edged()), floor),
        // This floor passes under the eye, and the next wall is seen nearly edge on.
        (in_perspective(edged()), ladder([-0.7, -0.5, 3.0], [0.1, 0.0, -5.0], [1.5, 0.0, 0.0], 3)),
        (in_perspective(edged()), ladder([0.05, -1.0, -3.0], [0.0, 0.0, -2.0], [0.0, 2.0, 0.0], 6)),
    ]
}

#[test]
fn a_visible_edge_is_whole_on_any_slope() {
    for (index, (state, vertices)) in flat_scenes().iter().enumerate() {
        let whole = edge_pixels(NO_TEST, &[(state, vertices)]);
        assert!(whole.len() > 50, "scene {index}");
        for (name, test) in [("greater", GREATER), ("16 bits", GREATER_IN_16_BITS), ("less", LESS)] {
            let lost = whole.len() - edge_pixels(test, &[(state, vertices)]).len();
            assert_eq!(lost, 0, "scene {index}, {name}");
        }
    }
}

#[test]
fn the_creases_of_a_folded_strip_are_whole() {
    let mut vertices = ladder([10.0, 10.0, 0.0], [19.5, 1.0, 0.0], [3.0, 70.0, 40.0], 8);
    vertices.chunks_mut(2).step_by(2).flatten().for_each(|vertex| vertex[2] -= 300.0);
    assert_eq!(edge_pixels(GREATER, &[(&edged(), &vertices)]), edge_pixels(NO_TEST, &[(&edged(), &vertices)]));
}

#[test]
fn an_edge_is_hidden_by_whatever_is_just_in_front() {
    let plain = StripState::default().fill_color(BLUE);
    let slope = ladder([20.0, 20.0, 0.0], [0.0, 10.0, 40.0], [120.0, 0.0, 0.0], 6);
    // The cover is parallel to the slope, and nearer by less than the slope falls in a pixel.
    let cover = ladder([0.0, 0.0, -83.0], [0.0, 96.0, 384.0], [160.0, 0.0, 0.0], 2);
    let [far, sliver] =
        [[0.0, 4.0, 0.0], [0.0, 0.01, -9.0]].map(|step| ladder([-9.0, -9.0, -42.0], step, [18.0, 0.0, 0.0], 5));
    let wall = ladder([-50.0, -50.0, -41.9], [0.0, 100.0, 0.0], [100.0, 0.0, 0.0], 2);
    let edge_on = ladder([-9.0, 0.1, -42.0], [0.0, 0.0, -9.0], [18.0, 0.0, 0.0], 5);
    let [far_state, wall_state] = [edged(), plain.clone()].map(in_perspective);
    for (hidden, front) in [
        ((&edged(), &slope), (&plain, &cover)),
        ((&far_state, &far), (&wall_state, &wall)),
        ((&far_state, &sliver), (&wall_state, &wall)),
        ((&far_state, &edge_on), (&wall_state, &wall)),
    ] {
        assert!(!edge_pixels(GREATER, &[hidden]).is_empty());
        for order in [[hidden, front], [front, hidden]] {
            assert_eq!(edge_pixels(GREATER, &order), [[0; 2]; 0], "{:?}", hidden.1);
        }
    }
}

#[test]
fn a_far_edge_is_whole_against_a_wall_just_behind_it() {
    let [floor_state, wall_state] = [edged(), StripState::default().fill_color(BLUE)].map(in_perspective);
    for height in [-0.9, -0.92, -0.94, -0.96, -0.98] {
        let floor = ladder([-2.0, height, -4.0], [0.0, 0.0, -4.0], [4.0, 0.0, 0.0], 2);
        let wall = ladder([-9.0, -9.0, -8.01], [0.0, 18.0, 0.0], [18.0, 0.0, 0.0], 2);
        let strips = [(&wall_state, &wall), (&floor_state, &floor)];
        assert_eq!(edge_pixels(GREATER, &strips), edge_pixels(NO_TEST, &strips), "at {height}");
    }
}

#[test]
fn an_edge_on_the_near_plane_is_not_clipped() {
    let at = |z| edge_pixels(NO_TEST, &[(&edged(), &ladder([9.0, 9.0, z], [0.0, 30.0, 0.0], [50.0, 0.0, 0.0], 2))]);
    assert_eq!(at(-1024.0), at(0.0));
}
