fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=plagbench.proto");
    let descriptors = protox::compile(["plagbench.proto"], ["."])?;
    Ok(tonic_prost_build::configure().btree_map(".").compile_fds(descriptors)?)
}
