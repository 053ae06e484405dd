//! The reference of findings.

use anyhow::Result;
use magpie_emu::Code;

use crate::generated::Mode;

const INTRODUCTION: &str = include_str!("findings.md");

pub fn run(mode: &Mode) -> Result<()> {
    let mut page =
        format!("{INTRODUCTION}\n## Codes\n\n| Code | Severity | Certainty | On a console |\n|---|---|---|---|\n");
    page.extend(Code::ALL.iter().map(row));
    page.extend(Code::ALL.iter().map(entry));
    mode.update("docs/findings.md", &page)
}

fn row(code: &Code) -> String {
    format!("| [`{code}`](#{code}) | {} | {} | {} |\n", code.severity(), code.certainty(), code.effect())
}

fn entry(code: &Code) -> String {
    let (rule, example, effect, remedy) = (code.rule(), code.example(), code.effect(), code.remedy());
    format!(
        "\n### {code}\n\n{rule}\n\n```text\n{example}\n```\n\n- Severity: {}\n- Certainty: {}\n- On a console: {effect}\n\
         - Help: {remedy}\n- Source: {}\n",
        code.severity(),
        code.certainty(),
        code.source()
    )
}
