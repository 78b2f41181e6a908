//! What the Debian package installs beside the program.

#![cfg(target_os = "linux")]

use std::process::Command;

use crate::support::{Hill, assert_says, succeeds};

#[test]
fn autoremove_leaves_the_postgresql_of_an_earlier_debian() {
    // The scratch folder is the root of a system whose `postgresql` has moved on from 15 to 17.
    let root = Hill::new();
    let (mut status, mut states) = (String::new(), String::new());
    for (name, needs) in [
        ("dynahill", "postgresql"),
        ("postgresql", "postgresql-17"),
        ("postgresql-17", ""),
        ("postgresql-15", ""),
    ] {
        let package = format!("Package: {name}\nArchitecture: all\n");
        status +=
            &format!("{package}Status: install ok installed\nVersion: 1\nDepends: {needs}\n\n");
        states += &format!("Package: {name}\nAuto-Installed: {}\n\n", u8::from(name != "dynahill"));
    }
    root.write("status", status);
    root.write("var/lib/apt/extended_states", states);
    let here = root.path("").display().to_string();
    root.write("apt.conf", format!("Dir \"{here}\"; Dir::State::status \"{here}status\";\n"));
    let autoremove = || {
        let mut apt = Command::new("apt-get");
        succeeds(apt.args(["--simulate", "autoremove"]).env("APT_CONFIG", root.path("apt.conf")))
    };
    assert_says(&autoremove(), "Remv postgresql-15");

    root.write("etc/apt/apt.conf.d/dynahill", include_str!("../../../../packaging/apt.conf"));
    assert!(!autoremove().contains("Remv"), "{}", autoremove());
}
