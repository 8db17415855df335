//! Configures a struct that has nothing to do with rendering, and prints its regist table.

use scene_core::prelude::*;

#[derive(Configurable)]
struct Server {
    /// The port to listen on.
    #[param(default = 8080, min = 1, max = 65535)]
    port: u32,
    /// Folders to serve.
    roots: Vec<std::path::PathBuf>,
}

fn main() -> Result<()> {
    let mut server = Server::with_defaults();
    server.set("port", 8443)?;
    server.push("roots", "public")?;
    server.init()?;
    for param in Server::params().iter() {
        println!("{} = {:?}", param.name(), server.get(param.name())?);
    }
    Ok(())
}
