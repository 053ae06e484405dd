//! A lit, mipmapped, textured ring, with a second view of it that is rendered to a texture.

use std::f32::consts::TAU;

use magpie_gpu::glam::{Mat4, Quat, Vec3};
use magpie_gpu::prelude::*;

/// A position, a normal and texture coordinates, on a grid of 33×33 that is bent into a ring.
fn vertex(index: u16) -> [f32; 8] {
    let [u, v] = [index % 33, index / 33].map(|step| f32::from(step) / 32.0);
    let around = Quat::from_rotation_y(u * TAU);
    let normal = around * Quat::from_rotation_z(v * TAU) * Vec3::X;
    let position = around * Vec3::X + 0.4 * normal;
    [position.x, position.y, position.z, normal.x, normal.y, normal.z, 6.0 * u, 2.0 * v]
}

#[test]
fn ring() -> Result<(), Error> {
    let (mut list, mut memory) = (CommandList::default(), Allocator::default());

    // The mesh and its texture go into the GPU's memory.
    let vertices: Vec<_> = (0..33 * 33).map(vertex).collect();
    let squares = (0..32 * 33).filter(|corner| corner % 33 < 32);
    let indices: Vec<u16> = squares.flat_map(|corner| [0, 1, 33, 33, 1, 34].map(|step| corner + step)).collect();
    let layout = ArrayEntry::inputs([AttributeFormat::F32x3, AttributeFormat::F32x3, AttributeFormat::F32x2]);
    let array = list.load_vertices(&mut memory, &vertices, layout)?;
    let indices = list.load_indices(&mut memory, &indices)?;
    let colors = [[255, 170, 40, 255], [255, 250, 235, 255]];
    let pixels: Vec<_> = (0..64 * 64).map(|index| colors[(index / 16 + index / 64 / 16) % 2]).collect();
    let image = Image::rgba(64, 64, &pixels);
    let checks = list.upload_texture(&mut memory, &image, TextureFormat::Rgb565, MipLevels::All)?;

    // The shader lights each vertex, and the first combiner stage multiplies that by the texture.
    let shader = Shader::from_source(include_str!("ring.pica"))?;
    list.set_shader(&shader)?;
    list.set_uniform(&shader, "light", &[-0.4, 0.8, 0.45, 0.0])?;
    list.set_attributes(&[array], &[])?;
    list.set_texture(0, Some(&checks.filter(Filter::Linear).wrap([Wrap::Repeat; 2])))?;
    list.set_combiner(0, &Combiner::of(Combine::Modulate, [Source::Primary, Source::Texture0]))?;
    list.set_depth_test(Some(Comparison::Greater), true)?;

    // The ring is drawn from above into a texture, and then from the side for the screen.
    let inset = memory.target(128, 128, ColorFormat::Rgba8, Some(DepthFormat::D16))?;
    for (target, surface, aspect, eye, background) in [
        (inset, Surface::Texture, 1.0, Vec3::new(0.0, 4.0, 0.5), [30, 110, 120, 255]),
        (Target::default(), Surface::Screen, 400.0 / 240.0, Vec3::new(0.0, 2.0, 3.0), [16, 24, 48, 255]),
    ] {
        let projection = Mat4::from(perspective(surface, 0.8, aspect, [1.0, 9.0])?);
        list.set_target(&target)?;
        list.clear_color(background)?;
        list.clear_depth(0.0, 0)?;
        list.set_matrix(&shader, "transform", projection * Mat4::look_at_rh(eye, Vec3::ZERO, Vec3::Y))?;
        list.draw_indices(Primitive::Triangles, &indices)?;
    }

    // A strip lays the first picture over the second. Its corners are in pixels, each with its u and v.
    let corner = |[u, v]: [f32; 2]| [296.0 + 96.0 * u, 104.0 - 96.0 * v, 0.0, u, v];
    let corners = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(corner);
    list.set_depth_test(None, false)?;
    list.set_texture(0, Some(&inset.to_texture()?.filter(Filter::Linear)))?;
    let format = VertexFormat::new(2, VertexFlags::TEXTURE_MAP, FacetFlags::empty());
    list.triangular_strip_with_data(&Strip::new(corners.as_flattened()), format)?;
    list.present(&memory.framebuffer(Panel::Top)?)?;

    let mut gpu = Emulator::new();
    assert_framebuffer!(gpu.run(&list)?.top_screen());
    assert_eq!(gpu.findings(), []);
    Ok(())
}
