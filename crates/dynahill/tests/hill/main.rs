//! The built program on small hills, each with a real PostgreSQL of its own.

mod cluster;
mod imports;
mod runs;
mod settings;
mod support;
