//! Starts the threads, and keeps the scene up with its files.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use scene_core::{Error, ErrorKind, Registry, Result};

use crate::app::App;
use crate::autosave::Autosave;
use crate::host::{Host, Options};
use crate::server::Server;
use crate::session::Session;
use crate::watch::Watch;

const LOOK_INTERVAL: Duration = Duration::from_millis(150);
const SHORTEST_RETRY: Duration = Duration::from_millis(500);

/// A scene on show at an [`address`](Self::address). Dropping it ends the rendering and the server.
pub struct Viewer<H> {
    host: H,
    /// `None` from the change of a plugin until it has loaded.
    registry: Option<Registry>,
    app: Arc<App>,
    server: Server,
    watch: Watch,
    /// The version of `App::changes` at which the watched files were listed.
    listed: u64,
    /// When to try loading again although no watched file has changed. What mends a broken scene
    /// may be a file that is not watched yet, such as a new include.
    retry: Option<Instant>,
    /// Whether something has changed that only opening the scene again can take up.
    is_stale: bool,
}

impl<H: Host> Viewer<H> {
    /// Opens the scene, and starts to render and to serve it.
    ///
    /// A file with errors shows them on the page. One that is not there is refused, unless unsaved
    /// edits of it have been kept.
    pub fn start(host: H, options: Options) -> Result<Self> {
        let mut watch = Watch::default();
        watch.follow(host.plugins().into_iter().chain([host.file().to_owned()]));
        let registry = host.registry()?;
        let autosave = Autosave::new(options.unsaved_folder.clone(), host.file());
        let mut session = Session::new(&registry, host.file(), autosave);
        if let Err(failure) = host.open(&registry).and_then(|it| session.load(it, host.file())) {
            if !host.file().is_file() && session.autosave.offer().is_none() {
                return Err(failure);
            }
            session.failure = Some(failure);
        }
        let retry = session.failure.is_some().then(|| Instant::now() + SHORTEST_RETRY);
        let app = App::new(session, options);
        app.restart(&mut app.session());
        let server = Server::start(Arc::clone(&app), app.options.port)?;
        let for_painter = Arc::clone(&app);
        thread::Builder::new()
            .name("painter".into())
            .spawn(move || for_painter.preview.paint())
            .map_err(|cause| {
                Error::new(ErrorKind::Limit, format!("cannot start a thread: {cause}"))
            })?;
        let registry = Some(registry);
        let mut viewer =
            Self { host, registry, app, server, watch, listed: 0, retry, is_stale: false };
        viewer.list_files();
        Ok(viewer)
    }

    /// The page's URL. Whoever has it can read and change what this program can.
    pub fn address(&self) -> &str {
        self.server.address()
    }

    /// A URL to start a browser with, since other users can read a command line. It leads to the
    /// [`address`](Self::address) once, within two minutes.
    pub fn ticket(&self) -> Result<String> {
        self.server.ticket()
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
        if self.listed != self.app.changes.version() {
            self.list_files();
        }
    }

    fn take_up(&mut self, changed: &HashSet<PathBuf>) {
        let app = Arc::clone(&self.app);
        let mut session = app.session();
        if self.host.plugins().iter().any(|plugin| changed.contains(plugin)) {
            (self.registry, self.is_stale) = (None, true);
        }
        self.is_stale |= !session.is_open || session.files.is_outdated_by(changed);
        session.document.refresh(changed);
        self.retry = None;
        // A text that is as it was read or saved calls for no reload, which would end the history.
        if self.is_stale || !session.files.are_unchanged() {
            let start = Instant::now();
            if let Err(failure) = self.open(&mut session) {
                // A plugin is native code, which is not run again until it has changed.
                let pause = SHORTEST_RETRY.max(start.elapsed() * 10);
                self.retry = self.registry.is_some().then(|| Instant::now() + pause);
                return app.fail(&mut session, failure);
            }
            self.is_stale = false;
        } else if session.failure.take().is_none()
            && !session.document.assets().iter().any(|asset| changed.contains(asset))
        {
            return;
        }
        app.restart(&mut session);
    }

    fn open(&mut self, session: &mut Session) -> Result<()> {
        let registry = self.registry.take().map_or_else(|| self.host.registry(), Ok)?;
        let registry = self.registry.insert(registry);
        match session.files.exported().map(ToOwned::to_owned) {
            Some(file) => session.load(self.host.open_saved(registry, &file)?, &file),
            None => session.load(self.host.open(registry)?, self.host.file()),
        }
    }

    fn list_files(&mut self) {
        let session = self.app.session();
        self.listed = self.app.changes.version();
        let files = [session.files.watched(), session.document.assets(), self.host.plugins()];
        // A scene file may have changed since it was read or written, before it was watched.
        if self.watch.follow(files.concat()) && session.failure.is_none() {
            self.retry = Some(Instant::now());
        }
    }
}

impl<H> Drop for Viewer<H> {
    fn drop(&mut self) {
        self.app.preview.reorder(|order| order.is_closed = true);
        self.app.session().autosave.close();
    }
}
