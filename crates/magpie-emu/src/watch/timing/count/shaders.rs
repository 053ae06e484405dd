//! How many of a shader's instructions must wait for the one before.

use magpie_pica::shader::Opcode;

use crate::render::geometry::shader::Shader;
use crate::watch::timing::ShaderWork;

/// The most instructions that are looked at for each draw.
const SAMPLE: usize = 512;

/// Shaders run with no counting, so the share that waits is taken from the code between the entry point and END.
pub fn shader(shader: &Shader, instructions: u64) -> ShaderWork {
    let code = shader.program.operations.get(usize::from(shader.entry)..).unwrap_or_default();
    let (mut seen, mut waiting) = (1, 0);
    for pair in code.windows(2).take(SAMPLE).take_while(|pair| pair[0].opcode != Opcode::End) {
        let (before, operation) = (&pair[0], &pair[1]);
        let has_result = before.opcode.source_count() > 0 && !matches!(before.opcode, Opcode::Mova | Opcode::Cmp);
        let mut sources = operation.operands[..operation.opcode.source_count()].iter();
        waiting += u64::from(has_result && sources.any(|source| source.register() == Some(before.destination)));
        seen += 1;
    }
    ShaderWork { instructions, dependent_instructions: instructions.saturating_mul(waiting) / seen }
}
