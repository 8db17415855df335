//! Saving that changes only the values that were edited, and never what somebody else wrote.
//!
//! Each save starts from the texts as they were opened, and replays the steps that have not been
//! undone. So an undone edit leaves no trace, even if it had been saved.

mod keys;
mod locate;
mod patch;
mod revise;
mod splice;
mod syntax;
mod text;
mod upgrade;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use revise::revise;
use scene_core::__private::{Destination, vacant_path};
use scene_core::{Error, ErrorKind, Registry, Result, Scene, Source};
pub use text::{Text, set_mode};

use crate::document::{Document, Mirror};
use crate::host::Import;

/// The files of a document. An imported model has no scene file until it is saved.
#[derive(Default)]
pub struct Files {
    scene_files: Vec<File>,
    /// The rest of those whose change opens the scene again.
    others: Vec<PathBuf>,
    /// Whether the scene file was made here from a model, and now stands for it.
    is_exported: bool,
    import: Option<Import>,
    /// What they said as they were opened. The first save reads it.
    opened: Option<Scene>,
}

struct File {
    /// `None` for the file made from a model, which is written anew each time.
    opened: Option<String>,
    /// What was last read or written.
    known: Text,
    /// Whether that is what the scene was made from. A text that was read afterwards may be newer.
    is_certain: bool,
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

impl Files {
    /// For a file that has yet to be opened.
    pub fn awaiting(file: &Path) -> Self {
        Self { others: vec![file.to_owned()], ..Self::default() }
    }

    /// The files of a newly opened `document`, for which the host has also read `others`.
    pub fn succeeded_by(
        &self,
        document: &Document,
        mut others: Vec<PathBuf>,
        import: Option<Import>,
    ) -> Result<Self> {
        let scene = document.scene();
        let places = scene.blocks().filter_map(|id| scene.block(id).ok()?.place());
        let parsed: HashMap<_, _> = places.map(|it| (it.source().path(), it.source())).collect();
        let is_text = |path: &&PathBuf| path.extension().is_none_or(|extension| extension != "bin");
        let scene_files = scene.sources().iter().filter(is_text).map(|path| {
            let known = match parsed.get(&**path) {
                Some(source) => Text::new(path, source.text().to_owned()),
                None => Text::read(path)?,
            };
            let is_certain = parsed.contains_key(&**path);
            Ok(File { opened: Some(known.content.clone()), known, is_certain })
        });
        let scene_files: Vec<_> = scene_files.collect::<Result<_>>()?;
        // One file may come under several names, such as a relative and an absolute one.
        let texts: HashSet<_> = scene_files.iter().map(|file| real(file.known.path())).collect();
        others.extend(scene.sources().iter().cloned().chain([document.file().to_owned()]));
        others.retain(|path| !texts.contains(&real(path)));
        Ok(Self { scene_files, others, is_exported: self.is_exported, import, opened: None })
    }

    fn known(&self) -> impl Iterator<Item = &Text> {
        self.scene_files.iter().map(|file| &file.known)
    }

    /// The scene file, which includes any others.
    pub fn main(&self) -> Option<&Path> {
        self.known().next().map(Text::path)
    }

    pub fn exported(&self) -> Option<&Path> {
        self.main().filter(|_| self.is_exported)
    }

    pub fn texts(&self) -> Vec<Text> {
        self.known().map(Text::absolute).collect()
    }

    /// The files whose change may call for opening the scene again.
    pub fn watched(&self) -> Vec<PathBuf> {
        self.known().map(|text| text.path().to_owned()).chain(self.others.clone()).collect()
    }

    /// Whether one of `changed` forces a reload, even if the scene files' texts are as they were.
    pub fn is_outdated_by(&self, changed: &HashSet<PathBuf>) -> bool {
        let mut uncertain = self.scene_files.iter().filter(|file| !file.is_certain);
        uncertain.any(|file| changed.contains(file.known.path()))
            || self.others.iter().any(|other| changed.contains(other))
    }

