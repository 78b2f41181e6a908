//! The ids, each a type of its own so that none can be passed for another.

use std::{fmt, num::ParseIntError, str::FromStr};

use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($(#[$attribute:meta])* $name:ident($visibility:vis $number:ty);)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, sqlx::Type)]
        #[sqlx(transparent)]
        $(#[$attribute])*
        pub struct $name($visibility $number);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

ids! {
    /// Warriors are numbered from 1, without gaps. Each side hill numbers its own.
    WarriorId(pub i32);
    SideHillId(pub i32);
    /// Reruns are numbered from 1, without gaps.
    RerunId(pub i32);
    MailId(pub i64);
    AccountId(pub i32);
    /// Names one of an account's sessions, tokens or links, and is no secret.
    KeyId(pub i64);
    /// Names one revision of one run: `run × 1000 + revision`.
    RevisionId(pub(crate) i32);
    /// Names a bout by its run, revision and index, so that no crash can change it.
    #[derive(utoipa::ToSchema)]
    BoutId(pub i64);
}

impl FromStr for WarriorId {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        text.parse().map(Self)
    }
}

/// The rules of side hills know warriors by plain numbers.
impl From<u32> for WarriorId {
    fn from(number: u32) -> Self {
        Self(number as i32)
    }
}

impl WarriorId {
    pub fn number(self) -> u32 {
        self.0 as u32
    }
}

impl RevisionId {
    /// Nothing, if either number is out of range.
    pub fn new(run: i32, revision: i32) -> Option<Self> {
        let is_valid = run >= 1 && (1..1000).contains(&revision);
        run.checked_mul(1000)?.checked_add(revision).filter(|_| is_valid).map(Self)
    }

    pub fn run(self) -> i32 {
        self.0 / 1000
    }

    /// The revision's number within its run, from 1.
    pub fn revision(self) -> i32 {
        self.0 % 1000
    }

    /// The first and last id that its bouts can have.
    pub(crate) fn bout_range(self) -> (i64, i64) {
        (BoutId::new(self, 0).0, BoutId::new(self, BoutId::PER_REVISION as i32 - 1).0)
    }
}

impl BoutId {
    /// How many bouts of one revision can be told apart.
    pub const PER_REVISION: i64 = 10_000_000;

    /// The bout at `index` in a revision's schedule.
    pub fn new(revision: RevisionId, index: i32) -> Self {
        Self(i64::from(revision.0) * Self::PER_REVISION + i64::from(index))
    }

    pub fn revision(self) -> RevisionId {
        RevisionId(i32::try_from(self.0 / Self::PER_REVISION).unwrap_or(0))
    }

    pub fn index(self) -> i32 {
        (self.0 % Self::PER_REVISION) as i32
    }
}
