//! Backups: one moment of every table, in a text that any PostgreSQL version reads back.
//!
//! The first line is `dynahill backup FORMAT`, where FORMAT is the last migration. Each table
//! follows as `table NAME COLUMN,COLUMN`, its rows in the text form of `COPY`, and `\.`. The last
//! line is `end`.
//!
//! The tables are not known until then, so most queries here cannot be checked at compile time.

use std::io::Write;

use futures_util::TryStreamExt;

use crate::{
    Error, ReadTx, Result,
    database::{
        connection::{LONG_STATEMENT_TIME, SILENCE, within, within_each},
        migrations::{known_format, migrator},
    },
};

pub(super) const HEADING: &str = "dynahill backup ";
pub(super) const END_OF_TABLE: &str = "\\.";

/// One of the hill's own tables. An operator may have others beside them.
pub(super) struct Table {
    pub name: String,
    /// Each in quotes, with commas between.
    pub columns: String,
}

impl ReadTx {
    /// Writes a backup. The hill may go on meanwhile.
    pub async fn back_up(&mut self, out: &mut (impl Write + Send)) -> Result<()> {
        let failed = Error::Backup;
        // Whatever reads the backup sets its pace.
        self.end_when_silent_for(LONG_STATEMENT_TIME).await?;
        sqlx::raw_sql(
            "SET LOCAL DateStyle = ISO; SET LOCAL TimeZone = UTC; SET LOCAL statement_timeout = 0",
        )
        .execute(self.db())
        .await?;
        writeln!(out, "{HEADING}{}", known_format()).map_err(failed)?;
        for Table { name, columns } in self.tables().await? {
            writeln!(out, "table {name} {columns}").map_err(failed)?;
            let copy = format!("COPY {name} ({columns}) TO STDOUT");
            let rows = within(SILENCE, self.db().untimed().copy_out_raw(&copy)).await?;
            let mut rows = within_each(SILENCE, rows);
            while let Some(row) = rows.try_next().await? {
                out.write_all(&row).map_err(failed)?;
            }
            writeln!(out, "{END_OF_TABLE}").map_err(failed)?;
        }
        writeln!(out, "end").map_err(failed)
    }

    /// The tables in the order in which the migrations make them, and so each after those that it
    /// refers to.
    pub(super) async fn tables(&mut self) -> Result<Vec<Table>> {
        let select = sqlx::query_as(
            "SELECT name, string_agg('\"' || attname || '\"', ',' ORDER BY attnum)
             FROM unnest($1::text[]) WITH ORDINALITY AS ours (name, place)
             JOIN pg_attribute ON attrelid = to_regclass(name)
             WHERE attnum > 0 AND NOT attisdropped AND attgenerated = ''
             GROUP BY name, place ORDER BY place",
        );
        let tables = select.bind(table_names()).fetch_all(self.db()).await?;
        Ok(tables.into_iter().map(|(name, columns)| Table { name, columns }).collect())
    }
}

fn table_names() -> Vec<String> {
    let migrator = migrator();
    let definitions = migrator.iter().flat_map(|it| it.sql.as_str().split("CREATE TABLE ").skip(1));
    definitions.filter_map(|it| it.split_whitespace().next()).map(str::to_owned).collect()
}
