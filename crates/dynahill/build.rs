//! Links the program so that it starts quickly, since scripts start `dynahill mars` for each battle.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |key| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let is_static = target("FEATURE").contains("crt-static");
    if target("OS") != "linux" || target("ENV") != "gnu" || is_static {
        return;
    }
    // At a random address, the server's 70,000 pointers must be rewritten at each start, which
    // takes longer than a short battle. The stack, the heap and the libraries still move.
    println!("cargo::rustc-link-arg-bins=-no-pie");
    // With the unwinder linked in, there is one library fewer to load.
    println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
}
