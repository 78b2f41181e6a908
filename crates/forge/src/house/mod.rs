//! How the House renews itself: whom it breeds from, and whom it retires to make room.

mod matings;
mod retiring;

pub use self::{
    matings::{Brood, Child, Mating, Parent},
    retiring::{Resident, leavers},
};

/// The family that a house warrior's first strategy line names, such as "Paper behind a Q^4 scan".
pub fn family_of(strategy: &str) -> &str {
    let family = strategy.lines().next().and_then(|line| line.split_once(", "));
    family.map_or("House warrior", |(family, _)| family)
}
