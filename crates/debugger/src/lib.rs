//! Rounds turn by turn, under the hill's rules: the record that the viewer plays, and the autopsy.
//!
//! ```
//! use debugger::{Autopsy, Examination, Fight, Program};
//!
//! let runner = Program::read(b"nop 0\n", "runner").unwrap();
//! let imp = Program::read(b"mov 0, 1\n", "imp").unwrap();
//! let examined = Examination::new(Fight::drawn(&runner, Some(&imp), 1, 10), 0).finish()?;
//! let autopsy = Autopsy::of(&runner, &[examined]);
//! assert_eq!((autopsy.lost, autopsy.self_inflicted), (10, 10));
//! # Ok::<(), debugger::Error>(())
//! ```

mod autopsy;
mod fight;
mod program;
mod record;

pub use autopsy::{Autopsy, Examination, Examined, Hits, Moment};
pub use fight::{Approach, Error, Fight, Round, RoundResult};
pub use program::{Listing, Program};
pub use record::Record;
