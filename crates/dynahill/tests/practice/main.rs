//! `bout`, `benchmark`, `tune` and `evolve` on files and on made-up hills, run as their users run them.

mod bad_hills;
mod candidates;
mod evolve;
mod sets;
mod verdicts;

use std::{fs, process::Command};

use flate2::{Compression, write::GzEncoder};
use serde_json::Value;
use tempfile::TempDir;

const DWARF: &str = ";redcode-94\n;name Dwarf\nadd #4, 3\nmov 2, @2\njmp -2\n";
const DUCK: &str = ";redcode-94\n;name Duck\ndat 0\n";
const IMP: &str = ";redcode-94\n;name Imp\nmov 0, 1\n";

/// A working folder with `dwarf.red`. Its file `input` is the commands' standard input.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, text) in [("dwarf.red", DWARF), ("input", "")].iter().chain(files) {
            folder.write(name, text);
        }
        folder
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// The exit code, and what was printed on each stream.
    fn run(&self, arguments: &str) -> (i32, String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dynahill"));
        command.args(arguments.split(' ')).current_dir(&self.0).env_clear();
        command.env("XDG_CACHE_HOME", self.0.path().join("cache"));
        command.stdin(fs::File::open(self.0.path().join("input")).unwrap());
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }

    #[track_caller]
    fn ok(&self, arguments: &str) -> String {
        let (code, printed, complaint) = self.run(arguments);
        assert_eq!(code, 0, "{complaint}");
        printed
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        self.ok(&format!("{arguments} --json")).parse().unwrap()
    }

    #[track_caller]
    fn fails(&self, arguments: &str, words: &str) -> String {
        let (code, printed, complaint) = self.run(arguments);
        assert!(matches!(code, 1 | 2) && complaint.contains(words), "{code}: {printed}{complaint}");
        complaint
    }
}

fn pick(object: &Value, names: &str) -> Value {
    names.split(' ').map(|name| object.get(name).unwrap().clone()).collect()
}

/// One member of each opponent in a benchmark's report.
fn column(report: &Value, name: &str) -> Value {
    report["opponents"].as_array().unwrap().iter().map(|row| row[name].clone()).collect()
}

fn archive(files: &[(&str, &str)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (path, text) in files {
        let mut header = tar::Header::new_ustar();
        header.set_size(text.len() as u64);
        builder.append_data(&mut header, path, text.as_bytes()).unwrap();
    }
    builder.into_inner().unwrap().finish().unwrap()
}
