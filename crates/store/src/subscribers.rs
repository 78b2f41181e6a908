//! Who is sent reports, and on which warriors.

use hill::Segment;

use crate::{Result, RevisionId, Tx, WarriorId};

/// A warrior that fought in a revision, and a confirmed address that follows it.
#[derive(Clone, sqlx::FromRow)]
pub struct Followed {
    /// The keyed hash of the address.
    pub address_hash: Vec<u8>,
    /// The address, encrypted.
    pub sealed_address: Vec<u8>,
    /// The warrior.
    pub warrior: WarriorId,
    /// Whether its author asked for a report on every run.
    pub is_verbose: bool,
    /// Whether it has had a report before.
    pub reported: bool,
    /// The segment that it fought in.
    #[sqlx(try_from = "i16")]
    pub segment: Segment,
    /// Its place in the new ranking.
    pub next_rank: i32,
}

impl Tx {
    /// Lets an address follow a warrior. A new address is not confirmed.
    pub async fn subscribe(
        &mut self,
        address_hash: &[u8],
        sealed_address: &[u8],
        token_hash: &[u8],
        warrior: WarriorId,
    ) -> Result<()> {
        let add = sqlx::query("INSERT INTO subscribers VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
        add.bind(address_hash).bind(sealed_address).bind(token_hash).execute(self.db()).await?;
        let add = sqlx::query("INSERT INTO subscriptions VALUES ($1, $2) ON CONFLICT DO NOTHING");
        add.bind(warrior).bind(address_hash).execute(self.db()).await?;
        Ok(())
    }

    /// Whether the address that has this token is confirmed, if there is one.
    pub async fn is_confirmed(&mut self, token_hash: &[u8]) -> Result<Option<bool>> {
        let select = sqlx::query_scalar("SELECT confirmed FROM subscribers WHERE token_hash = $1");
        Ok(select.bind(token_hash).fetch_optional(self.db()).await?)
    }

    /// Turns reports on or off for the address that has this token, and says whether there is one.
    pub async fn set_confirmed(&mut self, token_hash: &[u8], confirmed: bool) -> Result<bool> {
        let set = sqlx::query(
            "UPDATE subscribers SET confirmed = $2, changed_at = now() WHERE token_hash = $1",
        );
        Ok(set.bind(token_hash).bind(confirmed).execute(self.db()).await?.rows_affected() == 1)
    }

    /// The followed warriors of a complete revision that are still on the hill, by address and rank.
    pub async fn followed(&mut self, revision: RevisionId) -> Result<Vec<Followed>> {
        let select = sqlx::query_as(
            "SELECT address_hash, sealed_address, warrior, verbosity = 'verbose' AS is_verbose,
                reported, segment, next_rank
             FROM subscribers JOIN subscriptions USING (address_hash) JOIN standings USING (warrior)
             JOIN warriors ON id = warrior
             WHERE confirmed AND revision_id = $1 AND state = 'fighting' AND NOT disqualified
             ORDER BY address_hash, next_rank",
        );
        Ok(select.bind(revision).fetch_all(self.db()).await?)
    }

    /// Notes that an address has had a report on these warriors.
    pub async fn mark_reported(&mut self, address_hash: &[u8], ids: &[WarriorId]) -> Result<()> {
        let mark = sqlx::query(
            "UPDATE subscriptions SET reported = true WHERE address_hash = $1 AND warrior = ANY($2)",
        );
        mark.bind(address_hash).bind(ids).execute(self.db()).await?;
        Ok(())
    }

    /// Deletes all that is stored about an address, and says how many rows held any of it.
    pub async fn erase_address(&mut self, address_hash: &[u8]) -> Result<u64> {
        let mut rows = 0;
        for erase in [
            "DELETE FROM outbox WHERE address_hash = $1",
            "DELETE FROM sent_counts WHERE address_hash = $1",
            "DELETE FROM subscribers WHERE address_hash = $1",
            "UPDATE warriors SET submitter = NULL WHERE submitter = $1",
        ] {
            rows += sqlx::query(erase).bind(address_hash).execute(self.db()).await?.rows_affected();
        }
        Ok(rows)
    }
}
