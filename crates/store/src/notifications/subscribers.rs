//! Who is sent reports, and on which warriors.

use hill::Segment;
use sqlx::{query, query_as, query_scalar};

use crate::{HillTx, ReadTx, Result, RevisionId, WarriorId, WriteTx};

/// A warrior that fought in a revision, and a confirmed address that follows it or its account.
#[derive(Clone)]
pub struct Followed {
    pub address_hash: Vec<u8>,
    pub sealed_address: Vec<u8>,
    pub warrior: WarriorId,
    /// Whether its author asked for a report on every run.
    pub is_verbose: bool,
    /// Whether it has had a report before.
    pub reported: bool,
    /// The segment that it fought in.
    pub segment: Segment,
    pub next_rank: i32,
}

impl ReadTx {
    /// Whether the address that has this token is confirmed, if there is one.
    pub async fn is_confirmed(&mut self, token_hash: &[u8]) -> Result<Option<bool>> {
        let select =
            query_scalar!("SELECT confirmed FROM subscribers WHERE token_hash = $1", token_hash);
        Ok(select.fetch_optional(self.db()).await?)
    }

    /// The followed warriors of a complete revision that are still on the hill, by address and rank.
    pub async fn followed(&mut self, revision: RevisionId) -> Result<Vec<Followed>> {
        let select = query_as!(
            Followed,
            r#"WITH wishes AS (
                SELECT address_hash, warrior, reported, false AS wants_all FROM subscriptions
                UNION ALL
                SELECT address_hash, warriors.id, EXISTS (SELECT FROM standings
                    WHERE warrior = warriors.id AND revision_id < $1), reports = 'all'
                FROM accounts JOIN warriors ON account = accounts.id
                WHERE reports <> 'none' AND verbosity <> 'quiet'
             )
             SELECT address_hash, sealed_address, id AS warrior, reported AS "reported!",
                wants_all OR verbosity = 'verbose' AS "is_verbose!", segment, next_rank AS "next_rank!"
             FROM subscribers JOIN (
                SELECT address_hash, warrior, bool_and(reported) AS reported, bool_or(wants_all) AS wants_all
                FROM wishes GROUP BY address_hash, warrior
             ) AS wanted USING (address_hash) JOIN warriors ON id = warrior, LATERAL (
                SELECT segment, next_rank FROM standings WHERE warrior = id AND revision_id = $1 LIMIT 1
             ) AS standing
             WHERE confirmed AND state = 'fighting' AND NOT disqualified
             ORDER BY address_hash, next_rank"#,
            revision.0
        );
        Ok(select.fetch_all(self.db()).await?)
    }
}

impl WriteTx {
    /// Turns reports on or off for the address that has this token, and says whether there is one.
    pub async fn set_confirmed(&mut self, token_hash: &[u8], confirmed: bool) -> Result<bool> {
        let update = query! {
            "UPDATE subscribers SET confirmed = $2, changed_at = now() WHERE token_hash = $1",
            token_hash, confirmed,
        };
        Ok(self.count(update).await? == 1)
    }
}

impl HillTx {
    /// Lets an address follow a warrior. A new address is not confirmed.
    pub async fn subscribe(
        &mut self,
        address_hash: &[u8],
        sealed_address: &[u8],
        token_hash: &[u8],
        warrior: WarriorId,
    ) -> Result<()> {
        let insert = query! {
            "WITH subscriber AS (INSERT INTO subscribers (address_hash, sealed_address, token_hash)
                VALUES ($1, $2, $3) ON CONFLICT DO NOTHING)
             INSERT INTO subscriptions (address_hash, warrior) VALUES ($1, $4) ON CONFLICT DO NOTHING",
            address_hash, sealed_address, token_hash, warrior.0,
        };
        self.run(insert).await
    }

    /// Notes that an address has had a report on these warriors.
    pub async fn mark_reported(&mut self, address_hash: &[u8], ids: &[WarriorId]) -> Result<()> {
        let mark = query! {
            "UPDATE subscriptions SET reported = true WHERE address_hash = $1 AND warrior = ANY($2)",
            address_hash, ids as _,
        };
        self.run(mark).await
    }

    /// Deletes all that is stored about an address, and says how many rows held any of it.
    pub async fn erase_address(&mut self, address_hash: &[u8]) -> Result<u64> {
        let mut rows = 0;
        for erase in [
            query!("DELETE FROM outbox WHERE address_hash = $1", address_hash),
            query!("DELETE FROM sent_counts WHERE address_hash = $1", address_hash),
            query!("DELETE FROM subscribers WHERE address_hash = $1", address_hash),
            query!(
                "UPDATE accounts SET address_hash = NULL, sealed_address = NULL, reports = 'none'
                 WHERE address_hash = $1",
                address_hash
            ),
            query!("DELETE FROM account_keys WHERE address_hash = $1", address_hash),
            query!(
                "UPDATE warriors SET submitter = NULL, untagged_submitter = NULL
                 WHERE submitter = $1 OR untagged_submitter = $1",
                address_hash
            ),
            query!(
                "UPDATE side_warriors SET submitter = NULL, untagged_submitter = NULL
                 WHERE submitter = $1 OR untagged_submitter = $1",
                address_hash
            ),
        ] {
            rows += self.count(erase).await?;
        }
        Ok(rows)
    }
}
