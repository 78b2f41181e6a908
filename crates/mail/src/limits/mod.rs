//! The limits of mail, from just inside and just outside.

mod office;
mod reading;

const HEAD: &str = "From: author@example.org\nSubject: DynaHill\n";

/// A valid entry. Each `step` gives other code.
fn warrior(step: usize) -> String {
    format!(";redcode-94\n;name Same\n;author Test Author\n;assert 1\nmov 0, {step}\nend\n")
}
