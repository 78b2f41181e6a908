//! How often a warrior is flagged as a near copy of another author's.

use hill::Fighter;
use relatives::{Index, NEAR_COPY, Relative};

use crate::{Archive, percent};

pub fn print(archive: &Archive, is_tuning: bool, lists: bool) {
    let members = &archive.members;
    let names: Vec<_> = members.iter().map(|member| words(&member.author)).collect();
    let mut house = Index::default();
    let pool = forge::pool(forge::POOL_SIZE);
    for (id, entry) in pool.iter().enumerate() {
        house.add(id as i32, &Fighter::from(entry));
    }
    let flag = |closest: Vec<Relative>| closest.into_iter().find(|one| one.likeness >= NEAR_COPY);
    println!();
    for (half, name) in [(0, "even"), (1, "odd")].into_iter().take(if is_tuning { 1 } else { 2 }) {
        let [mut total, mut by_others, mut by_house] = [0; 3];
        for id in (half..members.len()).step_by(2) {
            let member = &members[id];
            let is_stranger = |other: i32| {
                other as usize != id
                    && !names[other as usize].iter().any(|word| names[id].contains(word))
            };
            total += 1;
            if let Some(other) = flag(archive.index.closest(&member.fighter, is_stranger, 1)) {
                by_others += 1;
                if lists {
                    let (likeness, other) = (other.likeness, &members[other.id as usize]);
                    eprintln!(
                        "{name} flag {likeness:.3} {} {} ({}; {})",
                        member.file, other.file, member.author, other.author
                    );
                }
            }
            if let Some(other) = flag(house.closest(&member.fighter, |_| true, 1)) {
                by_house += 1;
                if lists {
                    eprintln!(
                        "{name} pool {:.3} {} {}",
                        other.likeness,
                        member.file,
                        pool[other.id as usize].strategy.trim().replace('\n', " ")
                    );
                }
            }
        }
        println!(
            "Of {total} warriors in the {name} half, {by_others} ({:.1} %) are flagged against another author's, and {by_house} ({:.1} %) against the built-in pool",
            percent(by_others, total),
            percent(by_house, total),
        );
    }
}

/// Authors spell their names in many ways and write together, so one common word makes them the same.
fn words(author: &str) -> Vec<String> {
    let words = author.split(|letter: char| !letter.is_alphabetic()).map(str::to_lowercase);
    let common = ["and", "anonymous", "john", "david", "michael", "paul", "robert", "van"];
    words.filter(|word| word.len() > 2 && !common.contains(&word.as_str())).collect()
}
