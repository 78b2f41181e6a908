//! The built program on small hills, each with a real PostgreSQL of its own.

mod backups;
mod cluster;
mod imports;
mod reruns;
mod runs;
mod settings;
mod site;
mod support;
mod workers;
