//! Backups: one moment of every table, in a text that any PostgreSQL version reads back.
//!
//! The first line is `dynahill backup FORMAT`, where FORMAT is the last migration. Each table
//! follows as `table NAME COLUMN,COLUMN`, its rows in the text form of `COPY`, and `\.`. The last
//! line is `end`.
//!
//! The tables are not known until then, so most queries here cannot be checked at compile time.

use std::io::{self, BufRead, Write};

use futures_util::TryStreamExt;
use sqlx::{AssertSqlSafe, Connection, migrate::MigrateError, query};

use crate::{
    Error, HillState, HillTx, ReadTx, Result,
    database::migrations::{MIGRATOR, known_format},
};

const HEADING: &str = "dynahill backup ";
const END_OF_TABLE: &str = "\\.";
const DEADLOCK: &str = "40P01";
const CHUNK_BYTES: usize = 1 << 20;

/// A backup whose first line shows that this release can restore it.
pub struct Backup<R> {
    format: i64,
    rest: R,
}

impl<R: BufRead> Backup<R> {
    /// Reads the first line.
    pub fn open(mut reader: R) -> Result<Self> {
        let heading = read_line(&mut reader).unwrap_or_default();
        let format = heading.strip_prefix(HEADING).and_then(|format| format.parse().ok());
        let format = format.ok_or_else(|| damaged("it is not a DynaHill backup"))?;
        if format > known_format() {
            return Err(Error::NewerRelease { stored: format, known: known_format() });
        }
        Ok(Self { format, rest: reader })
    }
}

impl ReadTx {
    /// Writes a backup. The hill may go on meanwhile.
    pub async fn back_up(&mut self, out: &mut (impl Write + Send)) -> Result<()> {
        let failed = Error::Backup;
        sqlx::raw_sql("SET LOCAL DateStyle = ISO; SET LOCAL TimeZone = UTC")
            .execute(self.db())
            .await?;
        writeln!(out, "{HEADING}{}", known_format()).map_err(failed)?;
        for (table, columns) in self.tables().await? {
            writeln!(out, "table {table} {columns}").map_err(failed)?;
            let copy = format!("COPY {table} ({columns}) TO STDOUT");
            let mut rows = self.db().copy_out_raw(&copy).await?;
            while let Some(row) = rows.try_next().await? {
                out.write_all(&row).map_err(failed)?;
            }
            writeln!(out, "{END_OF_TABLE}").map_err(failed)?;
        }
        writeln!(out, "end").map_err(failed)
    }

    /// The hill's tables with their columns, each after those that it refers to.
    async fn tables(&mut self) -> Result<Vec<(String, String)>> {
        let ours: Vec<&str> = MIGRATOR
            .iter()
            .flat_map(|migration| migration.sql.as_str().split("CREATE TABLE ").skip(1))
            .filter_map(|definition| definition.split_whitespace().next())
            .collect();
        let select = sqlx::query_as(
            "WITH RECURSIVE depths (oid, depth) AS (
                SELECT to_regclass(name)::oid, 0 FROM unnest($1::text[]) AS name
                UNION
                SELECT conrelid, depth + 1 FROM depths JOIN pg_constraint ON confrelid = depths.oid
                WHERE conrelid <> confrelid
             )
             SELECT oid::regclass::text,
                (SELECT string_agg('\"' || attname || '\"', ',' ORDER BY attnum) FROM pg_attribute
                 WHERE attrelid = oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '')
             FROM depths WHERE oid IS NOT NULL GROUP BY oid ORDER BY max(depth), 1",
        );
        Ok(select.bind(ours).fetch_all(self.db()).await?)
    }
}

