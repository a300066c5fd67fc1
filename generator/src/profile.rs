//! Traits, the situations beside a city that people read the task differently on, and the profiles that allow them.

use std::fmt;

/// A situation beside a city that not every reading of the task allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Trait {
    /// A block of the input is beside a city and does not open onto it.
    BlockBesideCity,
    /// M is beside Z.
    CitiesTouch,
    /// The gap is beside a city, and the erased block does not open onto that city.
    GapBesideCity,
    /// The erased block opens onto a city.
    GapFeedsCity,
}

impl Trait {
    /// Every trait, in the order of their names.
    pub const ALL: &[Trait] = &[
        Trait::BlockBesideCity,
        Trait::CitiesTouch,
        Trait::GapBesideCity,
        Trait::GapFeedsCity,
    ];

    /// The name used in reports, such as `cities-touch`.
    pub fn name(self) -> &'static str {
        [
            "block-beside-city",
            "cities-touch",
            "gap-beside-city",
            "gap-feeds-city",
        ][self as usize]
    }
}

/// A set of traits. `Display` writes their names with spaces between.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Traits(u8);

impl Traits {
    /// Whether the set holds that trait.
    #[inline]
    pub fn contains(self, member: Trait) -> bool {
        self.0 & (1 << member as u8) != 0
    }

    /// The members, in the order of their names.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Trait> {
        Trait::ALL
            .iter()
            .copied()
            .filter(move |&member| self.contains(member))
    }

    #[inline]
    pub(crate) fn with(self, member: Trait, present: bool) -> Traits {
        Traits(self.0 | u8::from(present) << member as u8)
    }

    #[inline]
    pub(crate) fn is_within(self, other: Traits) -> bool {
        self.0 & !other.0 == 0
    }
}

impl fmt::Display for Traits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.iter().map(Trait::name).collect::<Vec<_>>().join(" "))
    }
}

impl fmt::Debug for Traits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

/// A reading of the task. Each profile contains those that compare less than it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Profile {
    /// No trait: valid under every reading.
    Strict,
    /// The input shows each city with its own pipe and no other block.
    #[default]
    Statement,
    /// Any puzzle.
    Loose,
}

impl Profile {
    /// From the narrowest to the widest.
    pub const ALL: &[Profile] = &[Profile::Strict, Profile::Statement, Profile::Loose];

    /// The name that `--profile` takes.
    pub fn name(self) -> &'static str {
        ["strict", "statement", "loose"][self as usize]
    }

    /// The traits that the profile's puzzles may have.
    #[inline]
    pub fn traits(self) -> Traits {
        let statement = self >= Profile::Statement;
        let loose = self == Profile::Loose;
        Traits::default()
            .with(Trait::CitiesTouch, statement)
            .with(Trait::GapBesideCity, statement)
            .with(Trait::GapFeedsCity, loose)
            .with(Trait::BlockBesideCity, loose)
    }

    /// Whether any puzzle of the profile has this size.
    pub(crate) fn fits(self, rows: usize, cols: usize) -> bool {
        rows * cols >= if self == Profile::Loose { 3 } else { 5 }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
