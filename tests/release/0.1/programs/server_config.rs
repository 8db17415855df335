//! Configures a struct that has nothing to do with rendering, and prints its regist table.

use std::path::PathBuf;

use scene_core::describe;
use scene_core::prelude::*;

#[derive(Configurable)]
enum LogLevel {
    Quiet,
    Verbose,
}

#[derive(Configurable)]
struct Limits {
    /// How long a request may take.
    #[param(default = 30.0, min = 0.1, unit = "s")]
    timeout: f64,
    /// The most connections at once. Unlimited if left out.
    connections: Option<u32>,
}

#[derive(Configurable)]
#[configurable(init = Self::check)]
struct Server {
    /// The port to listen on.
    #[param(default = 8080, min = 1)]
    port: u16,
    /// The folders to serve.
    roots: Vec<PathBuf>,
    /// How much to say.
    log: LogLevel,
    limits: Limits,
}

impl Server {
    fn check(&mut self, _: &mut Init) -> Result<()> {
        if self.roots.is_empty() {
            Err(Error::invalid("needs a folder").with_param("roots"))
        } else {
            Ok(())
        }
    }
}

fn main() -> Result<()> {
    let mut server = Server::with_defaults();
    server.set("port", 8443)?;
    server.set("log", "verbose")?;
    server.set("limits.timeout", 5)?;
    server.push("roots", "public")?;
    for refused in [server.set("prot", 80), server.set("port", 70_000), server.push("log", "quiet")]
    {
        refused.unwrap_or_else(|error| println!("refused: {error}"));
    }
    server.init()?;
    for param in Server::params().iter() {
        let (name, default) =
            (param.name(), describe::default_text(param).unwrap_or("none".into()));
        println!("{name} = {:?}  # {} Default: {default}", server.get(name)?, param.doc());
    }
    Ok(())
}
