//! Who joined and left before each run.

use crate::{Result, Tx, WarriorId, WarriorState};

/// The changes to the hill before one run.
#[derive(Clone, Debug, Default)]
pub struct Intake {
    /// Who joined, in order.
    pub joiners: Vec<Joiner>,
    /// Who was retired since the run before.
    pub retired: Vec<WarriorId>,
    /// Who left because of a disqualification.
    pub disqualified: Vec<WarriorId>,
}

/// A warrior that joined the hill.
#[derive(Clone, Copy, Debug, sqlx::FromRow)]
pub struct Joiner {
    /// Who it is.
    pub warrior: WarriorId,
    /// The state that it had before.
    pub came_from: WarriorState,
    /// For a seated import, how many warriors stay above it.
    pub seat: Option<i32>,
}

impl Tx {
    /// Everyone who belongs on the hill, by number.
    pub async fn in_good_standing(&mut self) -> Result<Vec<WarriorId>> {
        let select =
            "SELECT id FROM warriors WHERE state = 'fighting' AND NOT disqualified ORDER BY id";
        Ok(sqlx::query_scalar(select).fetch_all(self.db()).await?)
    }

    /// How many warriors the next run would have, if that is too few.
    pub async fn shortfall(&mut self) -> Result<Option<u32>> {
        // Counting stops at the minimum, so that a large hill answers as fast as a small one.
        let (standing, pool, waiting, is_founded): (i64, i64, i64, bool) = sqlx::query_as(
            "WITH eligible AS NOT MATERIALIZED (SELECT * FROM warriors WHERE NOT disqualified)
             SELECT (SELECT count(*) FROM (SELECT FROM eligible WHERE state = 'fighting'
                    OR state = 'reserve' AND seat_score IS NOT NULL LIMIT $1) AS few),
                (SELECT count(*) FROM (SELECT FROM eligible
                    WHERE state = 'reserve' AND seat_score IS NULL LIMIT $1) AS few),
                (SELECT count(*) FROM eligible WHERE state = 'waiting'),
                founding_seed IS NOT NULL
             FROM hill",
        )
        .bind(i64::from(hill::MIN_WARRIORS))
        .fetch_one(self.db())
        .await?;
        let (founders, reserve) = if is_founded { (0, pool) } else { (pool, 0) };
        let warriors = standing + founders + (waiting + reserve).min(hill::INTAKE as i64);
        Ok(Some(warriors as u32).filter(|&warriors| warriors < hill::MIN_WARRIORS))
    }

    /// Retired warriors that no intake has seen off yet.
    pub async fn newly_retired(&mut self) -> Result<Vec<WarriorId>> {
        let select = sqlx::query_scalar(
            "SELECT id FROM warriors WHERE state = 'retired'
             AND NOT EXISTS (SELECT FROM leavers WHERE warrior = id AND cause = 'retired')
             ORDER BY id",
        );
        Ok(select.fetch_all(self.db()).await?)
    }

    /// Stores a run's intake, and puts its joiners on the hill.
    pub async fn close_intake(&mut self, run: i32, intake: &Intake) -> Result<()> {
        let joiners: Vec<_> = intake.joiners.iter().map(|joiner| joiner.warrior).collect();
        sqlx::query(
            "INSERT INTO intakes (run, warrior, came_from, seat, place)
             SELECT $1, * FROM unnest($2, $3::text[], $4) WITH ORDINALITY",
        )
        .bind(run)
        .bind(&joiners)
        .bind(intake.joiners.iter().map(|joiner| joiner.came_from).collect::<Vec<_>>())
        .bind(intake.joiners.iter().map(|joiner| joiner.seat).collect::<Vec<_>>())
        .execute(self.db())
        .await?;
        sqlx::query(
            "INSERT INTO leavers (run, warrior, cause)
             SELECT $1, unnest($2), 'retired' UNION ALL SELECT $1, unnest($3), 'disqualified'",
        )
        .bind(run)
        .bind(&intake.retired)
        .bind(&intake.disqualified)
        .execute(self.db())
        .await?;
        self.set_state(&joiners, WarriorState::Fighting).await
    }

    /// The intake that a run was given.
    pub async fn intake(&mut self, run: i32) -> Result<Intake> {
        let joiners = sqlx::query_as("SELECT * FROM intakes WHERE run = $1 ORDER BY place");
        let joiners = joiners.bind(run).fetch_all(self.db()).await?;
        let (retired, disqualified) = sqlx::query_as(
            "SELECT ARRAY(SELECT warrior FROM leavers WHERE run = $1 AND cause = 'retired' ORDER BY 1),
                ARRAY(SELECT warrior FROM leavers WHERE run = $1 AND cause <> 'retired' ORDER BY 1)",
        )
        .bind(run)
        .fetch_one(self.db())
        .await?;
        Ok(Intake { joiners, retired, disqualified })
    }

    /// Sends a cancelled run's joiners back to where they came from. Its leavers leave next time.
    pub async fn reopen_intake(&mut self, run: i32) -> Result<()> {
        sqlx::query(
            "WITH joined AS (DELETE FROM intakes WHERE run = $1 RETURNING *),
             stayed AS (DELETE FROM leavers WHERE run = $1)
             UPDATE warriors SET state = came_from FROM joined
             WHERE id = warrior AND state = 'fighting'",
        )
        .bind(run)
        .execute(self.db())
        .await?;
        Ok(())
    }
}
