//! The Memory Array Redcode Simulator.
