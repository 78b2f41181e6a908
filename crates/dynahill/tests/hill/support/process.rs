//! Processes that end with their test.

use std::{
    fs,
    ops::{Deref, DerefMut},
    process::{Child, Command, ExitStatus},
    thread,
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use tempfile::NamedTempFile;

use super::wait_for;

/// A running command, with what it has printed so far.
pub struct Process {
    child: Child,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

/// A `dynahill serve` that listens.
pub struct Server {
    process: Process,
    /// Without a closing slash.
    pub url: String,
}

impl Process {
    pub fn spawn(command: &mut Command) -> Self {
        let [stdout, stderr] = [(); 2].map(|()| NamedTempFile::new().unwrap());
        command.stdout(stdout.reopen().unwrap()).stderr(stderr.reopen().unwrap());
        Self { child: command.spawn().unwrap(), stdout, stderr }
    }

    pub fn printed(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.stdout).unwrap()).into_owned()
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.stderr).unwrap()).into_owned()
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Waits for its end, and returns its status, standard output and standard error.
    #[track_caller]
    pub fn finish(&mut self) -> (ExitStatus, String, String) {
        let status = wait_for("a command to end", || self.child.try_wait().unwrap());
        (status, self.printed(), self.log())
    }

    pub fn signal(&mut self, signal: Signal) {
        if self.child.try_wait().unwrap().is_none() {
            kill(Pid::from_raw(self.id() as i32), signal).unwrap();
        }
    }

    /// `kill -9`.
    pub fn kill(&mut self) {
        self.signal(Signal::SIGKILL);
        self.finish();
    }

    /// SIGTERM.
    pub fn stop(&mut self) -> ExitStatus {
        self.signal(Signal::SIGTERM);
        self.finish().0
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("--- the log of process {}:\n{}", self.id(), self.log());
            let _ = self.child.kill();
        } else {
            self.signal(Signal::SIGCONT);
            self.stop();
        }
    }
}

impl Server {
    pub fn spawn(command: &mut Command) -> Self {
        let mut process = Process::spawn(command);
        let url = wait_for("the server's address", || {
            assert!(process.child.try_wait().unwrap().is_none(), "the server has ended");
            Some(process.printed().split_once("DynaHill is at ")?.1.split_once("/\n")?.0.to_owned())
        });
        Self { process, url }
    }
}

impl Deref for Server {
    type Target = Process;

    fn deref(&self) -> &Process {
        &self.process
    }
}

impl DerefMut for Server {
    fn deref_mut(&mut self) -> &mut Process {
        &mut self.process
    }
}
