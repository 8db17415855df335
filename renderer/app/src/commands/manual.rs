//! `completions` and `man`.

use std::path::{Path, PathBuf};

use clap_complete::Shell;
use scene_core::{Error, Result};

use crate::console;

#[derive(clap::Args)]
pub struct CompletionsArgs {
    /// The shell.
    shell: Shell,
}

impl CompletionsArgs {
    pub fn run(self, mut command: clap::Command) -> Result<()> {
        let (name, mut script) = (command.get_name().to_owned(), Vec::new());
        clap_complete::generate(self.shell, &mut command, name, &mut script);
        console::print(String::from_utf8_lossy(&script))
    }
}

#[derive(clap::Args)]
pub struct ManArgs {
    /// Where to write the pages, such as ~/.local/share/man/man1.
    folder: Option<PathBuf>,
}

impl ManArgs {
    pub fn run(self, command: clap::Command) -> Result<()> {
        if let Some(folder) = &self.folder {
            return std::fs::create_dir_all(folder)
                .and_then(|()| clap_mangen::generate_to(command, folder))
                .map_err(|cause| Error::io("cannot write to", folder, &cause));
        }
        let mut page = Vec::new();
        let rendered = clap_mangen::Man::new(command).render(&mut page);
        rendered.map_err(|cause| Error::io("cannot write", Path::new("raymason.1"), &cause))?;
        console::print(String::from_utf8_lossy(&page))
    }
}
