//! Each page's script. Its source is small modules, which are joined so that the page is one file.

macro_rules! modules {
    ($($path:literal),* $(,)?) => { &[$(include_str!(concat!("../assets/", $path, ".js"))),*] };
}

/// In these lists, each module comes after those that it imports.
const SHARED: &[&str] = modules!["shared/dom", "shared/blobs", "shared/plane", "shared/paint"];
const FAILURES: &[&str] = modules!["failures/main"];
const REPORT: &[&str] = modules![
    "report/data",
    "report/buffers",
    "report/coverage",
    "report/geometry",
    "report/choice",
    "report/scene",
    "report/timeline",
    "report/draw-order",
    "report/draw-list",
    "report/overlay",
    "report/zoom",
    "report/viewer",
    "report/screens",
    "report/tabs/state",
    "report/tabs/textures",
    "report/tabs/shader",
    "report/tabs/findings",
    "report/tabs/cost",
    "report/tabs/why",
    "report/tabs/vertices",
    "report/tabs/pixel",
    "report/tabs/all",
    "report/page",
    "report/main",
];

pub fn of_report() -> String {
    joined(REPORT)
}

pub fn of_failures() -> String {
    joined(FAILURES)
}

/// As one module they have nothing left to import, so no two may have the same name at their top level.
fn joined(own: &[&str]) -> String {
    let lines = SHARED.iter().chain(own).flat_map(|module| module.lines());
    lines.filter(|line| !line.starts_with("import ")).collect::<Vec<_>>().join("\n")
}
