//! Starts the threads, and keeps the scene up with its files.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use scene_core::{Error, ErrorKind, Registry, Result, Scene};

use crate::host::{Host, Opened, Options};
use crate::server::Server;
use crate::studio::{Session, Studio};
use crate::watch::Watch;

const LOOK_INTERVAL: Duration = Duration::from_millis(150);
const SHORTEST_RETRY: Duration = Duration::from_millis(500);

/// A scene on show at an [`address`](Self::address). Dropping it ends the rendering and the server.
pub struct Viewer<H> {
    host: H,
    /// `None` from the change of a plugin until it has loaded.
    registry: Option<Registry>,
    studio: Arc<Studio>,
    server: Server,
    watch: Watch,
    /// The version of the studio's changes that the watched files were listed at.
    listed: u64,
    /// When a broken scene is next opened. What mends it may be a file that nobody watches, such as
    /// one that is newly included.
    retry: Option<Instant>,
}

impl<H: Host> Viewer<H> {
    /// Opens the scene, and starts to render and to serve it.
    pub fn start(host: H, options: Options) -> Result<Self> {
        let mut watch = Watch::default();
        watch.follow(host.plugins().into_iter().chain([host.file().to_owned()]));
        let registry = host.registry()?;
        let studio =
            Studio::new(Session::new(host.open(&registry)?, host.file())?, options.display);
        studio.restart(&mut studio.session());
        let server = Server::start(Arc::clone(&studio), options.port)?;
        let shared = Arc::clone(&studio);
        thread::Builder::new().name("painter".into()).spawn(move || shared.easel.paint()).map_err(
            |cause| Error::new(ErrorKind::Limit, format!("cannot start a thread: {cause}")),
        )?;
        let mut viewer =
            Self { host, registry: Some(registry), studio, server, watch, listed: 0, retry: None };
        viewer.list_files();
        Ok(viewer)
    }

    /// The page's URL. Whoever has it can read and change what this program can.
    pub fn address(&self) -> &str {
        self.server.address()
    }

    /// Keeps the scene up with its files for as long as the program runs.
    pub fn run(mut self) -> ! {
        loop {
            thread::sleep(LOOK_INTERVAL);
            self.look_at_files();
        }
    }

    /// Looks at the files once. A change is taken up when two looks in a row find it the same.
    pub fn look_at_files(&mut self) {
        let changed = self.watch.changed();
        if !changed.is_empty() || self.retry.is_some_and(|retry| retry <= Instant::now()) {
            self.take_up(&changed);
        }
        if self.listed != self.studio.changes.version() {
            self.list_files();
        }
    }

    fn take_up(&mut self, changed: &[PathBuf]) {
        let studio = Arc::clone(&self.studio);
        let mut session = studio.session();
        if self.host.plugins().iter().any(|plugin| changed.contains(plugin)) {
            self.registry = None;
        }
        let is_news = |file: &PathBuf| changed.contains(file) && !session.files.is_as_saved(file);
        if self.registry.is_none()
            || session.failure.is_some()
            || self.scene_files(&session).iter().any(is_news)
        {
            self.retry = None;
            let start = Instant::now();
            match self.open(&session) {
                Ok(new) => session.replace(new),
                Err(failure) => {
                    // A plugin is native code, which is not run again until it has changed.
                    let pause = SHORTEST_RETRY.max(start.elapsed() * 10);
                    self.retry = self.registry.is_some().then(|| Instant::now() + pause);
                    return studio.fail(&mut session, failure);
                }
            }
        } else if session.document.assets().iter().any(|asset| changed.contains(asset)) {
            session.document.refresh(changed);
        } else {
            return;
        }
        studio.restart(&mut session);
    }

    fn open(&mut self, session: &Session) -> Result<Session> {
        let registry = self.registry.take().map_or_else(|| self.host.registry(), Ok)?;
        let registry = self.registry.insert(registry);
        let Some(exported) = session.exported(self.host.file()) else {
            return Session::new(self.host.open(registry)?, self.host.file());
        };
        let (scene, warnings) = Scene::load(registry.clone(), exported)?;
        Session::new(Opened::new(scene).with_warnings(warnings), exported)
    }

    /// The files whose change opens the scene again.
    fn scene_files(&self, session: &Session) -> Vec<PathBuf> {
        match session.exported(self.host.file()) {
            Some(exported) => [session.document.scene().sources(), &[exported.to_owned()]].concat(),
            None => [&session.other_files[..], &[self.host.file().to_owned()]].concat(),
        }
    }

    fn list_files(&mut self) {
        let session = self.studio.session();
        self.listed = self.studio.changes.version();
        let files = [self.scene_files(&session), session.document.assets(), self.host.plugins()];
        self.watch.follow(files.concat());
    }
}

impl<H> Drop for Viewer<H> {
    fn drop(&mut self) {
        self.studio.easel.reorder(|order| order.is_closed = true);
    }
}
