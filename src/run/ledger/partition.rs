//! Which parts of an input are one run. Parts that answer the same pair never are, however few such pairs there are.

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
    TooMany(Overlap),
}

/// Joins parts by ever weaker ties, as long as no two overlap: a stated origin, a file or folder, and at last that they
/// fit nowhere else.
pub fn runs_among(parts: &[Claim<'_>]) -> Result<Vec<Group>, Undecidable> {
    let all: Group = (0..parts.len()).collect();
    let Some(first_overlap) = overlap(parts, &all) else { return Ok(vec![all]) };
    let deepest = parts.iter().map(|part| part.path.split('/').count()).max().unwrap_or(0).min(DEEPEST_FOLDER);
    let mut groups: Vec<Group> = all.into_iter().map(|part| vec![part]).collect();
    for is_by_origin in [true, false] {
        for depth in (0..=deepest).rev() {
            groups = joined_within(parts, groups, depth, is_by_origin);
        }
    }
    if groups.len() > MAX_RUNS {
        return Err(Undecidable::TooMany(first_overlap));
    }
    let (answering, failing): (Vec<Group>, _) =
        groups.into_iter().partition(|group| !pairs_of(parts, group, false).is_empty());
    let mut runs = joined_by_fit(parts, &answering)?;
    add_failures(parts, &mut runs, failing);
    for run in &mut runs {
        crate::sorting::sort(run);
    }
    crate::sorting::sort(&mut runs);
    Ok(runs)
}

/// An epoch in which every request failed is still a sample, and no first try of the other epochs in its file.
pub fn count_failed_epochs(parts: &mut [Claim<'_>]) {
    let mut epochs = HashMap::<&str, HashSet<&String>>::default();
    for part in parts.iter() {
        epochs.entry(part.path).or_default().extend(&part.origin.epoch);
    }
    for part in parts.iter_mut().filter(|part| part.answered.is_empty() && part.origin.epoch.is_some()) {
        if epochs[part.path].len() > 1 {
            part.answered = std::mem::take(&mut part.failed);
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

fn pairs_of(parts: &[Claim<'_>], group: &[usize], are_failed: bool) -> HashSet<usize> {
    let pairs = |&part: &usize| if are_failed { &parts[part].failed } else { &parts[part].answered };
    group.iter().flat_map(pairs).copied().collect()
}

fn origin_of(parts: &[Claim<'_>], group: &[usize]) -> Origin {
    Origin::shared_by(&group.iter().map(|&part| parts[part].origin).collect::<Vec<_>>())
}

/// A retry beside two runs fits only the run whose gaps it fills. Epochs of a harness that was stopped stay apart.
fn joined_by_fit(parts: &[Claim<'_>], groups: &[Group]) -> Result<Vec<Group>, Undecidable> {
    let facts: Vec<_> = groups.iter().map(|group| (pairs_of(parts, group, false), origin_of(parts, group))).collect();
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

/// A file of errors goes to the one run that lacks its pairs. With no such run, or several, it stands alone.
fn add_failures(parts: &[Claim<'_>], runs: &mut Vec<Group>, failing: Vec<Group>) {
    let facts: Vec<_> = runs.iter().map(|run| (pairs_of(parts, run, false), origin_of(parts, run))).collect();
    for group in failing {
        let (failed, own) = (pairs_of(parts, &group, true), origin_of(parts, &group));
        let lacks_them = |&run: &usize| {
            let (answered, origin) = &facts[run];
            answered.is_disjoint(&failed) && !differ(own.model.as_ref(), origin.model.as_ref())
        };
        match (0..facts.len()).filter(lacks_them).collect::<Vec<_>>()[..] {
            [only] => runs[only].extend(group),
            _ => runs.push(group),
        }
    }
}

fn differ(one: Option<&String>, other: Option<&String>) -> bool {
    one.zip(other).is_some_and(|(one, other)| one != other)
}
