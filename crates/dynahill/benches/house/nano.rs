//! A nano that is bred from random code against half of the archive's, and judged on the other half.

use std::{fs, path::Path};

use serde_json::Value;

use crate::archive::{at_length, number};

/// With the final scores, the command ends within ten minutes.
const TIME: &str = "595s";

pub fn measure(archive: &str) -> bool {
    // This lends a folder and the program. No database is started.
    let place = crate::hill();
    let nanos = Path::new(archive).join("NW");
    let files = fs::read_dir(&nanos).expect("the archive has a folder NW");
    let mut files: Vec<_> = files.map(|file| file.expect("it can be read").path()).collect();
    files.sort();
    for (index, file) in files.iter().enumerate() {
        let half = ["training", "judges"][index % 2];
        place.write(&format!("{half}/{index}.red"), fs::read(file).expect("it can be read"));
    }
    let evolve =
        format!("evolve training --judges judges --preset nano --time {TIME} --output bred");
    let mut command = place.command(&Vec::from_iter(evolve.split(' ')));
    let output = command.env("RAYON_NUM_THREADS", "2").output().expect("the program starts");
    let [table, log] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    let first = table.lines().nth(1).and_then(|row| row.split_whitespace().nth(3));
    let first = first.unwrap_or_else(|| panic!("{log}"));
    println!("{table}{}", log.lines().last().unwrap_or_default());

    let scores = |candidates: &str| {
        let lines = at_length(
            &place,
            &["benchmark", candidates, "judges", "--preset", "nano", "-P", "--json"],
        );
        let score = |line: &str| number(&line.parse::<Value>().expect("a line is JSON")["score"]);
        Vec::from_iter(lines.lines().map(score))
    };
    let own = scores(first)[0];
    let is_in_top_quarter = |(set, path): (&str, &str)| {
        let mut others = scores(path);
        others.sort_by(|a, b| b.total_cmp(a));
        let (rank, quarter) = (1 + others.partition_point(|&other| other > own), others.len() / 4);
        println!(
            "Its {own:.1} is rank {rank} among {} {set}, whose best has {:.1} and whose top quarter ends at {:.1}",
            others.len(),
            others[0],
            others[quarter - 1]
        );
        rank <= quarter
    };
    [("judges", "judges"), ("nanos", &*nanos.to_string_lossy())].map(is_in_top_quarter) == [true; 2]
}
