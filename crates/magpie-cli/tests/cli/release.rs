//! What a new user and a packager run first.

use crate::interface::subcommands;
use crate::{Folder, fixture};

#[test]
fn the_demo_draws_the_cube_and_gives_its_script() {
    let folder = Folder::new();
    folder.succeeds("demo --script cube.mgs");
    assert_eq!(folder.read("cube.mgs"), fixture("cube.mgs"));
    folder.succeeds("run cube.mgs");
    assert_eq!(folder.read("demo.png"), folder.read("frames/top_0000.png"));
    folder.refuses("demo --out missing/demo.png", "cannot write missing/demo.png");
}

#[test]
fn every_subcommand_has_a_manual_page_and_completions() {
    let folder = Folder::new();
    folder.succeeds("manual pages");
    let (pages, completions) = (folder.names_in("pages"), folder.succeeds("completions fish").out);
    assert_eq!(pages.len(), subcommands().len() + 1, "{pages:?}");
    for name in subcommands() {
        assert!(pages.contains(&format!("magpie-{name}.1")), "{name}");
        assert!(completions.contains(&format!("-a \"{name}\"")), "{name}");
    }
}
