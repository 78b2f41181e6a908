//! Who joined and left before each run.

use sqlx::{query, query_as, query_scalar};

use crate::{HillTx, ReadTx, Result, WarriorId, WarriorState};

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
#[derive(Clone, Copy, Debug)]
pub struct Joiner {
    pub warrior: WarriorId,
    /// The state that it had before.
    pub came_from: WarriorState,
    /// For a seated import, how many warriors stay above it.
    pub seat: Option<i32>,
}

/// Who could take part in the next run. The first two are counted only up to a run's minimum.
#[derive(Clone, Copy, Debug)]
pub struct Headcount {
    /// On the hill, or to be seated.
    pub standing: i64,
    /// In the reserve.
    pub pool: i64,
    pub waiting: i64,
}

impl ReadTx {
    /// Everyone who belongs on the hill, by number.
    pub async fn in_good_standing(&mut self) -> Result<Vec<WarriorId>> {
        let select = query_scalar!(
            "SELECT id FROM warriors WHERE state = 'fighting' AND NOT disqualified ORDER BY id"
        );
        Ok(select.fetch_all(self.db()).await?)
    }

    pub async fn headcount(&mut self) -> Result<Headcount> {
        // Counting stops at the minimum, so that a large hill answers as fast as a small one.
        let select = query_as!(
            Headcount,
            r#"WITH eligible AS NOT MATERIALIZED
                (SELECT state, seat_score FROM warriors WHERE NOT disqualified)
             SELECT (SELECT count(*) FROM (SELECT FROM eligible WHERE state = 'fighting'
                    OR state = 'reserve' AND seat_score IS NOT NULL LIMIT $1) AS few) AS "standing!",
                (SELECT count(*) FROM (SELECT FROM eligible
                    WHERE state = 'reserve' AND seat_score IS NULL LIMIT $1) AS few) AS "pool!",
                (SELECT count(*) FROM eligible WHERE state = 'waiting') AS "waiting!""#,
            i64::from(hill::MIN_WARRIORS)
        );
        Ok(select.fetch_one(self.db()).await?)
    }

    /// Retired warriors that no intake has seen off yet.
    pub async fn newly_retired(&mut self) -> Result<Vec<WarriorId>> {
        let select = query_scalar!(
            "SELECT id FROM warriors WHERE state = 'retired'
             AND NOT EXISTS (SELECT FROM leavers WHERE warrior = id AND cause = 'retired')
             ORDER BY id"
        );
        Ok(select.fetch_all(self.db()).await?)
    }

    pub async fn intake(&mut self, run: i32) -> Result<Intake> {
        let joiners = query_as!(
            Joiner,
            "SELECT warrior, came_from, seat FROM intakes WHERE run = $1 ORDER BY place",
            run
        );
        let joiners = joiners.fetch_all(self.db()).await?;
        let leavers = query!("SELECT warrior, cause FROM leavers WHERE run = $1 ORDER BY 1", run);
        let (mut retired, mut disqualified) = (Vec::new(), Vec::new());
        for row in leavers.fetch_all(self.db()).await? {
            if row.cause == "retired" { &mut retired } else { &mut disqualified }.push(row.warrior);
        }
        Ok(Intake { joiners, retired, disqualified })
    }
}

impl HillTx {
    /// Stores a run's intake, and puts its joiners on the hill.
    pub async fn close_intake(&mut self, run: i32, intake: &Intake) -> Result<()> {
        let joiners: Vec<_> = intake.joiners.iter().map(|joiner| joiner.warrior).collect();
        let insert = query! {
            "WITH joined AS (INSERT INTO intakes (run, warrior, came_from, seat, place)
                SELECT $1, warrior, came_from, seat, place
                FROM unnest($2::integer[], $3::text[], $4::integer[])
                    WITH ORDINALITY AS joiners (warrior, came_from, seat, place))
             INSERT INTO leavers (run, warrior, cause) SELECT $1, unnest($5::integer[]), 'retired'
             UNION ALL SELECT $1, unnest($6::integer[]), 'disqualified'",
            run, &joiners as _,
            intake.joiners.iter().map(|joiner| joiner.came_from).collect::<Vec<_>>() as _,
            intake.joiners.iter().map(|joiner| joiner.seat).collect::<Vec<_>>() as _,
            &intake.retired as _, &intake.disqualified as _,
        };
        self.run(insert).await?;
        self.set_state(&joiners, WarriorState::Fighting).await?;
        self.end_turns(&joiners).await
    }

    /// Sends a cancelled run's joiners back to where they came from. Its leavers leave next time,
    /// except those that only made room for bred warriors.
    pub async fn reopen_intake(&mut self, run: i32) -> Result<()> {
        self.undo_room_made(run).await?;
        let undo = query!(
            "WITH joined AS (DELETE FROM intakes WHERE run = $1 RETURNING warrior, came_from),
             stayed AS (DELETE FROM leavers WHERE run = $1)
             UPDATE warriors SET state = came_from FROM joined
             WHERE id = warrior AND state = 'fighting'",
            run
        );
        self.run(undo).await
    }
}
