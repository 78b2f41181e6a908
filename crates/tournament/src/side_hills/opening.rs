//! Opening and closing side hills.

use std::time::Duration;

use chrono::{DateTime, NaiveDateTime, SubsecRound};
use hill::{
    Seed,
    side::{BadSetting, Choices, Rules},
};
use store::{HillState, HillTx, NewSideHill, SideHill, Time};

use super::side_hill_named;
use crate::{
    Error, Reason, Result, Tournament,
    admin::{act, log_and_commit},
    counted, in_utc,
};

const LONGEST_NAME: usize = 40;
const LONGEST_CODE: usize = 100;
const LONGEST_CONTEST: Duration = Duration::from_secs(366 * 24 * 3600);
const MOST_ENTRIES_PER_AUTHOR: i32 = 500;
const USUAL_CONTEST_ENTRIES: i32 = 2;
const STARTER: &str = "94nop";
const STARTER_WARRIORS: usize = 20;
const DEMO_CONTEST_WARRIORS: usize = 8;

/// What an organiser has written to open a side hill. An empty text is no choice.
#[derive(Clone, Default)]
pub struct Opening {
    pub name: String,
    pub preset: String,
    /// The settings that differ from the preset's.
    pub choices: Choices,
    /// A time, or how long from now. It makes the hill a contest.
    pub deadline: String,
    pub entries_per_author: String,
    /// What entrants must give.
    pub code: String,
}

/// An opening that makes sense.
pub struct Charter {
    name: String,
    rules: Rules,
    deadline: Option<Time>,
    entries_per_author: Option<i32>,
    code: Option<String>,
}

impl Opening {
    /// Refuses the first setting that is impossible, by its name.
    pub fn check(&self, now: Time) -> Result<Charter, BadSetting> {
        let name = name(&self.name)?;
        let deadline = given(&self.deadline).map(|text| deadline(text, now)).transpose()?;
        let rules = match deadline {
            Some(_) => Rules::contest(&self.preset, &self.choices),
            None => Rules::king_of_the_hill(&self.preset, &self.choices),
        }?;
        let each = given(&self.entries_per_author).map(entries_per_author).transpose()?;
        let entries_per_author = each.or(deadline.map(|_| USUAL_CONTEST_ENTRIES));
        let code = given(&self.code).map(code).transpose()?;
        Ok(Charter { name, rules, deadline, entries_per_author, code })
    }
}

impl Tournament {
    /// Opens a side hill, and returns its name with what the log says.
    pub async fn open_side_hill(&self, opening: &Opening, reason: &Reason) -> Result<[String; 2]> {
        let mut tx = self.store.lock_hill().await?;
        let hill = self.add_side_hill(&mut tx, opening).await?;
        let (name, rules) = (&hill.name, &hill.rules);
        let form = match (hill.deadline, rules.size) {
            (Some(at), _) => format!("a contest until {}", in_utc(at)),
            (None, Some(size)) => format!("a King of the Hill of {size}"),
            (None, None) => "an infinite hill".to_owned(),
        };
        let (preset, rounds) = (&rules.preset, counted(rules.rounds as usize, "round"));
        let summary = format!("Opened the side hill {name}: {form}, after {preset}, with {rounds}");
        Ok([hill.name, log_and_commit(tx, act("open-hill", summary, reason)).await?])
    }

    /// Ends a side hill's entries. A contest is then fought, and waiting challengers are decided.
    pub async fn close_side_hill(&self, name: &str, reason: &Reason) -> Result<String> {
        let mut tx = self.store.lock_hill().await?;
        let hill = side_hill_named(&mut tx, name).await?;
        if !hill.is_open() {
            return Err(Error::Conflict(format!("{} is closed already", hill.name)));
        }
        tx.close_side_hill(hill.id).await?;
        let summary = match hill.rules.contest {
            true => format!("Closed the contest {} before its deadline", hill.name),
            false => format!("Closed the side hill {}", hill.name),
        };
        let summary = log_and_commit(tx, act("close-hill", summary, reason)).await?;
        self.wake_side_hills.notify_one();
        Ok(summary)
    }

    /// Gives a new hill its first side hills, if they are `wanted`. Either way it is asked once.
    pub async fn open_starters(&self, wanted: bool, with_contest: bool) -> Result<()> {
        if !self.store.read().await?.wants_starter().await? {
            return Ok(());
        }
        let starter = |name: &str, preset: &str, deadline: &str| Opening {
            name: name.to_owned(),
            preset: preset.to_owned(),
            choices: [("rounds".to_owned(), self.settings.rules.rounds.min(1000).to_string())]
                .into(),
            deadline: deadline.to_owned(),
            ..Opening::default()
        };
        let mut openings = Vec::new();
        if wanted && self.settings.builtin_pool > 0 {
            openings.push((starter(STARTER, STARTER, ""), STARTER_WARRIORS));
            let contest = (starter("demo-cup", "tiny", "5m"), DEMO_CONTEST_WARRIORS);
            openings.extend(with_contest.then_some(contest));
        }
        let mut tx = self.store.lock_hill().await?;
        // Another server may have started at the same moment.
        if tx.wants_starter().await? {
            tx.forgo_starter().await?;
            for (opening, warriors) in openings {
                let hill = self.add_side_hill(&mut tx, &opening).await?;
                let house = self.house_warriors(&hill, warriors).await?;
                super::stock::add_house(&mut tx, &hill, &house, warriors).await?;
            }
        }
        Ok(tx.commit().await?)
    }

