mod audit;
mod causes;
mod combining;
mod comparison;
mod coverage;
mod explanation;
mod intervals;
mod tuning;

use super::Random;

const HIT: &str = "nav B=0.1,0.2";
const ELSEWHERE: &str = "nav B=0.7,0.2";

fn happens(random: &mut Random, chance: f64) -> bool {
    (random.below(1_000_000) as f64) < chance * 1e6
}
