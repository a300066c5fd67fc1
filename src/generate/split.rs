//! Dealing puzzles out to the parts of a data set, so that no two parts share a plan and all have the same mix.

use std::cmp::Reverse;

use anyhow::{Result, ensure};
use pipefuzz_generator::{Block, Shape};

use super::key::Distinct;
use super::output::Made;

/// The most cells in each class of size, and the most steps in each class of route.
pub(crate) const SIZES: [usize; 5] = [25, 100, 225, 625, usize::MAX];
pub(crate) const ROUTES: [usize; 5] = [10, 30, 100, 300, usize::MAX];
/// Each puzzle counts once under each of these headings. A puzzle from the enumeration has a shape of its own.
const HEADINGS: [usize; 4] = [
    SIZES.len(),
    ROUTES.len(),
    Shape::ALL.len() + 1,
    Block::ALL.len(),
];

/// What is kept of a puzzle while it is dealt out.
#[derive(Clone, Copy)]
pub(super) struct Sketch {
    plan: u64,
    /// Its class under each heading.
    classes: [u8; HEADINGS.len()],
}

impl Sketch {
    pub(super) fn of(made: &Made) -> Sketch {
        let puzzle = &made.puzzle;
        let class =
            |bounds: &[usize], value: usize| bounds.iter().filter(|&&most| most < value).count();
        let shape = Shape::ALL
            .iter()
            .position(|&shape| Some(shape) == made.shape);
        let classes = [
            class(&SIZES, puzzle.cells()),
            class(&ROUTES, puzzle.steps()),
            shape.unwrap_or(Shape::ALL.len()),
            puzzle.answer().block as usize,
        ];
        // Two plans that share these bits only end up in one part.
        let plan = Distinct::Plan.key(puzzle, &mut Vec::new()) as u64;
        Sketch {
            plan,
            classes: classes.map(|class| class as u8),
        }
    }
}

/// How many puzzles a part has: in all, and by size, route, shape and answer.
#[derive(Clone)]
pub(crate) struct Mix {
    pub(crate) count: u64,
    pub(crate) classes: [Vec<u64>; HEADINGS.len()],
}

impl Mix {
    fn new() -> Mix {
        Mix {
            count: 0,
            classes: HEADINGS.map(|count| vec![0; count]),
        }
    }

    fn add(&mut self, sketch: &Sketch) {
        self.count += 1;
        for (counts, class) in self.classes.iter_mut().zip(sketch.classes) {
            counts[usize::from(class)] += 1;
        }
    }

    /// How full the part is in this puzzle's classes, where 1 for each is as full as it should end.
    fn fullness(&self, sketch: &Sketch, whole: &Mix, size: u64) -> f64 {
        let mut sum = 0.0;
        for (heading, class) in sketch.classes.map(usize::from).into_iter().enumerate() {
            sum +=
                (self.classes[heading][class] as f64 + 0.5) / whole.classes[heading][class] as f64;
        }
        sum * whole.count as f64 / size as f64
    }
}

/// The part of each puzzle, and the mix of each part.
pub(super) fn deal(sketches: &[Sketch], shares: &[u64]) -> Result<(Vec<u8>, Vec<Mix>)> {
    let sizes = sizes(sketches.len() as u64, shares)?;
    let mut whole = Mix::new();
    for sketch in sketches {
        whole.add(sketch);
    }
    let mut order: Vec<usize> = (0..sketches.len()).collect();
    order.sort_unstable_by_key(|&index| sketches[index].plan);
    let mut plans: Vec<&[usize]> = order
        .chunk_by(|&one, &other| sketches[one].plan == sketches[other].plan)
        .collect();
    ensure!(
        plans.len() >= shares.len(),
        "these puzzles have too few different plans for {} parts; allow larger boards or longer routes",
        shares.len()
    );
    // Short plans come in many places on many boards. They go first, and the many single ones then even the parts out.
    plans.sort_by_key(|puzzles| Reverse(puzzles.len()));

    let mut mixes = vec![Mix::new(); shares.len()];
    let mut parts = vec![0; sketches.len()];
    for (nth, puzzles) in plans.iter().enumerate() {
        let empty = mixes.iter().filter(|mix| mix.count == 0).count();
        let must_fill = plans.len() - nth <= empty;
        let cost = |part: usize| {
            let mix = &mixes[part];
            let overflow = (mix.count + puzzles.len() as u64).saturating_sub(sizes[part]);
            let fullness: f64 = puzzles
                .iter()
                .map(|&index| mix.fullness(&sketches[index], &whole, sizes[part]))
                .sum();
            // A large plan fills a small part quickly, which the counts so far do not show.
            let own = (HEADINGS.len() * (puzzles.len() - 1)) as f64 / 2.0 / sizes[part] as f64;
            (
                must_fill && mix.count > 0,
                overflow,
                (fullness / puzzles.len() as f64 + own).to_bits(),
            )
        };
        let part = (0..shares.len())
            .min_by_key(|&part| cost(part))
            .unwrap_or(0);
        for &index in *puzzles {
            parts[index] = part as u8;
            mixes[part].add(&sketches[index]);
        }
    }
    Ok((parts, mixes))
}

/// The first part gets what rounding leaves over.
fn sizes(count: u64, shares: &[u64]) -> Result<Vec<u64>> {
    let total: u64 = shares.iter().sum();
    let mut sizes: Vec<u64> = shares
        .iter()
        .map(|&share| (u128::from(count) * u128::from(share) / u128::from(total)) as u64)
        .collect();
    sizes[0] += count - sizes.iter().sum::<u64>();
    ensure!(
        sizes.iter().all(|&size| size > 0),
        "--split would leave a part empty; raise --cases"
    );
    Ok(sizes)
}
