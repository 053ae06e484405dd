//! Runs Cargo and other programs, and reads what Cargo knows of the workspace.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_metadata::diagnostic::Diagnostic;
use cargo_metadata::{Message, Metadata, MetadataCommand};

use crate::generated::in_repository;

/// Cargo, at the top of the repository.
pub fn command() -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(in_repository(""));
    cargo
}

/// What a program prints, if it succeeds. Its errors go to ours.
pub fn output_of(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot run {name}"))?;
    ensure!(output.status.success(), "{name} failed ({})", output.status);
    Ok(String::from_utf8(output.stdout)?)
}

/// A `cargo build` or `cargo rustc` of one package, to be run by [`messages_of`].
pub fn build(subcommand: &str, package: &str, profile: &str) -> Command {
    let mut cargo = command();
    cargo.args([subcommand, "--locked", "--message-format=json", "--package", package, "--profile", profile]);
    cargo
}

/// Runs a [`build`], and gives all that Cargo reported.
pub fn messages_of(build: &mut Command) -> Result<Vec<Message>> {
    let output = build.stderr(Stdio::inherit()).output().context("cannot run cargo")?;
    let messages: Vec<Message> = Message::parse_stream(output.stdout.as_slice()).collect::<Result<_, _>>()?;
    let rendered: String = diagnostics(&messages).filter_map(|it| it.rendered.as_deref()).collect();
    ensure!(output.status.success(), "the build failed\n{rendered}");
    Ok(messages)
}

/// What the compiler said during a build.
pub fn diagnostics(messages: &[Message]) -> impl Iterator<Item = &Diagnostic> {
    messages.iter().filter_map(|message| match message {
        Message::CompilerMessage(said) => Some(&said.message),
        _ => None,
    })
}

/// The place of the file with this name that a build made.
pub fn built_file(messages: &[Message], name: &str) -> Result<PathBuf> {
    let mut files = messages.iter().flat_map(|message| match message {
        Message::CompilerArtifact(artifact) => artifact.filenames.as_slice(),
        _ => &[],
    });
    files.find(|file| file.ends_with(name)).map(PathBuf::from).with_context(|| format!("cargo built no {name}"))
}

/// Builds the `magpie` binary, and gives its place.
pub fn build_magpie(profile: &str) -> Result<PathBuf> {
    let messages = messages_of(&mut build("build", "magpie-cli", profile))?;
    built_file(&messages, &format!("magpie{}", std::env::consts::EXE_SUFFIX))
}

/// The workspace's own packages, and its target folder.
pub fn metadata() -> Result<Metadata> {
    Ok(MetadataCommand::new().current_dir(in_repository("")).no_deps().exec()?)
}
