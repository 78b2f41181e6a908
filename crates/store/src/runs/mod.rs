//! Runs, from the founding to the sums that each leaves.

mod batches;
mod bouts;
mod broods;
mod forms;
mod founding;
mod intakes;
pub mod jobs;
mod reruns;
mod revisions;
mod standings;
mod sums;
mod workers;

pub use self::{
    batches::*, bouts::*, broods::*, founding::*, intakes::*, reruns::*, revisions::*,
    standings::*, workers::*,
};
