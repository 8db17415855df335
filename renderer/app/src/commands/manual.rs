//! `completions` and `man`.

use std::path::{Path, PathBuf};

use clap_complete::Shell;
use clap_mangen::Man;
use scene_core::__private::Destination;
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
            std::fs::create_dir_all(folder)
                .map_err(|cause| Error::io("cannot make", folder, &cause))?;
            let mut command = command.disable_help_subcommand(true);
            command.build();
            return write_pages(&command, folder);
        }
        console::print(String::from_utf8_lossy(&page(&Man::new(command))?))
    }
}

fn page(man: &Man) -> Result<Vec<u8>> {
    let mut page = Vec::new();
    man.render(&mut page)
        .map_err(|cause| Error::io("cannot write", Path::new("a man page"), &cause))?;
    Ok(page)
}

fn write_pages(command: &clap::Command, folder: &Path) -> Result<()> {
    let man = Man::new(command.clone());
    let (path, page) = (folder.join(man.get_filename()), page(&man)?);
    // Our pages are all the same up to the `.TH` title line. One that differs there is not ours to
    // replace.
    let title = page.windows(4).position(|four| four == b".TH ").map_or(0, |at| at + 4);
    if std::fs::read(&path).is_ok_and(|old| !old.starts_with(&page[..title])) {
        return Err(Error::invalid(format!(
            "cannot write {}: it is not a page that Raymason wrote",
            path.display()
        )));
    }
    Destination::new(&path).write_all(&page)?;
    let mut inner = command.get_subcommands().filter(|inner| !inner.is_hide_set());
    inner.try_for_each(|inner| write_pages(inner, folder))
}
