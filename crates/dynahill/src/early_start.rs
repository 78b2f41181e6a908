//! Runs `dynahill mars` before Rust's runtime starts.
//!
//! That runtime reads the process's memory map, to report a stack overflow by name, which takes a
//! tenth of a short battle's time. Every other command goes on to `main`, and has the runtime.

#![expect(unsafe_code, reason = "only the C library can call a function this early")]

use nix::sys::signal::{SigHandler, Signal, signal};

// SAFETY: glibc calls this once it is ready itself, and after the entry that gives the standard
// library its arguments, whose section has a priority.
#[unsafe(link_section = ".init_array")]
#[used]
static BEFORE_MAIN: extern "C" fn() = run_mars;

extern "C" fn run_mars() {
    // As the runtime does, so that a closed pipe is an error and no signal.
    // SAFETY: no handler is installed.
    let _ = unsafe { signal(Signal::SIGPIPE, SigHandler::SigIgn) };
    if let Some(code) = pmars::run_if_called() {
        std::process::exit(code.into());
    }
}