    async fn add_side_hill(&self, tx: &mut HillTx, opening: &Opening) -> Result<SideHill> {
        let state = tx.hill().await?;
        let Charter { name, rules, deadline, entries_per_author, code } =
            opening.check(state.now)?;
        let seed = Seed(hill::keyed_hash(self.secret(&state), format!("side {name}").as_bytes()));
        let code_hash = code.map(|code| code_hash(&state, &code));
        let new = NewSideHill {
            name: &name,
            rules: &rules,
            seed,
            deadline,
            entries_per_author,
            code_hash,
        };
        if !tx.add_side_hill(new).await? {
            return Err(Error::Conflict(format!("there is a side hill {name} already")));
        }
        side_hill_named(tx, &name).await
    }
}

/// People pass a code on by word of mouth, so its letter case does not count.
pub(super) fn code_hash(state: &HillState, code: &str) -> [u8; 32] {
    let words = code.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    hill::keyed_hash(&state.pepper, format!("invitation {words}").as_bytes())
}

fn given(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !text.is_empty())
}

fn name(text: &str) -> Result<String, BadSetting> {
    let name = text.trim().to_ascii_lowercase();
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    let rule = if name == "dynahill" {
        "another than that of the main hill".to_owned()
    } else if !is_plain || name.starts_with('-') || !(1..=LONGEST_NAME).contains(&name.len()) {
        format!("1 to {LONGEST_NAME} letters from a to z, digits and hyphens, with no hyphen first")
    } else {
        return Ok(name);
    };
    Err(BadSetting::new("name", text, rule))
}

/// A time without a zone is in UTC.
fn deadline(text: &str, now: Time) -> Result<Time, BadSetting> {
    let stamp = text.trim_end_matches("UTC").trim_end().replacen(' ', "T", 1);
    let zoned = ["%+", "%Y-%m-%dT%H:%M%#z"]
        .into_iter()
        .find_map(|form| DateTime::parse_from_str(&stamp, form).ok().map(|time| time.to_utc()));
    let bare = ["%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M"].into_iter().find_map(|form| {
        NaiveDateTime::parse_from_str(&stamp, form).ok().map(|time| time.and_utc())
    });
    let from_now = humantime::parse_duration(text).ok();
    let from_now = from_now.map(|time| (now + time.min(2 * LONGEST_CONTEST)).round_subsecs(0));
    let latest = now + LONGEST_CONTEST;
    let rule = match zoned.or(bare).or(from_now) {
        Some(time) if time > now && time <= latest => return Ok(time),
        Some(_) => format!("from now, {}, to {}", in_utc(now), in_utc(latest)),
        None => format!("a time such as `{}`, or a length such as `7d`", in_utc(now)),
    };
    Err(BadSetting::new("deadline", text, rule))
}

fn entries_per_author(text: &str) -> Result<i32, BadSetting> {
    let rule = format!("a whole number from 1 to {MOST_ENTRIES_PER_AUTHOR}");
    let number = text.parse().ok().filter(|it| (1..=MOST_ENTRIES_PER_AUTHOR).contains(it));
    number.ok_or_else(|| BadSetting::new("entries_per_author", text, rule))
}

fn code(text: &str) -> Result<String, BadSetting> {
    if text.chars().count() > LONGEST_CODE || text.contains(char::is_control) {
        let rule = format!("one line of up to {LONGEST_CODE} characters");
        return Err(BadSetting::new("code", text, rule));
    }
    Ok(text.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn now() -> Time {
        "2027-01-01T12:00:00Z".parse().unwrap()
    }

    #[test]
    fn a_deadline_is_read_in_every_usual_form() {
        let forms = [
            "2027-01-08T12:00:00Z",
            "2027-01-08T13:00:00+01:00",
            "2027-01-08 13:00+01:00",
            "2027-01-08T12:00Z",
            "2027-01-08T12:00",
            "2027-01-08 12:00",
            "2027-01-08 12:00:00",
            "2027-01-08 12:00 UTC",
            "7d",
            "1 week",
        ];
        for form in forms {
            assert_eq!(
                in_utc(deadline(form, now()).expect(form)),
                "2027-01-08 12:00 UTC",
                "{form}"
            );
        }
    }

    #[test]
    fn a_deadline_that_is_past_or_too_far_is_refused_with_the_range() {
        for form in ["2026-12-31 12:00", "0s", "2y", "500000000000y"] {
            let refusal = deadline(form, now()).unwrap_err().to_string();
            let range = "from now, 2027-01-01 12:00 UTC, to 2028-01-02 12:00 UTC";
            assert!(refusal.starts_with("`deadline`") && refusal.ends_with(range), "{refusal}");
        }
    }

    #[test]
    fn a_name_must_be_safe_in_an_address() {
        assert_eq!(name(" Club-Cup27 ").unwrap(), "club-cup27");
        for bad in ["", "-x", "a/b", "..", "é", "a b", "DynaHill", &"x".repeat(41)] {
            assert!(name(bad).is_err(), "{bad}");
        }
    }
}
