//! Prints the hash of each frame of the dump or program on standard input.

use std::error::Error;
use std::io::{self, Read};

fn main() -> Result<(), Box<dyn Error>> {
    let mut dump = Vec::new();
    io::stdin().read_to_end(&mut dump)?;
    magpie_probe::frame_hashes(dump)?.iter().for_each(|hash| println!("{hash}"));
    Ok(())
}
