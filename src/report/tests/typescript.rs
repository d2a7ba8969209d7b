//! Writes the npm package's types of the report from the Rust types.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use crate::report::Report;

const HEAD: &str = "// `cargo test` writes this file from the Rust types of the report. Do not edit it.

/** A 95% interval. */
export type Interval = [low: number, high: number];
";

#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::new();
        // Only our own types have a path.
        if T::output_path().is_some() {
            let declaration = format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&config));
            if self.0.insert(T::ident(&config), declaration).is_none() {
                T::visit_dependencies(self);
            }
        }
    }
}

fn declarations() -> String {
    let mut all = Declarations::default();
    all.visit::<Report>();
    let text: String = all.0.into_values().collect();
    let text = text.replace("[number, number]", "Interval").replace("`None`", "`null`");
    // A map has every name of its keys, except that an empty density is left out.
    HEAD.to_owned() + &text.replace("]?:", "]:").replace("in Density]:", "in Density]?:")
}

#[test]
fn the_npm_package_declares_the_report_as_it_is() {
    let (path, wanted) = (concat!(env!("CARGO_MANIFEST_DIR"), "/src/js/package/types.d.ts"), declarations());
    if std::fs::read_to_string(path).unwrap() != wanted {
        std::fs::write(path, wanted).unwrap();
        panic!("types.d.ts was out of date. It has been written again, so commit it");
    }
}