    /// Whether each scene file holds what was last read or written.
    pub fn are_unchanged(&self) -> bool {
        self.known().all(Text::is_on_disk)
    }

    pub fn has_missing(&self) -> bool {
        self.known().any(Text::is_missing)
    }

    /// The scene that the scene files say, until they are first saved.
    pub fn plain(&self, registry: Registry) -> Result<Scene> {
        let main = self.known().next().ok_or_else(|| Error::invalid("there is no scene file"))?;
        Ok(Scene::parse(registry, &Source::new(main.path(), &*main.content))?.0)
    }

    fn refuse_changed(&self) -> Result<()> {
        let Some(changed) = self.known().find(|text| !text.is_on_disk() && !text.is_missing())
        else {
            return Ok(());
        };
        let message =
            format!("{} has changed on disk, so nothing was saved", changed.path().display());
        Err(Error::new(ErrorKind::Clash, message)
            .with_help("once it has loaded, your edits are made again on top of it"))
    }

    /// Writes the files that the edits concern and those that have gone, and gives their paths.
    pub fn save(&mut self, shown: &Document) -> Result<Vec<PathBuf>> {
        self.refuse_changed()?;
        let mut written = Vec::new();
        for text in self.known() {
            written.extend(text.bring_back()?.then(|| text.path().to_owned()));
        }
        let is_model = self.scene_files.iter().all(|file| file.opened.is_none());
        match self.mirror(shown, is_model)? {
            Some(mirror) if !is_model => written.extend(self.patch(&mirror)?),
            mirror => written.push(self.export(shown, mirror.as_ref())?),
        }
        let mut seen = HashSet::new();
        written.retain(|path| seen.insert(path.clone()));
        Ok(written)
    }

    /// `None` for a model that is shown just as it was imported.
    fn mirror(&mut self, shown: &Document, is_model: bool) -> Result<Option<Mirror>> {
        let (scene, finish) = match (self.opened.take(), &self.import) {
            (Some(scene), _) => (scene, None),
            _ if !is_model => (self.plain(shown.scene().registry().clone())?, None),
            (_, Some(import)) => import().map(|opened| (opened.scene, opened.finish))?,
            (_, None) => return Ok(None),
        };
        self.opened = finish.is_none().then(|| scene.clone());
        let file = self.main().unwrap_or(shown.file());
        Mirror::new(Document::new(scene, file.to_owned(), finish), shown).map(Some)
    }

    fn patch(&mut self, mirror: &Mirror) -> Result<Vec<PathBuf>> {
        let mut changes = Vec::new();
        for (index, file) in self.scene_files.iter().enumerate() {
            let path = file.known.path();
            let text = revise(mirror, path, file.opened.as_deref().unwrap_or_default())?;
            if text != file.known.content {
                Destination::new(path).check()?;
                changes.push((index, path.to_owned(), text));
            }
        }
        // Getting here can take seconds.
        self.refuse_changed()?;
        let write = |(index, path, text): (usize, PathBuf, String)| {
            Destination::new(&path).write_all(text.as_bytes())?;
            let file = &mut self.scene_files[index];
            (file.known, file.is_certain) = (Text::new(&path, text), true);
            Ok(path)
        };
        changes.into_iter().map(write).collect()
    }

    fn export(&mut self, shown: &Document, mirror: Option<&Mirror>) -> Result<PathBuf> {
        self.refuse_changed()?;
        let vacant = || vacant_path(&shown.file().with_extension("toml"), |_| false);
        let path = self.main().map_or_else(vacant, Path::to_owned);
        mirror.map_or(shown.scene(), Mirror::scene).save(&path)?;
        self.scene_files = vec![File { known: Text::read(&path)?, opened: None, is_certain: true }];
        self.others.clear();
        self.is_exported = true;
        Ok(path)
    }
}
