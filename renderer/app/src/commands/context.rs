//! What every command is given: the global flags, the registry and the path of the program.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::SystemTime;

use scene_core::{Error, ErrorKind, Registry, Result, plugin};

static SCRIPT: OnceLock<PathBuf> = OnceLock::new();

/// Says that the command is this script, and not the interpreter that runs it.
pub fn set_program(script: PathBuf) {
    _ = SCRIPT.set(script);
}

/// The file that starts this command.
pub fn program() -> std::io::Result<PathBuf> {
    SCRIPT.get().cloned().map_or_else(std::env::current_exe, Ok)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Global options", next_display_order = 900)]
pub struct GlobalArgs {
    /// Use this many threads [default: one for each core].
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// Hold at most this many megabytes of textures [default: a third of the free memory].
    #[arg(long, global = true, value_name = "MB", value_parser = clap::value_parser!(u32).range(1..))]
    texture_memory: Option<u32>,
    /// Load block types from a plugin, which is trusted native code.
    ///
    /// May be repeated. The libraries and folders in RAYMASON_PLUGIN_PATH are loaded as well.
    #[arg(long, global = true, value_name = "LIBRARY")]
    plugin: Vec<PathBuf>,
    /// Exit with status 1 if there was any warning. The work is still finished.
    #[arg(long, global = true)]
    deny_warnings: bool,
    /// Run as if started in this folder.
    #[arg(short = 'C', long, global = true, value_name = "FOLDER")]
    directory: Option<PathBuf>,
}

/// The block types, with the plugins loaded.
pub struct Context {
    registry: Registry,
    plugins: Vec<PathBuf>,
    threads: Option<u16>,
    texture_memory: Option<u32>,
    denies_warnings: bool,
    started: SystemTime,
}

impl Context {
    pub fn new(args: GlobalArgs) -> Result<Self> {
        if let Some(folder) = &args.directory {
            std::env::set_current_dir(folder)
                .map_err(|cause| Error::io("cannot enter", folder, &cause))?;
        }
        if let Some(threads) = args.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global().map_err(
                |cause| {
                    Error::new(ErrorKind::Limit, format!("cannot start {threads} threads: {cause}"))
                },
            )?;
        }
        if let Some(megabytes) = args.texture_memory {
            textures::set_memory(u64::from(megabytes) * 1_000_000);
        }
        let search_path = std::env::var_os("RAYMASON_PLUGIN_PATH").unwrap_or_default();
        let plugins = [plugin::libraries_in(&search_path)?, args.plugin].concat();
        let mut context = Self {
            registry: Registry::new(),
            plugins,
            threads: args.threads,
            texture_memory: args.texture_memory,
            denies_warnings: args.deny_warnings,
            started: SystemTime::now(),
        };
        context.registry = context.load_registry()?;
        Ok(context)
    }

    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// A time before any file was read.
    pub fn started(&self) -> SystemTime {
        self.started
    }

    /// The plugin libraries in use.
    pub fn plugins(&self) -> &[PathBuf] {
        &self.plugins
    }

    /// What `--threads` asked for.
    pub fn threads(&self) -> Option<u16> {
        self.threads
    }

    /// What `--texture-memory` asked for.
    pub fn texture_memory(&self) -> Option<u32> {
        self.texture_memory
    }

    pub fn denies_warnings(&self) -> bool {
        self.denies_warnings
    }

    /// A new registry, with the plugins as they are now.
    pub fn load_registry(&self) -> Result<Registry> {
        let mut registry = crate::registry()?;
        Error::all(self.plugins.iter().filter_map(|path| registry.load_plugin(path).err()))?;
        Ok(registry)
    }
}
