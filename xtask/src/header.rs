//! Generates the C library's header.

use anyhow::{Context, Result, anyhow};

use crate::generated::{Mode, in_repository};

pub fn run(mode: &Mode) -> Result<()> {
    let library = in_repository("crates/magpie-capi");
    let config = cbindgen::Config::from_file(library.join("cbindgen.toml")).map_err(|cause| anyhow!(cause))?;
    let builder = cbindgen::Builder::new().with_config(config).with_src(library.join("src/lib.rs"));
    let mut header = Vec::new();
    builder.generate().context("cannot read magpie-capi")?.write(&mut header);
    mode.update("crates/magpie-capi/include/magpie.h", &String::from_utf8(header)?)
}
