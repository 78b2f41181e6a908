//! Keeping a server's memory near to what it uses.

/// Has the C library give large blocks back to the system as they are freed.
///
/// glibc otherwise raises this threshold after the first password's hash of 19 MB. It then keeps
/// such blocks, and a few hashes leave a server with 150 MB that it does not use.
pub fn return_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "no safe interface reaches this setting")]
    // SAFETY: `mallopt` takes no pointers, and no other thread has started yet.
    unsafe {
        use nix::libc::{M_MMAP_THRESHOLD, M_TRIM_THRESHOLD, mallopt};
        mallopt(M_MMAP_THRESHOLD, 512 << 10);
        mallopt(M_TRIM_THRESHOLD, 2 << 20);
    }
}
