//! Names the runs of one input by what tells them apart.

use super::partition::common_place;
use crate::model::Origin;
use crate::run::run_name;
use crate::text::free_name;

/// For each run, from its place and origin: the name of that place, and its own.
pub fn names(input: &str, runs: &[(&str, Origin)]) -> Vec<(String, String)> {
    let root = common_place(runs.iter().map(|&(place, _)| place));
    let mut names: Vec<(String, String)> = Vec::new();
    for (place, origin) in runs {
        let home = match place[root.len()..].trim_start_matches('/') {
            "" => input.to_owned(),
            path => path[..path.rfind('/').map_or(0, |at| at + 1)].to_owned() + &run_name(path),
        };
        let neighbours: Vec<&Origin> = runs.iter().filter(|run| run.0 == *place).map(|run| &run.1).collect();
        let name = if neighbours.len() == 1 { home.clone() } else { by_origin(&home, origin, &neighbours) };
        let name = free_name(&name, &|name| names.iter().any(|(_, taken)| taken == name));
        names.push((home, name));
    }
    names
}

/// Such as "model epoch 2".
fn by_origin(home: &str, origin: &Origin, neighbours: &[&Origin]) -> String {
    let telling = |word: &str, field: fn(&Origin) -> &Option<String>| {
        let differs = neighbours.iter().any(|other| other.model == origin.model && field(other) != field(origin));
        field(origin).as_ref().filter(|_| differs).map(|value| format!(" {word} {value}")).unwrap_or_default()
    };
    origin.run.clone().unwrap_or_else(|| {
        let (epoch, seed) = (telling("epoch", |origin| &origin.epoch), telling("seed", |origin| &origin.seed));
        format!("{}{seed}{epoch}", origin.model.as_deref().unwrap_or(home))
    })
}
