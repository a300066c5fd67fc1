//! The Rust API of release 0.1, item by item. An addition leaves this file alone, and a removal stops it compiling.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::RangeInclusive;
use std::panic::{RefUnwindSafe, UnwindSafe};

use pipefuzz::{
    Answer, Block, Campaign, CampaignError, Cell, Counterexample, Flaw, Generator, Grid, Options, OptionsError,
    Profile, Puzzle, ReadError, Shape, Side, Solver, Trait, Traits, Verdict, builtin, validate,
};

macro_rules! implements {
    ($($type:ty),+ => $($bounds:tt)+) => {
        const _: fn() = || {
            fn holds<T: $($bounds)+>() {}
            $(holds::<$type>();)+
        };
    };
}

implements!(Block, Cell, Side, Profile, Trait, Traits, Verdict => Copy + Debug + Ord + Hash);
implements!(Answer, Shape => Copy + Debug + Eq + Hash);
implements!(Grid, Puzzle => Clone + Debug + Eq + Hash);
implements!(Options => Clone + Debug + Eq);
implements!(Generator => Clone);
implements!(Counterexample => Clone + Debug);
implements!(Profile, Traits => Default);
implements!(Answer, Block, Side, Grid, Profile, Shape, Traits, Verdict => Display);
implements!(Flaw, OptionsError, ReadError => Error + Clone + Eq);
implements!(CampaignError => Error);
implements!(Verdict => serde::Serialize + serde::de::DeserializeOwned);
implements!(Campaign, CampaignError => Send + Sync + Unpin + 'static);
implements!(
    Answer, Block, Cell, Counterexample, Flaw, Generator, Grid, Options, OptionsError, Profile, Puzzle, ReadError,
    Shape, Side, Trait, Traits, Verdict => Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static
);

const _: fn(Grid) -> Result<Puzzle, Flaw> = validate;
const _: fn(Grid) -> Result<pipefuzz_generator::Puzzle, pipefuzz_generator::Flaw> = pipefuzz_generator::validate;
const _: fn(&[u8]) -> Result<Grid, ReadError> = Grid::read;
const _: [fn(&Grid) -> usize; 2] = [Grid::rows, Grid::cols];
const _: fn(&Grid, usize, usize) -> Option<Cell> = Grid::cell;
const _: fn(&Flaw) -> (usize, usize) = Flaw::place;
const _: fn(&Puzzle) -> &Grid = Puzzle::grid;
const _: fn(&Puzzle) -> Answer = Puzzle::answer;
const _: fn(&Puzzle) -> Traits = Puzzle::traits;
const _: fn(&Puzzle) -> Profile = Puzzle::profile;
const _: [fn(&Puzzle) -> usize; 2] = [Puzzle::steps, Puzzle::cells];
const _: fn(Side) -> Side = Side::opposite;
const _: char = Block::Cross.symbol();
const _: fn(Block, Side) -> bool = Block::opens;
const _: fn(Profile) -> Traits = Profile::traits;
const _: fn(Traits, Trait) -> bool = Traits::contains;
const _: fn(u64) -> Options = Options::new;
const _: [fn(Options, RangeInclusive<usize>) -> Options; 2] = [Options::rows, Options::cols];
const _: fn(Options, Profile) -> Options = Options::profile;
const _: fn(Options, Shape) -> Options = Options::shape;
const _: fn(Options) -> Result<Generator, OptionsError> = Generator::new;
const _: fn(&mut Generator, u64) -> &Puzzle = Generator::case;
const _: fn(Options, u64) -> Campaign = Campaign::new;
const _: fn(&Campaign) -> Result<Vec<Counterexample>, CampaignError> = Campaign::run;

#[test]
fn enums_keep_their_variants_and_the_closed_ones_gain_none() {
    let side = |side| match side {
        Side::Up | Side::Down => 'v',
        Side::Right | Side::Left => 'h',
    };
    assert_eq!(Side::ALL.map(side), ['v', 'h', 'v', 'h']);
    let symbol = |cell| match cell {
        Cell::Empty | Cell::M | Cell::Z => ' ',
        Cell::Block(Block::Vertical) => '|',
        Cell::Block(Block::Horizontal) => '-',
        Cell::Block(Block::Cross) => '+',
        Cell::Block(Block::DownRight) => '1',
        Cell::Block(Block::UpRight) => '2',
        Cell::Block(Block::UpLeft) => '3',
        Cell::Block(Block::DownLeft) => '4',
    };
    assert_eq!(Block::ALL.map(Cell::Block).map(symbol), Block::ALL.map(Block::symbol));

    let profiles = [Profile::Strict, Profile::Statement, Profile::Loose];
    assert!(Profile::ALL.starts_with(&profiles));
    assert_eq!(profiles.map(Profile::name), ["strict", "statement", "loose"]);
    let traits = [Trait::BlockBesideCity, Trait::CitiesTouch, Trait::GapBesideCity, Trait::GapFeedsCity];
    assert!(Trait::ALL.starts_with(&traits) && Profile::Loose.traits().iter().take(4).eq(traits));
    assert_eq!(traits.map(Trait::name), ["block-beside-city", "cities-touch", "gap-beside-city", "gap-feeds-city"]);

    use Shape::*;
    let shapes = [Walk, Short, Winding, Spiral, Serpentine, Border, Weave, Tangle];
    assert!(Shape::ALL.starts_with(&shapes));
    assert_eq!(shapes.map(Shape::name).join(" "), "walk short winding spiral serpentine border weave tangle");
    use Verdict::*;
    assert_eq!(
        [Ok, WrongAnswer, RuntimeError, TimeLimit, MemoryLimit, OutputLimit, CompileError].map(Verdict::name).join(" "),
        "ok wrong-answer runtime-error time-limit memory-limit output-limit compile-error"
    );
}

#[test]
fn a_solver_needs_two_methods_and_a_counterexample_has_its_fields() {
    struct Corner;
    impl Solver for Corner {
        fn name(&self) -> &str {
            "corner"
        }

        fn solve(&self, _: &Grid) -> Option<Answer> {
            Some(Answer { row: 1_usize, col: 1_usize, block: Block::Cross })
        }
    }
    assert_eq!((&Corner as &dyn Solver).name(), "corner");
    let campaign = Campaign::new(Options::new(1), 20).solver(builtin(&String::from("brute-force")).unwrap());
    let [Counterexample { solver, failures, puzzle, verdict, got, .. }] = &campaign.solver(Corner).run().unwrap()[..]
    else {
        panic!("exactly one solver is wrong");
    };
    let fields: (&String, &u64, &Puzzle, &Verdict, &String) = (solver, failures, puzzle, verdict, got);
    assert_eq!(
        (fields.0.as_str(), *fields.1, *fields.3, fields.4.as_str()),
        ("corner", 20, Verdict::WrongAnswer, "1 1 +")
    );
}
