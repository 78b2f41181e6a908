//! The rules of the DynaHill, as pure functions: no database, clock or network.

mod category;

pub use category::Category;
