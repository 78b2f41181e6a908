//! Columns whose types know nothing of sqlx. `sqlx.toml` says which columns these are.

use hill::{Category, Segment};
use sqlx::{Decode, Postgres, error::BoxDynError, postgres::PgValueRef};
use style::Style;

/// A value that has been converted from its stored form.
#[derive(Debug)]
pub(crate) struct Column<T>(pub T);

macro_rules! columns {
    ($($stored:ty => $value:ty),*) => {$(
        impl Decode<'_, Postgres> for Column<$value> {
            fn decode(value: PgValueRef<'_>) -> Result<Self, BoxDynError> {
                Ok(Self(<$stored as Decode<Postgres>>::decode(value)?.try_into()?))
            }
        }

        impl From<Column<$value>> for $value {
            fn from(column: Column<$value>) -> Self {
                column.0
            }
        }
    )*};
}

columns!(String => Category, String => Style, i16 => Segment, i64 => u32);
