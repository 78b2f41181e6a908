//! The built program on small hills, each with a real PostgreSQL of its own.

mod admin;
mod backups;
mod cluster;
mod crashes;
mod entries;
mod imports;
mod limits;
mod mail;
mod own_database;
mod package;
mod promises;
mod queue;
mod reruns;
mod runs;
mod settings;
mod silences;
mod site;
mod support;
mod troubles;
mod versions;
mod workers;
