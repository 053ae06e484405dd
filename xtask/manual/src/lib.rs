//! `cargo test -p magpie-manual` compiles each Rust snippet of the README and the manual. A failure is named after its
//! page and line.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/snippets.rs"));

#[cfg(test)]
mod tests {
    #[test]
    fn the_tutorial_shows_the_files_that_are_tested() {
        let page = include_str!("../../../docs/tutorial.md");
        assert!(page.contains(include_str!("../../../crates/magpie-gpu/tests/tutorial.rs")));
        assert!(page.contains(include_str!("../../../crates/magpie-gpu/tests/ring.pica")));
    }
}
