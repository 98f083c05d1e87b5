//! Embeds the sample afresh when one of its files changes, which `include_dir` cannot see.

fn main() {
    println!("cargo::rerun-if-changed=sample");
}
