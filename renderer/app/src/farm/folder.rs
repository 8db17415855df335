//! Writes a job's folder, and replaces nothing there that `farm` did not write.

use std::path::Path;

use scene_core::__private::{Destination, vacant_path};
use scene_core::{Error, Result, Warning};

use super::Plan;
use super::ticket::{self, Ticket};
use crate::console;
use crate::identity::digest;

/// A file that a scheduler runs or reads.
pub struct Script {
    pub name: &'static str,
    /// Text near its start by which a script of any release is known as ours.
    pub mark: &'static str,
    pub text: Vec<u8>,
}

impl Script {
    fn is_marked(&self, text: &[u8]) -> bool {
        String::from_utf8_lossy(&text[..text.len().min(200)]).contains(self.mark)
    }
}

fn not_ours(path: &Path) -> Error {
    Error::invalid(format!("cannot write {}: it is not of a job that `farm` wrote", path.display()))
        .with_help("move it, or choose another --job-folder")
}

/// Writes `scripts` and the ticket. The scheduler will write the files that `is_log` picks by name.
pub fn write(plan: &Plan, scripts: &[Script], is_log: impl Fn(&str) -> bool) -> Result<()> {
    let old_text = |script: &Script| std::fs::read(plan.folder.join(script.name)).ok();
    let earlier = match plan.ticket_path().symlink_metadata() {
        Ok(_) => {
            Some(Ticket::read(&plan.ticket_path()).map_err(|_| not_ours(&plan.ticket_path()))?)
        }
        Err(_) => None,
    };
    for script in scripts {
        let path = plan.folder.join(script.name);
        if path.exists() && !old_text(script).is_some_and(|text| script.is_marked(&text)) {
            return Err(not_ours(&path));
        }
    }
    if earlier.is_none() && scripts.iter().all(|script| old_text(script).is_none()) {
        let entries = plan.folder.read_dir().into_iter().flatten().flatten();
        let logs = entries.filter(|entry| entry.file_name().to_str().is_some_and(&is_log));
        let mut taken =
            logs.map(|entry| entry.path()).chain(plan.part_files().filter(|part| part.exists()));
        taken.next().map_or(Ok(()), |path| Err(not_ours(&path)))?;
    }

    let parts = plan.parts_folder();
    make_folder_like(&parts, &plan.first_output)
        .map_err(|cause| Error::io("cannot make", &parts, &cause))?;
    let paths = scripts
        .iter()
        .map(|script| script.name)
        .chain([ticket::NAME])
        .map(|name| plan.folder.join(name));
    let taken = plan.part_files().enumerate().filter(|(index, part)| *index == 0 || part.exists());
    paths
        .chain(taken.map(|(_, part)| part))
        .try_for_each(|path| Destination::new(&path).check())?;

    // The ticket comes first: it marks the folder as ours, and stops the tasks of an earlier job.
    let written = earlier.map(|ticket| ticket.scripts).unwrap_or_default();
    let mut ticket =
        Ticket { id: plan.id.clone(), split: plan.split.digest(), scripts: written.clone() };
    ticket
        .scripts
        .extend(scripts.iter().map(|script| (script.name.to_owned(), digest(&script.text))));
    ticket.write(Destination::new(&plan.ticket_path()))?;
    for script in scripts {
        let path = plan.folder.join(script.name);
        let is_edited = |text: &Vec<u8>| {
            *text != script.text && written.get(script.name) != Some(&digest(text))
        };
        if let Some(edited) = old_text(script).filter(is_edited) {
            let aside = vacant_path(&path.with_added_extension("old"), |_| false);
            Destination::new(&aside).companion_of(&path).write_all(&edited)?;
            let (path, aside) = (path.display(), aside.display());
            console::warn(&Warning::new(format!(
                "{path} may have been edited, and is now {aside}"
            )));
        }
        Destination::new(&path).write_all(&script.text)?;
    }
    Ok(())
}

/// Makes `folder`, closed to whoever may not read `output`, since the parts hold the same pixels.
#[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix has modes to copy"))]
fn make_folder_like(folder: &Path, output: &Path) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    #[cfg(unix)]
    if let Ok(output) = output.metadata() {
        use std::os::unix::fs::{MetadataExt, PermissionsExt};
        let barred = [0o070, 0o007].into_iter().filter(|class| output.mode() & class & 0o444 == 0);
        let mode = barred.fold(folder.metadata()?.mode(), |mode, class| mode & !class);
        // Some shared file systems have no permissions to set.
        _ = std::fs::set_permissions(folder, std::fs::Permissions::from_mode(mode));
    }
    Ok(())
}

/// Makes the ticket that of the scene as it is now, and leaves the scripts as they are.
pub fn renew(plan: &Plan) -> Result<()> {
    let ticket = Ticket::read(&plan.ticket_path())?;
    if ticket.split != plan.split.digest() {
        return Err(Error::invalid(
            "the scene's size or samples no longer fit the way that the job is split",
        )
        .with_help("write the job again with `raymason farm`"));
    }
    Ticket { id: plan.id.clone(), ..ticket }.write(Destination::new(&plan.ticket_path()))
}
