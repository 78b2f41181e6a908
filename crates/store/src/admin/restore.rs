//! Loading a backup, in one transaction, over a hill that may be in use.

use std::{
    io::{self, BufRead},
    mem,
    time::{Duration, Instant},
};

use sqlx::{AssertSqlSafe, query, raw_sql};

use super::backup::{END_OF_TABLE, HEADING, Table};
use crate::{
    Error, HillState, HillTx, Result, Store, WriteTx,
    database::{
        connection::{Connection, LONG_STATEMENT_TIME, within},
        migrations::{self, known_format},
    },
};

const CHUNK_BYTES: usize = 1 << 20;
/// How long a restore tries to get the hill to itself.
const LOCK_TIME: Duration = Duration::from_secs(60);
const GIVES_WAY: &str = "dynahill, sending a mail";
const DEADLOCK: &str = "40P01";
const LOCK_NOT_AVAILABLE: &str = "55P03";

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

impl WriteTx {
    /// Lets a restore end this transaction, which may last longer than a restore waits.
    pub(crate) async fn give_way_to_restore(&mut self) -> Result<()> {
        let set = query!("SELECT set_config('application_name', $1, true)", GIVES_WAY);
        set.fetch_one(self.db()).await?;
        Ok(())
    }
}

impl Store {
    /// Begins a transaction that all others wait for, before they have taken any lock.
    ///
    /// They also wait behind an attempt that waits, so each is short, and a pause follows it.
    pub async fn lock_everything(&self) -> Result<HillTx> {
        let deadline = Instant::now() + LOCK_TIME;
        loop {
            match self.try_lock_everything().await {
                Err(error) if error.has_code(DEADLOCK) || error.has_code(LOCK_NOT_AVAILABLE) => {}
                outcome => return outcome,
            }
            if Instant::now() > deadline {
                let seconds = LOCK_TIME.as_secs();
                return Err(damaged(&format!(
                    "another transaction, such as a backup's, has held the hill for {seconds} seconds"
                )));
            }
            tokio::time::sleep(Duration::from_secs(1)).await;
            let end = query!(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = $1
                    AND datname = current_database() AND usename = current_user",
                GIVES_WAY
            );
            end.fetch_all(&mut Connection::acquire(self.pool()).await?).await?;
        }
    }

    async fn try_lock_everything(&self) -> Result<HillTx> {
        let mut connection =
            Connection::begin(self.pool(), "BEGIN; SET LOCAL lock_timeout = '2s'").await?;
        migrations::lock(&mut connection).await?;
        let mut tx = HillTx::holding_all(connection);
        // The table `hill` is the first.
        let tables = tx.table_names().await?.join(", ");
        tx.run_text(format!("LOCK {tables}; SET LOCAL lock_timeout = '60s'")).await?;
        Ok(tx)
    }
}

impl HillTx {
    /// Replaces everything with a backup, which may come from an earlier release. The transaction
    /// is one of [`Store::lock_everything`].
    ///
    /// Returns the tables and columns in the backup that are not the hill's, and were left out.
    pub async fn restore(&mut self, backup: Backup<impl BufRead + Send>) -> Result<Vec<String>> {
        let Backup { format, rest: mut backup } = backup;
        // Whatever writes the backup sets its pace.
        self.end_when_silent_for(LONG_STATEMENT_TIME).await?;
        let HillState { edition, behaviour_version, .. } = self.hill().await?;
        let keys = self.operators_keys().await?;

        // The rows go into tables of their own format, and then take the usual way to today's.
        let old = self.table_names().await?.join(", ");
        self.run_text(format!("DROP TABLE _sqlx_migrations, {old} CASCADE")).await?;
        migrations::migrate_to(self.db(), format).await?;
        self.run_text("SET LOCAL statement_timeout = 0".to_owned()).await?;
        let left_out = self.copy_tables(&mut backup).await?;
        // A compressed backup's checksum is read with its last bytes.
        backup.fill_buf().map_err(Error::Restore)?;
        // No migration could alter a table whose checks are still to come.
        self.run_text("SET CONSTRAINTS ALL IMMEDIATE".to_owned()).await?;
        self.continue_sequences().await?;
        migrations::migrate_to(self.db(), known_format()).await?;
        self.run_text(keys).await?;

        // A server that is up must not take the pages that it has cached for current.
        self.run(query!("UPDATE hill SET edition = edition + $1 + 1", edition)).await?;
        // The processes that are up stay the same, whichever release made the backup.
        self.set_behaviour_version(behaviour_version).await?;
        // A session or a link that has ended since the backup must not come back.
        self.run(query!("DELETE FROM admin_sessions")).await?;
        self.run(query!("DELETE FROM account_keys WHERE expires_at IS NOT NULL")).await?;
        let tables = self.table_names().await?.join(", ");
        self.run_text(format!("ANALYZE {tables}")).await?;
        Ok(left_out)
    }