impl HillTx {
    /// Replaces everything with a backup, which may come from an earlier release.
    pub async fn restore(&mut self, backup: Backup<impl BufRead + Send>) -> Result<()> {
        let Backup { format, mut rest } = backup;
        let backup = &mut rest;
        let HillState { edition, behaviour_version, .. } = self.hill().await?;

        // The rows go into tables of their own format, and then take the usual way to today's.
        let old: Vec<String> = self.tables().await?.into_iter().map(|(table, _)| table).collect();
        self.lock_tables(&old.join(", ")).await?;
        let drop = format!("DROP TABLE _sqlx_migrations, {} CASCADE", old.join(", "));
        sqlx::raw_sql(AssertSqlSafe(drop)).execute(self.db()).await?;
        let failed = |error: MigrateError| Error::Migration(error.into());
        MIGRATOR.run_to(format, self.db()).await.map_err(failed)?;
        let mut tables = self.tables().await?;
        loop {
            let line = read_line(backup)?;
            if line == "end" && tables.is_empty() {
                break;
            }
            // Only names that the database itself gave ever reach a query.
            let found = tables
                .iter()
                .position(|(table, columns)| line == format!("table {table} {columns}"));
            let (table, columns) =
                tables.remove(found.ok_or_else(|| damaged("its tables do not fit its format"))?);
            self.copy_in(&table, &columns, backup).await?;
        }
        // A compressed backup's checksum is read with its last bytes.
        backup.fill_buf().map_err(Error::Restore)?;
        self.continue_sequences().await?;
        MIGRATOR.run(self.db()).await.map_err(failed)?;

        // A server that is up must not take the pages that it has cached for current.
        self.run(query!("UPDATE hill SET edition = edition + $1", edition)).await?;
        // The processes that are up stay the same, whichever release made the backup.
        self.set_behaviour_version(behaviour_version).await?;
        // A session that has ended since the backup must not come back.
        self.run(query!("DELETE FROM admin_sessions")).await?;
        sqlx::raw_sql("ANALYZE").execute(self.db()).await?;
        Ok(())
    }

    async fn copy_in(
        &mut self,
        table: &str,
        columns: &str,
        backup: &mut impl BufRead,
    ) -> Result<()> {
        let mut copy =
            self.db().copy_in_raw(&format!("COPY {table} ({columns}) FROM STDIN")).await?;
        let mut chunk = String::new();
        loop {
            let row = read_line(backup)?;
            let is_last = row == END_OF_TABLE;
            if !is_last {
                chunk.extend([&row, "\n"]);
            }
            if is_last || chunk.len() > CHUNK_BYTES {
                copy.send(std::mem::take(&mut chunk).into_bytes()).await?;
            }
            if is_last {
                copy.finish().await?;
                return Ok(());
            }
        }
    }

    /// A server that is up takes these locks in other orders, so an attempt can end in a deadlock.
    async fn lock_tables(&mut self, tables: &str) -> Result<()> {
        loop {
            let mut attempt = self.db().begin().await?;
            let lock = sqlx::raw_sql(AssertSqlSafe(format!("LOCK TABLE {tables}")));
            match lock.execute(&mut *attempt).await {
                Err(sqlx::Error::Database(error))
                    if error.code().is_some_and(|code| code == DEADLOCK) =>
                {
                    attempt.rollback().await?
                }
                locked => return Ok(locked.and(attempt.commit().await)?),
            }
        }
    }

    async fn continue_sequences(&mut self) -> Result<()> {
        let steps: Vec<String> = sqlx::query_scalar(
            "SELECT format('SELECT setval(pg_get_serial_sequence(%L, %L), max(%I)) FROM %s',
                attrelid::regclass, attname, attname, attrelid::regclass)
             FROM pg_attribute WHERE attidentity <> '' AND attrelid = ANY($1::text[]::regclass[])",
        )
        .bind(self.tables().await?.into_iter().map(|(table, _)| table).collect::<Vec<_>>())
        .fetch_all(self.db())
        .await?;
        for step in steps {
            sqlx::raw_sql(AssertSqlSafe(step)).execute(self.db()).await?;
        }
        Ok(())
    }
}

fn read_line(backup: &mut impl BufRead) -> Result<String> {
    let mut line = String::new();
    backup.read_line(&mut line).map_err(Error::Restore)?;
    if line.pop() == Some('\n') { Ok(line) } else { Err(damaged("it is cut short")) }
}

fn damaged(cause: &str) -> Error {
    Error::Restore(io::Error::other(cause))
}
