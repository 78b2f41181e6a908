//! The limits of settings and commands, from just inside and just outside. None needs a database.

use crate::support::{Hill, assert_says, fails, succeeds};

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

/// `line` works with each of `inside` for its `{}`, and is refused with each of `outside`.
#[track_caller]
fn holds(hill: &Hill, line: &str, inside: &str, outside: &str, refusal: &str) {
    for value in words(inside) {
        hill.ok(&words(&line.replace("{}", value)));
    }
    for value in words(outside) {
        assert_says(&hill.fails(&words(&line.replace("{}", value))), refusal);
    }
}

/// `duck.red` dies at once, so that no battle is long.
fn with_ducks() -> Hill {
    let hill = Hill::new();
    hill.write("duck.red", "gap equ 1 ;tune 1..2\ndat 0, gap\n");
    hill
}

/// Writes `inside` with `most` bytes and `outside` with one more, as `text` and a long comment.
fn write_padded(hill: &Hill, text: &str, most: usize) {
    for (name, size) in [("inside", most), ("outside", most + 1)] {
        hill.write(name, text.to_owned() + &"x".repeat(size - text.len()));
    }
}

#[test]
fn settings_have_their_ranges() {
    let hill = Hill::new();
    for (flags, inside, outside, rule) in [
        ("rounds", "2 10000", "0 3 10002 4294967298", "an even number from 2 to 10000"),
        ("segment-size", "16 100000", "14 17 100002", "an even number from 16 to 100000"),
        ("builtin-pool", "0 4000", "-1 4001", "from 0 to 4000"),
        ("threads", "1 1024", "0 1025", "from 1 to 1024"),
        ("mails-per-day", "1 100000", "0 100001", "from 1 to 100000"),
        (
            "requests-per-minute posts-per-minute heavy-per-minute",
            "0 1000000",
            "-1 1000001",
            "from 0 to 1000000",
        ),
        (
            "interval smtp-timeout imap-interval",
            "1s 366d",
            "999ms 366d1s 99999999999999999999y",
            "from 1 second to 366 days",
        ),
    ] {
        for flag in words(flags) {
            holds(&hill, &format!("mail ingest --dry-run --{flag}={{}}"), inside, outside, rule);
        }
    }
}

#[test]
fn a_settings_file_has_1_mib() {
    let hill = Hill::new();
    write_padded(&hill, "rounds = 2 #", 1 << 20);
    holds(&hill, "mail ingest --dry-run --config {}", "inside", "outside", "limit of 1 MiB");
}

#[test]
fn the_options_of_mars_have_their_ranges() {
    let hill = with_ducks();
    for (options, inside, outside, refusal) in [
        ("-r {} -r 0", "0 4294967295", "4294967296", "from 0 to 4294967295"),
        ("-c {}", "1 4294967295", "0 4294967296", "from 1 to 4294967295"),
        ("-p {}", "1 4294967295", "0 4294967296", "from 1 to 4294967295"),
        ("-r 0 -s {}", "16777216", "0 16777217", "from 1 to 16777216"),
        ("-s {}", "200", "199", "smaller than 2 times the distance"),
        ("-l {}", "1 1000", "0 1001", "from 1 to 1000"),
        ("-d {}", "100", "99", "below the length limit"),
        ("-d {}", "4000", "4001", "smaller than 2 times the distance"),
        ("-S {}", "1 8000", "0 8001", "from 1 to"),
        ("-F {}", "100", "99", "below the distance"),
        ("-F {}", "1073741824", "1073741825", "to 1073741824"),
    ] {
        holds(&hill, &format!("mars -b {options} duck.red duck.red"), inside, outside, refusal);
    }
    let with_threads = |threads| {
        let mut command = hill.command(&["mars", "duck.red"]);
        command.env("DYNAHILL_THREADS", threads);
        command
    };
    succeeds(&mut with_threads("1024"));
    assert_says(&fails(&mut with_threads("1025")), "from 1 to 1024");
}

#[test]
fn mars_takes_36_warriors_and_100_option_files_of_16_mib() {
    let hill = with_ducks();
    for count in [36, 37] {
        hill.write(&count.to_string(), "duck.red ".repeat(count));
    }
    holds(&hill, "mars -b -@ {}", "36", "37", "at most 36");
    hill.write("empty", "");
    for count in [100, 101] {
        hill.write(&count.to_string(), "-@ empty ".repeat(count - 1));
    }
    holds(&hill, "mars -b duck.red -@ {}", "100", "101", "may read 100 files");
    write_padded(&hill, "duck.red ;", 16 << 20);
    holds(&hill, "mars -b -@ {}", "inside", "outside", "limit of 16 MiB");
}

#[test]
fn the_tools_have_their_ranges() {
    let hill = with_ducks();
    write_padded(&hill, ";redcode-94\n;name N\n;author A\ndat 0 ;", 256 << 10);
    for (line, inside, outside, refusal) in [
        ("benchmark {} duck.red -r 1", "inside", "outside", "limit of 256 KiB"),
        ("bout {} duck.red", "inside", "outside", "limit of 256 KiB"),
        ("bout duck.red duck.red --rounds {}", "2 10000", "0 10002", "from 2 to 10000"),
        ("benchmark duck.red duck.red -r {}", "1", "0", "not in 1.."),
        ("tune duck.red duck.red --budget 1 --sample {}", "1", "0", "not in 1.."),
        ("tune duck.red duck.red --budget {}", "1", "0", "not in 1.."),
        ("optima --step 1 --core {}", "2 1000000", "1 1000001", "from 2 to 1000000"),
        ("quickscan --qm 2 --core {}", "1000000", "1000001", "from 2 to 1000000"),
    ] {
        holds(&hill, line, inside, outside, refusal);
    }
}

#[test]
fn a_tuned_range_has_2147483647_values() {
    let parse =
        |high: i32| forge::template::Template::parse(&format!("a equ 0 ;tune 0..{high}"), 80);
    assert!(parse(i32::MAX - 1).is_ok());
    assert_says(&parse(i32::MAX).unwrap_err().to_string(), "too wide");
}
