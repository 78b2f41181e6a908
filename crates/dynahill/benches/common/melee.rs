//! The heaviest kind of round. The house's nanos kill each other, but these 16 write to the last cycle.

pub const IMPS: &str = "spl #0\nmov.i #0, 1\n";
pub const NANO_IMPS: &str =
    ";redcode-NW\nspl #1, >2367\nmov.i #3001, }2667\nadd.f #1777, -1\nmov.i #1, 1\n";
