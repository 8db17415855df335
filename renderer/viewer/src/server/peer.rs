//! Whose program is at the other end of a connection, where the system tells.

/// Linux lists every socket with its owner. One that is not listed comes from outside its kernel,
/// as a Windows browser's does under WSL.
const TABLES: [&str; 2] = ["/proc/net/tcp", "/proc/net/tcp6"];

/// Whether the socket that connects the port `peer` to the port `own` belongs to somebody who is
/// neither root nor the one who listens.
pub fn is_of_another_user(peer: u16, own: u16) -> bool {
    let tables: String = TABLES.iter().flat_map(std::fs::read_to_string).collect();
    let owners = |from: u16, to: u16| {
        let (from, to) = (format!(":{from:04X}"), format!(":{to:04X}"));
        tables.lines().filter_map(move |line| {
            let [_, local, remote, _, _, _, _, user, ..] =
                line.split_whitespace().collect::<Vec<_>>()[..]
            else {
                return None;
            };
            (local.ends_with(&from) && remote.ends_with(&to)).then_some(user)
        })
    };
    owners(peer, own).any(|user| user != "0" && owners(own, peer).all(|listener| listener != user))
}
