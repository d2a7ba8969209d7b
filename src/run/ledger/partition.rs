//! Which parts of an input are one run. Parts that answer the same pair never are, however few such pairs there are.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use crate::model::Origin;

/// Finding the last parts that belong together takes time in the square of this.
pub const MAX_RUNS: usize = 100;
/// Folders below this depth are not told apart.
const DEEPEST_FOLDER: usize = 16;

/// The records of one file that state one origin.
pub struct Claim<'a> {
    pub path: &'a str,
    pub origin: &'a Origin,
    pub answered: Vec<usize>,
    /// Its other pairs, which tell no runs apart.
    pub failed: Vec<usize>,
}

/// Parts, by their positions.
pub type Group = Vec<usize>;

/// Two parts that answer one pair.
#[derive(Clone, Copy)]
pub struct Overlap {
    pub parts: [usize; 2],
    pub pair: usize,
}

pub enum Undecidable {
    /// This part could be of the same run as either of two that overlap.
    Ambiguous(usize, Overlap),
    TooMany(Option<Overlap>),
}

/// Joins parts by ever weaker ties, as long as no two overlap: a stated origin, a file or folder, and at last that they
/// fit nowhere else.
pub fn runs_among(parts: &[Claim<'_>]) -> Result<Vec<Group>, Undecidable> {
    let (all, loose): (Group, Group) = (0..parts.len()).partition(|&part| !parts[part].answered.is_empty());
    let mut runs = match overlap(parts, &all) {
        Some(first_overlap) => told_apart(parts, all, first_overlap)?,
        None => Vec::from_iter((!all.is_empty()).then_some(all)),
    };
    add_loose(parts, &mut runs, loose)?;
    for run in &mut runs {
        crate::sorting::sort(run);
    }
    crate::sorting::sort(&mut runs);
    Ok(runs)
}

fn told_apart(parts: &[Claim<'_>], all: Group, first_overlap: Overlap) -> Result<Vec<Group>, Undecidable> {
    let deepest = parts.iter().map(|part| part.path.split('/').count()).max().unwrap_or(0).min(DEEPEST_FOLDER);
    let mut groups: Vec<Group> = all.into_iter().map(|part| vec![part]).collect();
    for is_by_origin in [true, false] {
        for depth in (0..=deepest).rev() {
            groups = joined_within(parts, groups, depth, is_by_origin);
        }
    }
    if groups.len() > MAX_RUNS {
        return Err(Undecidable::TooMany(Some(first_overlap)));
    }
    joined_by_fit(parts, &groups)
}

/// Records that name no model, in a file whose other records name one, differ from those in nothing that is stated.
pub fn loosen_unnamed(parts: &mut [Claim<'_>]) {
    let mut models = HashMap::<_, usize>::default();
    let key = |part: &Claim<'_>| (part.path.to_owned(), Origin { model: None, ..part.origin.clone() });
    for part in parts.iter().filter(|part| part.origin.model.is_some() && !part.answered.is_empty()) {
        *models.entry(key(part)).or_default() += 1;
    }
    for part in parts.iter_mut().filter(|part| part.origin.model.is_none()) {
        if !models.is_empty() && models.get(&key(part)) == Some(&1) {
            part.failed.append(&mut part.answered);
        }
    }
}

/// The deepest file or folder that holds all these paths.
pub fn common_place<'a>(paths: impl IntoIterator<Item = &'a str>) -> &'a str {
    let common = |place: &'a str, path: &'a str| {
        upper(place, place.split('/').zip(path.split('/')).take_while(|(ours, theirs)| ours == theirs).count())
    };
    paths.into_iter().reduce(common).unwrap_or_default()
}

/// The first `depth` names of a path.
fn upper(path: &str, depth: usize) -> &str {
    let end = |before| path.match_indices('/').nth(before).map_or(path.len(), |(at, _)| at);
    &path[..depth.checked_sub(1).map_or(0, end)]
}

fn overlap(parts: &[Claim<'_>], members: &[usize]) -> Option<Overlap> {
    let mut owners = HashMap::default();
    let mut claims = members.iter().flat_map(|&part| parts[part].answered.iter().map(move |&pair| (part, pair)));
    let is_shared = |(part, pair)| {
        let owner = *owners.entry(pair).or_insert(part);
        (owner != part).then_some(Overlap { parts: [owner, part], pair })
    };
    if members.len() < 2 { None } else { claims.find_map(is_shared) }
}

/// Joins the groups that lie in one place at this depth, unless any two there overlap.
fn joined_within(parts: &[Claim<'_>], groups: Vec<Group>, depth: usize, is_by_origin: bool) -> Vec<Group> {
    let (mut neighbours, mut joined) = (IndexMap::<_, Vec<Group>>::new(), Vec::new());
    for group in groups {
        let origin = Some(parts[group[0]].origin).filter(|_| is_by_origin);
        if origin == Some(&Origin::default()) {
            joined.push(group);
        } else {
            let place = common_place(group.iter().map(|&part| parts[part].path));
            neighbours.entry((origin, upper(place, depth))).or_default().push(group);
        }
    }
    for groups in neighbours.into_values() {
        let whole = groups.concat();
        if overlap(parts, &whole).is_none() { joined.push(whole) } else { joined.extend(groups) }
    }
    joined
}

fn answered_by(parts: &[Claim<'_>], group: &[usize]) -> HashSet<usize> {
    group.iter().flat_map(|&part| &parts[part].answered).copied().collect()
}

fn origin_of(parts: &[Claim<'_>], group: &[usize]) -> Origin {
    Origin::shared_by(&group.iter().map(|&part| parts[part].origin).collect::<Vec<_>>())
}

/// A retry beside two runs fits only the run whose gaps it fills. Epochs of a harness that was stopped stay apart.
fn joined_by_fit(parts: &[Claim<'_>], groups: &[Group]) -> Result<Vec<Group>, Undecidable> {
    let facts: Vec<_> = groups.iter().map(|group| (answered_by(parts, group), origin_of(parts, group))).collect();
    let fits = |one: usize, other: usize| {
        let ((ours, our_origin), (theirs, their_origin)) = (&facts[one], &facts[other]);
        one == other || ours.is_disjoint(theirs) && !differ(our_origin.epoch.as_ref(), their_origin.epoch.as_ref())
    };
    let fitting: Vec<Vec<usize>> =
        (0..groups.len()).map(|one| (0..groups.len()).filter(|&other| fits(one, other)).collect()).collect();
    let members = |of: &[usize]| of.iter().flat_map(|&group| &groups[group]).copied().collect::<Group>();
    let mut runs = Vec::new();
    for (group, mates) in fitting.iter().enumerate() {
        if let Some(overlap) = overlap(parts, &members(mates)) {
            return Err(Undecidable::Ambiguous(groups[group][0], overlap));
        }
        if mates.iter().any(|&mate| fitting[mate] != *mates) {
            runs.push(groups[group].clone());
        } else if mates[0] == group {
            runs.push(members(mates));
        }
    }
    Ok(runs)
}

/// Errors change no score of the run that they join, so they go to the nearest that they could belong to. Where two are
/// as near, they join neither. They are a run only if they state what no run does, as an epoch that failed wholly.
fn add_loose(parts: &[Claim<'_>], runs: &mut Vec<Group>, loose: Group) -> Result<(), Undecidable> {
    let describe = |run: &Group| {
        (answered_by(parts, run), origin_of(parts, run), run.iter().map(|&part| parts[part].path).collect())
    };
    let mut facts: Vec<(HashSet<usize>, Origin, BTreeSet<&str>)> = runs.iter().map(describe).collect();
    for part in loose {
        let Claim { path, origin: own, failed, .. } = &parts[part];
        let nearness = |(answered, origin, paths): &(HashSet<usize>, Origin, BTreeSet<&str>)| {
            let fills_gaps = !answered.is_empty() && failed.iter().all(|pair| !answered.contains(pair));
            let is_other = [(&own.run, &origin.run), (&own.model, &origin.model), (&own.seed, &origin.seed)]
                .iter()
                .any(|(ours, theirs)| differ(ours.as_ref(), theirs.as_ref()));
            let beside = paths.range(..=*path).next_back().into_iter().chain(paths.range(*path..).next());
            let shared = beside
                .map(|other| path.bytes().zip(other.bytes()).take_while(|(ours, theirs)| ours == theirs).count())
                .max();
            let could_be = !differ(own.epoch.as_ref(), origin.epoch.as_ref()) && (!is_other || fills_gaps);
            could_be.then_some((!is_other, shared, fills_gaps))
        };
        let ranks: Vec<_> = facts.iter().map(nearness).collect();
        match ranks.iter().flatten().max() {
            Some(best) => {
                if let [only] =
                    (0..ranks.len()).filter(|&run| ranks[run].as_ref() == Some(best)).collect::<Vec<_>>()[..]
                {
                    runs[only].push(part);
                }
            }
            None if runs.len() == MAX_RUNS => return Err(Undecidable::TooMany(None)),
            None => {
                runs.push(vec![part]);
                facts.push(describe(&vec![part]));
            }
        }
    }
    Ok(())
}

fn differ(one: Option<&String>, other: Option<&String>) -> bool {
    one.zip(other).is_some_and(|(one, other)| one != other)
}
