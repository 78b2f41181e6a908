//! Measures relatives on a folder of real warriors. `docs/relatives.md` has the method.
//!
//! The arguments `disguises`, `flags` and `speed` each run one part. `tuning` keeps to the half of
//! the archive and the seed that constants are chosen on, and `list` names each miss and flag.

mod disguise;
mod draft;
mod flags;
mod speed;

use std::{collections::HashSet, env, fs, path::Path, process::ExitCode};

use hill::{Category, Dice, Fighter, Seed};
use relatives::{Index, NEAR_COPY};

use disguise::Disguise;
use draft::Behaviour;

/// The least share of each careful disguise whose original must be named first.
const REQUIRED: f64 = 95.0;
/// How often a disguise is drawn in search of one that behaves like its original.
const DRAWS: usize = 30;

/// The archive's warriors, each with its place as its id. Those at even places are for tuning.
struct Archive {
    members: Vec<Member>,
    index: Index,
}

struct Member {
    file: String,
    author: String,
    fighter: Fighter,
}

fn main() -> ExitCode {
    let has = |word: &str| env::args().any(|argument| argument == word);
    let runs = |part: &str| has(part) || !["disguises", "flags", "speed"].into_iter().any(has);
    let Some(folder) = env::var_os("ARCHIVE").filter(|folder| !folder.is_empty()) else {
        eprintln!("Set ARCHIVE to a folder of warriors, with a folder for each category.");
        return ExitCode::FAILURE;
    };
    let archive = Archive::read(Path::new(&folder));
    if archive.members.is_empty() {
        eprintln!("{} has no warriors in folders named for their categories.", folder.display());
        return ExitCode::FAILURE;
    }
    let passes = !runs("disguises") || disguises(&archive, has("tuning"), has("list"));
    if runs("flags") {
        flags::print(&archive, has("tuning"), has("list"));
    }
    if runs("speed") {
        speed::print(&archive);
    }
    if passes { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

impl Archive {
    /// Leaves out what the hill would: files that it refuses, and twins by the md5 rule.
    fn read(folder: &Path) -> Self {
        let mut archive = Self { members: Vec::new(), index: Index::default() };
        let (mut files, mut known) = (0, HashSet::new());
        for category in Category::ALL {
            let listing = fs::read_dir(folder.join(category.code())).into_iter().flatten();
            let mut paths: Vec<_> = listing.flatten().map(|file| file.path()).collect();
            paths.sort();
            files += paths.len();
            for path in paths {
                let source = fs::read(&path).expect("the archive can be read");
                let file = path.strip_prefix(folder).unwrap_or(&path).display().to_string();
                let entry = hill::entry::import(&source, &file, Some(category)).entry;
                if let Some(entry) = entry.filter(|entry| known.insert(entry.warrior.canonical())) {
                    let fighter = Fighter::from(&entry);
                    archive.index.add(archive.members.len() as i32, &fighter);
                    archive.members.push(Member { file, author: entry.author, fighter });
                }
            }
        }
        println!("{} different warriors in {files} files", archive.members.len());
        archive
    }

    /// A disguised member, and whether it behaves alike before its constants are changed.
    /// There is none if the disguise cannot change this warrior.
    fn disguised(&self, id: usize, disguise: Disguise, dice: &mut Dice) -> Option<(Fighter, bool)> {
        let original = &self.members[id].fighter;
        let others: Vec<_> = (self.members.iter().enumerate())
            .filter_map(|(other, member)| (other != id).then_some(&member.fighter.warrior))
            .collect();
        let behaviour = Behaviour::of(&original.warrior);
        let mut found = None;
        for _ in 0..DRAWS {
            let mut warrior = disguise.rearrange(&original.warrior, &others, dice);
            let is_alike = Behaviour::of(&warrior).is_like(&behaviour);
            disguise.retune(&mut warrior, dice);
            if warrior != original.warrior {
                found =
                    Some((Fighter { category: Category::Draft94, warrior, nano: None }, is_alike));
                if is_alike || !disguise.is_careful() {
                    break;
                }
            }
        }
        found
    }
}

fn percent(count: usize, total: usize) -> f64 {
    100.0 * count as f64 / total.max(1) as f64
}

/// Prints the table of disguises, and says whether each careful kind reaches [`REQUIRED`].
fn disguises(archive: &Archive, is_tuning: bool, lists: bool) -> bool {
    let seed = Seed::for_run(b"relatives", if is_tuning { 1 } else { 2 }, 1);
    let mut passes = true;
    println!(
        "\n| Disguise | Warriors | Behave alike | Named first | Of the odd half | In the first five | Flagged |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (disguise, name) in Disguise::ALL {
        let [mut total, mut alike, mut first, mut odd, mut odd_first, mut named, mut flagged] =
            [0; 7];
        for id in (0..archive.members.len()).step_by(if is_tuning { 2 } else { 1 }) {
            let dice = &mut seed.dice(name, id as u64);
            let Some((fighter, is_alike)) = archive.disguised(id, disguise, dice) else { continue };
            let closest = archive.index.closest(&fighter, |_| true, 5);
            let place = closest.iter().position(|relative| relative.id == id as i32);
            let is_first = place == Some(0);
            total += 1;
            alike += usize::from(is_alike);
            first += usize::from(is_first);
            odd += id % 2;
            odd_first += usize::from(is_first) * (id % 2);
            named += usize::from(place.is_some());
            flagged += usize::from(place.is_some_and(|at| closest[at].likeness >= NEAR_COPY));
            if lists && !is_first {
                let original = &archive.members[id];
                let likeness = relatives::likeness([&fighter, &original.fighter]);
                let instead = closest
                    .first()
                    .map(|one| (&archive.members[one.id as usize].file, one.likeness));
                let length = original.fighter.warrior.code.len();
                eprintln!(
                    "{name}: {} ({length} cells) at {likeness}, but {instead:?}",
                    original.file
                );
            }
        }
        let [alike, first, named, flagged] =
            [alike, first, named, flagged].map(|n| percent(n, total));
        let odd = if is_tuning { "-".into() } else { format!("{:.1} %", percent(odd_first, odd)) };
        println!(
            "| {name} | {total} | {alike:.1} % | {first:.1} % | {odd} | {named:.1} % | {flagged:.1} % |"
        );
        passes &= first >= REQUIRED || !disguise.is_careful();
    }
    passes
}
