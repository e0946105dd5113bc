//! Cargo does not notice by itself that an included folder has changed.

fn main() {
    println!("cargo::rerun-if-changed=starter");
    println!("cargo::rerun-if-changed=duel");
}
