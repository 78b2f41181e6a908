//! The migrations and the queries' descriptions are compiled in, so a change must rebuild the crate.

fn main() {
    for path in ["../../migrations", ".sqlx", "sqlx.toml"] {
        println!("cargo::rerun-if-changed={path}");
    }
    println!("cargo::rerun-if-env-changed=SQLX_OFFLINE_DIR");
}
