//! `magpie explain`: the rule behind a finding.

use std::process::ExitCode;

use anyhow::Result;
use magpie_emu::Code;

use crate::findings::parse_code;
use crate::output;

const EXAMPLES: &str = "\
Examples:
  magpie explain missing-finalize
  magpie explain";

/// Give the rule behind a finding, with an example and its source
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The code that `magpie check` prints in brackets [default: list every code]
    #[arg(value_parser = parse_code)]
    code: Option<Code>,
}

pub fn execute(arguments: &Arguments) -> Result<ExitCode> {
    let summary = |code: &Code| format!("{code:<28}{:<9}{}", code.severity(), code.effect());
    match arguments.code {
        Some(code) => output::print(explanation(code)),
        None => Code::ALL.iter().map(summary).try_for_each(output::print),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn explanation(code: Code) -> String {
    let (rule, effect, remedy, source) = (code.rule(), code.effect(), code.remedy(), code.source());
    let certainty = code.certainty();
    let example = code.example().replace('\n', "\n    ");
    format!(
        "{}[{code}]\n\n{rule}\n\nOn a console: {effect}.\nHelp: {remedy}.\n\n\
         Example, as part of a script:\n\n    {example}\n\nCertainty: {certainty} ({}).\nSource: {source}.",
        code.severity(),
        certainty.meaning()
    )
}
