//! Finding and fighting the warriors that a mail's `;challenge` lines name.

use hill::{Fighter, Format, entry::Entry};
use serde::{Deserialize, Serialize};
use store::{WarriorId, site::Window};

use crate::{Client, Error, Result, Tournament, load_file_name, reason};

/// One `;challenge` line, for one challenger.
#[derive(Clone, PartialEq)]
pub struct MailChallenge {
    /// Which of the mail's warriors challenges. With none, `words` must name two.
    pub warrior: Option<usize>,
    /// What follows `;challenge`.
    pub words: String,
}

/// How a mail's challenge went, as the challenger sees it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Challenged {
    /// The challenger and its opponent.
    pub sides: [Side; 2],
    pub seed: u64,
    pub wins: u32,
    pub losses: u32,
    pub ties: u32,
    pub won: bool,
    pub reason: String,
    /// The pMARS command of each series.
    pub commands: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Side {
    /// A draft has none.
    pub id: Option<WarriorId>,
    pub name: String,
    pub author: String,
    /// The name of its load file in the commands.
    pub file: String,
    /// A draft's load file, which the site does not serve.
    pub text: Option<String>,
}

struct Contender {
    id: Option<WarriorId>,
    name: String,
    author: String,
    fighter: Fighter,
}

impl Tournament {
    pub(super) async fn challenge_by_mail(
        &self,
        client: &Client,
        draft: Option<&Entry>,
        words: &str,
    ) -> Result<Challenged> {
        let pair = match (draft, two_names(words)) {
            (Some(entry), two) => {
                let opponent = self.named(words).await.map_err(|error| match error {
                    Error::NotFound(cause) if two.is_some() => Error::NotFound(format!(
                        "{cause}; `vs` names two warriors only in a mail that holds none"
                    )),
                    error => error,
                })?;
                let (name, author) = (entry.name.clone(), entry.author.clone());
                [Contender { id: None, name, author, fighter: entry.into() }, opponent]
            }
            (None, Some([one, other])) => [self.named(one).await?, self.named(other).await?],
            (None, None) => {
                let cause = "the mail holds no warrior to challenge with; add one, or name two of \
                    the hill's with `vs` between them";
                return Err(Error::Invalid(cause.to_owned()));
            }
        };
        let (fighters, terms) = (pair.each_ref().map(|it| &it.fighter), self.terms(None, None)?);
        let fought = self.challenge(client, fighters, terms).await?;
        let format = Format::of(fought.scoring.categories);
        let sides =
            pair.map(|Contender { id, name, author, .. }| match draft.filter(|_| id.is_none()) {
                // One answer may have several drafts. A nano's load file serves in both its cores.
                Some(entry) => {
                    let (file, text) =
                        (format!("draft-{}.red", &entry.md5[..8]), entry.load_file());
                    Side { id, name, author, file, text: Some(text) }
                }
                None => Side { id, name, author, file: load_file_name(id, format), text: None },
            });
        let in_order = [fought.side, 1 - fought.side].map(|side| &sides[side]);
        let command = |series: &hill::Series| {
            series.pmars_command(format, fought.bout.max_processes, in_order.map(|it| &*it.file))
        };
        Ok(Challenged {
            seed: fought.seed,
            wins: fought.wins(),
            losses: fought.losses(),
            ties: fought.ties(),
            won: fought.is_won(),
            reason: reason(fought.scoring, &fought.bout, in_order.map(|it| &*it.name)),
            commands: fought.bout.series.iter().map(command).collect(),
            sides,
        })
    }

    /// The King, or else the best-ranked warrior with this number, or this name in any case.
    async fn named(&self, words: &str) -> Result<Contender> {
        let (words, mut tx) = (words.trim(), self.store.read().await?);
        let latest = tx.latest_revision().await?.map(|latest| latest.plan.id);
        let is_king = ["king", "the king"].iter().any(|king| king.eq_ignore_ascii_case(words));
        let first_few = Window { skip: 0, take: 3 };
        let found = tx.search(latest, if is_king { "" } else { words }, None, first_few).await?;
        let meant = found.first().filter(|first| match is_king {
            true => first.rank.is_some(),
            false => {
                first.card.name.to_lowercase() == words.to_lowercase()
                    || first.card.id.to_string() == words
            }
        });
        let Some(card) = meant.map(|meant| meant.card.clone()) else {
            let named = redcode::quote(words);
            let like: Vec<_> = found.iter().map(|it| redcode::quote(&it.card.name)).collect();
            return Err(Error::NotFound(match (is_king, &like[..]) {
                (true, _) => "the hill has no King yet".to_owned(),
                (_, []) => format!("no warrior has the name or number {named}"),
                _ => {
                    format!("no warrior has the name {named}; the nearest are {}", like.join(", "))
                }
            }));
        };
        let fighter = tx.fighters(&[card.id]).await?.remove(0);
        Ok(Contender { id: Some(card.id), name: card.name, author: card.author, fighter })
    }
}

/// What stands before and after a `vs`.
fn two_names(words: &str) -> Option<[&str; 2]> {
    let folded = words.to_ascii_lowercase();
    let at = |word: &str| folded.find(word).map(|at| [&words[..at], &words[at + word.len()..]]);
    at(" vs ").or(at(" vs. "))
}
