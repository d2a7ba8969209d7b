//! Holds the modules to their order, so that no import circle can form.

use std::fs;
use std::path::{Path, PathBuf};

/// A module may use only those in the rows above its own.
const LAYERS: &[&[&str]] = &[
    &["error", "parallel", "sorting"],
    &["model"],
    &["text"],
    &["dataset", "picture"],
    &["run"],
    &["score"],
    &["analysis"],
    &["report"],
    &["review"],
    &["api", "workspace"],
    &["fetch", "native"],
    &["cli", "fuzzing", "js", "web"],
    &["python"],
];

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

/// Tests may use any module, so their files are left out.
fn source_files(path: &Path) -> Vec<PathBuf> {
    if path.file_stem().is_some_and(|stem| stem == "tests") {
        return Vec::new();
    }
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| source_files(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|extension| extension == "rs").then(|| path.to_owned())),
    }
}

/// The modules that a file names, before any tests at its end.
fn modules_used(source: &str) -> impl Iterator<Item = &str> {
    let code = source.split("#[cfg(test)]\n#[test]").next().unwrap().split("mod tests {").next().unwrap();
    code.split("crate::").skip(1).flat_map(|path| {
        let names =
            path.strip_prefix('{').map_or(vec![path], |list| list.split(';').next().unwrap().split(',').collect());
        names
            .into_iter()
            .map(|name| name.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap())
    })
}

#[test]
fn a_module_uses_only_those_above_it() {
    let (root, mut faults) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new());
    for file in source_files(&root) {
        let top = file.strip_prefix(&root).unwrap().iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        if ["bin", "layers", "lib"].contains(&top) {
            continue;
        }
        let own = layer_of(top).unwrap_or_else(|| panic!("give the module `{top}` a place in LAYERS"));
        for used in modules_used(&fs::read_to_string(&file).unwrap()) {
            if used != top && layer_of(used).is_some_and(|layer| layer >= own) {
                faults.push(format!("{} uses `{used}`", file.display()));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn every_way_of_naming_a_module_is_seen() {
    let source =
        "use crate::run::Run;\nuse crate::{parallel, text::Json};\ncrate::score::go();\nmod tests { crate::web }";
    assert_eq!(modules_used(source).collect::<Vec<_>>(), ["run", "parallel", "text", "score"]);
}
