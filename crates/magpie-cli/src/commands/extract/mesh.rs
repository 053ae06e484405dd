//! A draw's vertices as text.

use std::io::{self, Write};

use magpie_emu::DrawMesh;

/// The triangles, with attribute 0 as the position: nearly always the model's own coordinates.
pub fn write_obj(out: &mut impl Write, mesh: &DrawMesh) -> io::Result<()> {
    for vertex in &mesh.vertices {
        let [x, y, z, _] = vertex.inputs.first().copied().unwrap_or_default();
        writeln!(out, "v {x} {y} {z}")?;
    }
    mesh.triangles.iter().try_for_each(|[a, b, c]| writeln!(out, "f {} {} {}", a + 1, b + 1, c + 1))
}

/// A row for each vertex: its index, its attributes, the shader's outputs, and its position in clip space.
pub fn write_csv(out: &mut impl Write, mesh: &DrawMesh) -> io::Result<()> {
    write!(out, "index")?;
    if let Some(first) = mesh.vertices.first() {
        let inputs = (0..first.inputs.len()).map(|number| format!("attribute{number}"));
        let outputs = (0..first.outputs.len()).map(|number| format!("output{number}"));
        for name in inputs.chain(outputs).chain(first.position.map(|_| "clip".into())) {
            write!(out, ",{name}_x,{name}_y,{name}_z,{name}_w")?;
        }
    }
    for vertex in &mesh.vertices {
        write!(out, "\n{}", vertex.index)?;
        let vectors = vertex.inputs.iter().chain(&vertex.outputs).chain(&vertex.position);
        vectors.flatten().try_for_each(|component| write!(out, ",{component}"))?;
    }
    writeln!(out)
}
