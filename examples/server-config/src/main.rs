//! Configures a struct that has nothing to do with rendering.
//!
//! ```sh
//! SERVER_LIMITS__TIMEOUT=2 cargo run -p server-config -- examples/server-config/server.toml port=80
//! ```
//!
//! The file comes first, then the environment, which is read through figment, and then the arguments.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use figment::Figment;
use figment::providers::{Env, Serialized};
use scene_core::describe;
use scene_core::prelude::*;

#[derive(Configurable, Debug, PartialEq)]
enum Log {
    /// Nothing is written.
    #[param(alias = "off")]
    Quiet,
    /// Each request is written to a file.
    File {
        /// Where.
        #[param(default = "requests.log")]
        path: PathBuf,
    },
}

#[derive(Configurable, Debug, PartialEq)]
struct Limits {
    /// How long a request may take.
    #[param(default = Duration::from_secs(30), min = 0.1)]
    timeout: Duration,
    /// The most connections at once. Unlimited if left out.
    connections: Option<u32>,
}

#[derive(Configurable, Debug, PartialEq)]
struct Site {
    /// The folder to serve.
    root: PathBuf,
}

#[derive(Configurable, Debug, PartialEq)]
#[configurable(serde)]
struct Server {
    /// The address to listen on.
    #[param(alias = "host")]
    address: IpAddr,
    /// The port to listen on.
    #[param(default = 8080, min = 1)]
    port: u16,
    /// The folders to serve.
    #[param(check = has_some)]
    roots: Vec<PathBuf>,
    /// What is served in their place for these host names.
    sites: BTreeMap<String, Site>,
    /// What is recorded.
    log: Log,
    limits: Limits,
}

fn has_some(folders: &[PathBuf]) -> Result<()> {
    if folders.is_empty() { Err(Error::invalid("needs a folder")) } else { Ok(()) }
}

/// `server`, with what `above` says in place of its own values.
fn overridden(server: &Server, above: impl figment::Provider) -> Result<Server> {
    let merged = Figment::from(Serialized::defaults(server)).merge(above);
    merged.extract().map_err(|error| Error::invalid(error.to_string()))
}

fn configure(file: &str, assignments: &[String]) -> Result<Server> {
    let mut server =
        overridden(&Server::from_toml_file(file)?, Env::prefixed("SERVER_").split("__"))?;
    for assignment in assignments {
        let malformed = || Error::invalid(format!("expected NAME=VALUE, found {assignment:?}"));
        let (name, value) = assignment.split_once('=').ok_or_else(malformed)?;
        server.set_text(name, value)?;
    }
    server.init()?;
    Ok(server)
}

fn main() -> ExitCode {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let Some((file, assignments)) = arguments.split_first() else {
        println!("server-config FILE [NAME=VALUE]...\n\n{}", describe::listing(Server::params()));
        return ExitCode::SUCCESS;
    };
    match configure(file, assignments) {
        Ok(server) => println!("{server:#?}"),
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from_file() -> Server {
        Server::from_toml_file(concat!(env!("CARGO_MANIFEST_DIR"), "/server.toml")).unwrap()
    }

    #[test]
    fn figment_keeps_what_it_does_not_override() {
        let server = overridden(&from_file(), ("limits.timeout", "2.5")).unwrap();
        let limits = Limits { timeout: Duration::from_millis(2500), connections: None };
        assert_eq!(server, Server { limits, ..from_file() });
        assert_eq!(overridden(&server, ("log", "off")).unwrap().log, Log::Quiet);
    }

    #[test]
    fn figment_gets_ranges_and_suggestions_and_adds_the_key() {
        for (key, value, expected) in [
            ("port", "0", "expected at least 1, found 0"),
            ("limits.timout", "1", "did you mean `limits.timeout`?"),
            ("address", "localhost", "invalid IP address"),
        ] {
            let error = overridden(&from_file(), (key, value)).unwrap_err().to_string();
            assert!(error.contains(expected) && error.contains(&format!(".{key}\"")), "{error}");
        }
    }
}
