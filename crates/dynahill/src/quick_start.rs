//! Spares `dynahill mars` the parts of a program's start that it has no use for. Scripts start it
//! for each battle, and each part is a twentieth or more of a short one. `build.rs` does the rest.

#![expect(unsafe_code, reason = "these are instructions to the linker and the C library")]

use nix::sys::signal::{SigHandler, Signal, signal};

// SAFETY: glibc calls this once it is ready itself, and after the entry that gives the standard
// library its arguments, whose section has a priority.
#[unsafe(link_section = ".init_array")]
#[used]
static BEFORE_MAIN: extern "C" fn() = run_mars;

/// Rust's runtime would first read the process's memory map, to report a stack overflow by name.
/// Every other command goes on to `main`, and has the runtime.
extern "C" fn run_mars() {
    // As the runtime does, so that a closed pipe is an error and no signal.
    // SAFETY: no handler is installed.
    let _ = unsafe { signal(Signal::SIGPIPE, SigHandler::SigIgn) };
    if let Some(code) = pmars::run_if_called() {
        std::process::exit(code.into());
    }
}

/// Defines functions of the system's maths library. With all that the program uses, that library
/// need not be loaded.
macro_rules! from_libm {
    ($($name:ident($($argument:ident),+): $float:ty;)+) => {$(
        // SAFETY: it has the signature and the meaning of the C function of this name.
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: $float),+) -> $float {
            libm::$name($($argument),+)
        }
    )+};
}

from_libm! {
    exp(x): f64;
    hypot(x, y): f64;
    log(x): f64;
    pow(x, y): f64;
    powf(x, y): f32;
}
