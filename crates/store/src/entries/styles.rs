//! What warriors do in the core, and the sums of that for each run.

use std::collections::HashMap;

use sqlx::{query, query_as, types::Json};
use style::{Behaviour, Figures, Style};

use crate::{ReadTx, Result, RevisionId, WarriorId, WriteTx};

/// A later release's rows are left alone, so that two releases never undo each other's work.
const VERSION: i32 = style::VERSION as i32;

/// A warrior without a style by this release's classifier.
#[derive(Clone, Debug)]
pub struct Unstyled {
    pub id: WarriorId,
    /// A restore may give the number to other code while this is being watched.
    md5: String,
}

impl ReadTx {
    /// The styles of those of these warriors that have one yet.
    pub async fn styles(&mut self, ids: &[WarriorId]) -> Result<HashMap<WarriorId, Style>> {
        let select = query!("SELECT warrior, style FROM styles WHERE warrior = ANY($1)", ids as _);
        let rows = select.fetch_all(self.db()).await?;
        Ok(rows.into_iter().map(|row| (row.warrior, row.style.0)).collect())
    }

    /// A warrior's style, traits and figures, if it has them yet.
    pub async fn behaviour(&mut self, id: WarriorId) -> Result<Option<Behaviour>> {
        let select = query!(
            "SELECT style, traits, processes_made, cells_written, cycles_survived FROM styles
             WHERE warrior = $1",
            id.0
        );
        Ok(select.fetch_optional(self.db()).await?.map(|row| Behaviour {
            style: row.style.0,
            traits: row.traits.0,
            figures: Figures {
                processes_made: row.processes_made.0,
                cells_written: row.cells_written.0,
                cycles_survived: row.cycles_survived.0,
            },
        }))
    }

    /// The next published warriors to classify: the queue first, and then those on the hill.
    pub async fn unstyled(&mut self, except: &[WarriorId], most: i64) -> Result<Vec<Unstyled>> {
        let select = query_as! {
            Unstyled,
            "SELECT id, md5 FROM warriors
             WHERE state NOT IN ('withdrawn', 'rejected') AND id <> ALL($2) AND NOT EXISTS
                (SELECT FROM styles WHERE warrior = id AND classifier_version >= $1)
             ORDER BY state <> 'waiting', state <> 'fighting', id LIMIT $3",
            VERSION, except as _, most,
        };
        Ok(select.fetch_all(self.db()).await?)
    }

    /// The latest runs whose styles are still to be summed, each with its count of warriors.
    pub async fn unsummed_runs(&mut self, most: i64) -> Result<Vec<(RevisionId, i32)>> {
        let select = query! {
            "SELECT id, warriors FROM runs JOIN revisions ON id = revision_id
             WHERE NOT EXISTS (SELECT FROM style_shares AS summed
                WHERE summed.revision_id = runs.revision_id AND classifier_version >= $1)
             ORDER BY number DESC LIMIT $2",
            VERSION, most,
        };
        Ok(select.map(|row| (row.id, row.warriors)).fetch_all(self.db()).await?)
    }
}

/// Pages show these changes once the edition has risen.
impl WriteTx {
    pub async fn set_behaviour(&mut self, warrior: &Unstyled, behaviour: &Behaviour) -> Result<()> {
        let Figures { processes_made, cells_written, cycles_survived } = behaviour.figures;
        let insert = query! {
            "INSERT INTO styles AS old (warrior, classifier_version, style, traits, processes_made,
                cells_written, cycles_survived)
             SELECT id, $3, $4, $5, $6, $7, $8 FROM warriors WHERE id = $1 AND md5 = $2
             ON CONFLICT (warrior) DO UPDATE SET classifier_version = $3, style = $4, traits = $5,
                processes_made = $6, cells_written = $7, cycles_survived = $8
             WHERE old.classifier_version < $3",
            warrior.id.0, warrior.md5, VERSION, behaviour.style.name(),
            Json(&behaviour.traits) as _, i64::from(processes_made), i64::from(cells_written),
            i64::from(cycles_survived),
        };
        self.run(insert).await
    }

    /// Counts the styles in each segment of the ranking after a revision.
    pub async fn sum_styles(&mut self, id: RevisionId) -> Result<()> {
        let delete = query! {
            "DELETE FROM style_shares WHERE revision_id = $1 AND classifier_version < $2",
            id.0, VERSION,
        };
        self.run(delete).await?;
        let insert = query! {
            "INSERT INTO style_shares (revision_id, segment, style, warriors, classifier_version)
             SELECT $1, (SELECT segment FROM standings WHERE revision_id = $1 AND rank = own.next_rank),
                style, count(*), $2
             FROM standings AS own JOIN styles ON styles.warrior = own.warrior
             WHERE own.revision_id = $1 GROUP BY 2, 3 ORDER BY 2, 3
             ON CONFLICT DO NOTHING",
            id.0, VERSION,
        };
        self.run(insert).await
    }
}
