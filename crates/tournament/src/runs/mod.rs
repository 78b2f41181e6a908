//! Runs, from the founding to their records.
//!
//! A run is planned in one transaction, which also queues its bouts in batches. Workers fight and
//! store the batches, and the last one brings the new ranking. The conductor starts runs, and
//! picks up whatever a crash left undone.

mod breeding;
mod conductor;
mod finishing;
mod founding;
pub(crate) mod planning;
mod record;
mod reruns;
mod status;
mod verify;
mod worker;

pub(crate) use self::conductor::LastStep;
pub use self::{record::*, reruns::*, status::*, verify::*};