    /// The statements that bring back the foreign keys from an operator's tables to the hill's.
    /// Rows that are there already go unchecked, since the backup may lack what they refer to.
    async fn operators_keys(&mut self) -> Result<String> {
        let select = sqlx::query_scalar(
            "SELECT coalesce(string_agg(format('ALTER TABLE %s ADD CONSTRAINT %I %s%s;',
                conrelid::regclass, conname, pg_get_constraintdef(pg_constraint.oid),
                CASE WHEN convalidated THEN ' NOT VALID' END), ''), '')
             FROM pg_constraint JOIN pg_class ON pg_class.oid = conrelid
             WHERE confrelid = ANY($1::text[]::regclass[]) AND conrelid <> ALL($1::text[]::regclass[])
                AND relkind = 'r' AND conparentid = 0 AND pg_has_role(relowner, 'USAGE')",
        );
        Ok(select.bind(self.table_names().await?).fetch_one(self.db()).await?)
    }

    async fn copy_tables(&mut self, backup: &mut impl BufRead) -> Result<Vec<String>> {
        let misfit = || damaged("its tables do not fit its format");
        let (mut tables, mut left_out) = (self.tables().await?, Vec::new());
        loop {
            let line = read_line(backup)?;
            if line == "end" {
                return if tables.is_empty() { Ok(left_out) } else { Err(misfit()) };
            }
            let heading = line.strip_prefix("table ").and_then(|rest| rest.split_once(" \""));
            let (name, columns) = heading.ok_or_else(misfit)?;
            // Only names that the database itself gave ever reach a query.
            let Some(found) = tables.iter().position(|table| table.name == name) else {
                left_out.push(name.to_owned());
                while read_line(backup)? != END_OF_TABLE {}
                continue;
            };
            let (table, columns) = (tables.remove(found), format!("\"{columns}"));
            let ours: Vec<_> = table.columns.split(',').collect();
            let is_ours: Vec<_> = columns.split(',').map(|it| ours.contains(&it)).collect();
            let (kept, others): (Vec<_>, _) = columns.split(',').partition(|it| ours.contains(it));
            if kept != ours {
                return Err(misfit());
            }
            left_out.extend(others.iter().map(|it| format!("{name}.{}", it.trim_matches('"'))));
            self.copy_rows(&table, &is_ours, backup).await?;
        }
    }

    /// Loads those fields of each row for which `is_ours` holds.
    async fn copy_rows(
        &mut self,
        Table { name, columns }: &Table,
        is_ours: &[bool],
        backup: &mut impl BufRead,
    ) -> Result<()> {
        let begin = format!("COPY {name} ({columns}) FROM STDIN");
        let mut copy = within(LONG_STATEMENT_TIME, self.db().untimed().copy_in_raw(&begin)).await?;
        let mut chunk = String::new();
        loop {
            let row = read_line(backup)?;
            let is_last = row == END_OF_TABLE;
            if !is_last {
                let fields = row.split('\t').zip(is_ours).filter(|(_, is_ours)| **is_ours);
                chunk.extend(fields.flat_map(|(field, _)| [field, "\t"]));
                chunk.pop();
                chunk.push('\n');
            }
            if is_last || chunk.len() > CHUNK_BYTES {
                within(LONG_STATEMENT_TIME, copy.send(mem::take(&mut chunk).into_bytes())).await?;
            }
            if is_last {
                within(LONG_STATEMENT_TIME, copy.finish()).await?;
                return Ok(());
            }
        }
    }

    async fn table_names(&mut self) -> Result<Vec<String>> {
        Ok(self.tables().await?.into_iter().map(|table| table.name).collect())
    }

    async fn run_text(&mut self, sql: String) -> Result<()> {
        raw_sql(AssertSqlSafe(sql)).execute(self.db()).await?;
        Ok(())
    }

    async fn continue_sequences(&mut self) -> Result<()> {
        let steps: Vec<String> = sqlx::query_scalar(
            "SELECT format('SELECT setval(pg_get_serial_sequence(%L, %L), max(%I)) FROM %s',
                attrelid::regclass, attname, attname, attrelid::regclass)
             FROM pg_attribute WHERE attidentity <> '' AND attrelid = ANY($1::text[]::regclass[])",
        )
        .bind(self.table_names().await?)
        .fetch_all(self.db())
        .await?;
        self.run_text(steps.join(";")).await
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
