//! Names that nobody can guess.

use std::io;

/// 32 hexadecimal digits.
pub fn random_name() -> io::Result<String> {
    let mut random = [0; 16];
    getrandom::fill(&mut random).map_err(|cause| io::Error::other(cause.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(random)))
}
