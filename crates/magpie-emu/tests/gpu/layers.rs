//! The emulator's modules import one another in one direction only.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each line may use only those after it, as `docs/architecture.md` says.
const LAYERS: [&[&str]; 7] =
    [&["api"], &["engine"], &["watch"], &["processor"], &["render"], &["screen", "dma"], &["base"]];

type Module = Vec<String>;

/// Each module with those that it names by a path from `crate` or from `super`. Tests may use anything.
fn imports() -> BTreeMap<Module, BTreeSet<Module>> {
    let mut sources = BTreeMap::new();
    read_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut sources);
    let imports_of = |module: &Module, source: &str| {
        let code =
            source.lines().take_while(|line| *line != "mod tests {").filter(|line| !line.trim().starts_with("//"));
        let paths = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)));
        paths.filter_map(|path| resolve(module, path, &sources)).collect()
    };
    sources.iter().map(|(module, source)| (module.clone(), imports_of(module, source))).collect()
}

fn read_folder(folder: &Path, parent: &[String], sources: &mut BTreeMap<Module, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let module = [parent, &[name.to_owned()]].concat();
        match name {
            "lib" | "tests" => {}
            _ if path.is_dir() => read_folder(&path, &module, sources),
            _ if path.extension().is_none_or(|extension| extension != "rs") => {}
            "mod" => drop(sources.insert(parent.to_vec(), fs::read_to_string(&path).unwrap())),
            _ => drop(sources.insert(module, fs::read_to_string(&path).unwrap())),
        }
    }
}

/// The innermost module that `path` names, seen from `module`.
fn resolve(module: &Module, path: &str, sources: &BTreeMap<Module, String>) -> Option<Module> {
    let (start, rest) = path.split_once("::")?;
    let mut named = match start {
        "crate" => Vec::new(),
        "super" => module[..module.len() - 1].to_vec(),
        _ => return None,
    };
    for name in rest.split("::") {
        named.push(name.to_owned());
        if !sources.contains_key(&named) {
            named.pop();
            break;
        }
    }
    Some(named)
}

#[test]
fn each_layer_uses_only_those_below_it() {
    let depth = |module: &Module| LAYERS.iter().position(|layer| layer.contains(&module[0].as_str())).unwrap();
    let imports = imports();
    assert!(imports.values().map(BTreeSet::len).sum::<usize>() > 100, "the imports were not found");
    for (module, used) in &imports {
        for other in used {
            assert!(!other.is_empty(), "{} uses a name from the crate's root", module.join("::"));
            assert!(depth(module) <= depth(other), "{} uses {}", module.join("::"), other.join("::"));
        }
    }
}

#[test]
fn no_siblings_use_one_another_in_a_circle() {
    // An import counts between the two siblings at which its paths part.
    let mut edges = BTreeSet::new();
    for (module, used) in imports() {
        for other in used {
            if let Some(fork) = module.iter().zip(&other).position(|(own, others)| own != others) {
                edges.insert((module[..=fork].join("::"), other[..=fork].join("::")));
            }
        }
    }
    // An edge on a circle has one that leads to it, and one that leads on from it.
    while let Some(end) = edges
        .iter()
        .find(|(from, to)| !edges.iter().any(|edge| edge.1 == *from) || !edges.iter().any(|edge| edge.0 == *to))
    {
        edges.remove(&end.clone());
    }
    assert!(edges.is_empty(), "these imports form circles: {edges:#?}");
}
