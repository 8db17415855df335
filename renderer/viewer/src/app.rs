//! The state that all threads share: the session and its preview.

use std::sync::{Arc, Mutex, MutexGuard};

use raytracer::Layer;
use scene_core::{Error, Warning};
use serde_json::{Value as Json, json};

use crate::host::Options;
use crate::paint::{Order, Preview};
use crate::session::Session;
use crate::signal::{Signal, lock};

const MOST_MESSAGES: usize = 100;

pub struct App {
    session: Mutex<Session>,
    pub changes: Signal<()>,
    pub preview: Preview,
    pub options: Options,
}

impl App {
    pub fn new(session: Session, options: Options) -> Arc<Self> {
        Arc::new(Self {
            session: Mutex::new(session),
            changes: Signal::default(),
            preview: Preview::default(),
            options,
        })
    }

    pub fn session(&self) -> MutexGuard<'_, Session> {
        lock(&self.session)
    }

    /// Call after each change of the scene. Restarts the render unless a block has an error,
    /// autosaves, and tells the page.
    pub fn restart(&self, session: &mut Session) {
        self.restart_with(session, |_| ());
    }

    /// As [`restart`](Self::restart), with a `change` that goes with the new scene.
    pub fn restart_with(&self, session: &mut Session, change: impl FnOnce(&mut Order)) {
        if let Some(snapshot) = session.settle() {
            self.preview.reorder(|order| {
                (order.snapshot, order.revision) = (Some(snapshot.clone()), order.revision + 1);
                change(order);
            });
        }
        session.keep();
        self.announce();
    }

    /// Records why the files cannot be opened, and tells the page if that is news.
    pub fn fail(&self, session: &mut Session, failure: Error) {
        let text = failure.to_string();
        if session.failure.replace(failure).is_none_or(|old| old.to_string() != text) {
            self.announce();
        }
    }

    pub fn announce(&self) {
        self.changes.update(|()| ());
        self.preview.news.update(|()| ());
    }

    /// What the page shows around the blocks and the picture.
    pub fn state(&self) -> Json {
        let session = self.session();
        let (document, order) = (&session.document, self.preview.order());
        let faults = session.faults();
        let failures = session.failure.iter().flat_map(|failure| failure.clone().into_each());
        let failures = failures.take(MOST_MESSAGES).map(|error| error.to_string());
        let errors = failures.chain(faults.iter().map(|(text, _)| text.clone()));
        let of_blocks = document.snapshot().map(|snapshot| snapshot.warnings()).unwrap_or_default();
        let warnings = session.warnings.iter().chain(&of_blocks);
        let [undo, redo] = document.titles();
        json!({
            "version": self.changes.version(),
            "order": self.preview.order_number(),
            "loads": session.loads,
            "file": session.file().file_name().map(|name| name.to_string_lossy()),
            "isImported": session.is_open && session.files.main().is_none(),
            "isOpen": session.is_open,
            "isSaved": document.unsaved().is_empty(),
            "isMissing": session.failure.is_some() && session.files.has_missing(),
            "hasPicture": document.snapshot().is_some(),
            "offer": session.autosave.offer(),
            "notKept": session.autosave.trouble().map(Error::to_string),
            "culprit": faults.iter().find_map(|(_, address)| address.as_ref()),
            "undo": undo,
            "redo": redo,
            "errors": errors.collect::<Json>(),
            "warnings": warnings.take(MOST_MESSAGES).map(Warning::to_string).collect::<Json>(),
            "dropped": session.dropped.iter().map(Warning::to_string).collect::<Json>(),
            "frame": order.frame_number(),
            "isOrbiting": order.orbit.is_some(),
            "exposure": session.exposure,
            "views": Json::from_iter(self.options.views.iter().map(|(name, _)| &**name)),
            "pass": order.pass.as_ref().map(Layer::name),
            "isDenoising": self.options.load_denoiser.is_some().then(|| order.denoiser.is_some()),
            "isProfiled": order.is_profiled,
        })
    }
}
