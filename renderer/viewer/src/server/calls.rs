//! Everything that the page can ask for.

use std::time::Duration;

use scene_core::{Error, Result};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::editing::{change, edit, operate};
use super::input::Input;
use crate::app::App;
use crate::document::{Action, Address};
use crate::inspect;
use crate::operations::Operation;
use crate::paint::{Motion, Order, PageSize, passes_of};

/// How long a call waits for news before it answers that there is none.
const POLL_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "camelCase", deny_unknown_fields)]
pub enum Call {
    /// A long poll: waits until its version differs from `seen`, and gives those of the state and
    /// the frame. No other call waits, since a browser has only a few connections for all its
    /// windows.
    News {
        seen: Option<u64>,
    },
    State,
    Frame {
        exposure: f32,
        view: Option<String>,
    },
    Outline {
        filter: String,
    },
    Properties {
        at: Address,
    },
    /// The tree of the material that `at` has or is part of.
    Tree {
        at: Address,
    },
    Candidates {
        at: Address,
    },
    /// What can be added.
    Additions,
    /// What is in a `folder`, as it would be typed for the parameter `at`, or else for a new model.
    Files {
        folder: String,
        at: Option<Address>,
    },
    /// What is drawn over the picture while `at` is selected.
    Guides {
        at: Address,
    },
    Costs,
    Pick {
        x: f32,
        y: f32,
    },
    /// An edit gives the `layout` of the property page that it was made on.
    Set {
        at: Address,
        to: Input,
        gesture: Option<String>,
        layout: Option<u64>,
    },
    Push {
        at: Address,
        to: Input,
        layout: Option<u64>,
    },
    Reset {
        at: Address,
        layout: Option<u64>,
    },
    Remove {
        at: Address,
        layout: Option<u64>,
    },
    /// From a property page: goes back to the constant that was there, or else `to` this, or else
    /// to the default. Unlike a wire's `Editor::disconnect`, it leaves it to the page to choose
    /// what a list's element becomes.
    Disconnect {
        at: Address,
        to: Option<Input>,
        layout: Option<u64>,
    },
    Operate {
        operation: Operation,
        gesture: Option<String>,
        layout: Option<u64>,
    },
    /// Takes back a gesture that is still going on.
    Cancel {
        gesture: String,
    },
    Undo,
    Redo,
    Save,
    /// Forgets the edits that were dropped.
    Dismiss,
    /// Takes up the edits that an earlier viewer left unsaved.
    Restore {
        offer: usize,
    },
    Discard {
        offer: usize,
    },
    /// Goes back to the scene's camera if there is no motion.
    Camera {
        motion: Option<Motion>,
    },
    Region {
        region: Option<[f32; 4]>,
    },
    Fit {
        page: String,
        pixels: PageSize,
    },
    Leave {
        page: String,
    },
    Pass {
        name: Option<String>,
    },
    Denoise {
        on: bool,
    },
    Profile {
        on: bool,
    },
    Time {
        frame: i32,
    },
}

pub enum Answer {
    Json(Json),
    Bytes(Vec<u8>),
}

impl Call {
    pub fn make(self, app: &App) -> Result<Answer> {
        let preview = &app.preview;
        let json = match self {
            Self::News { seen } => {
                let (version, ()) = preview.news.wait(seen.unwrap_or(u64::MAX), POLL_TIMEOUT);
                json!({ "version": version, "state": app.changes.version(), "frame": preview.frame.version() })
            }
            Self::State => app.state(),
            Self::Frame { exposure, view } => {
                let display = app.options.display(view.as_deref());
                return Ok(Answer::Bytes(
                    preview.encode_frame(exposure.clamp(-100.0, 100.0), display),
                ));
            }
            Self::Outline { filter } => inspect::outline(&app.session().document, &filter)?,
            Self::Properties { at } => {
                let session = app.session();
                let mut page = inspect::properties(&session.document, &at)?;
                page["version"] = app.changes.version().into();
                page
            }
            Self::Tree { at } => inspect::tree(&app.session().document, &at)?,
            Self::Candidates { at } => inspect::candidates(app.session().document.scene(), &at)?,
            Self::Additions => {
                let registry = app.session().document.scene().registry().clone();
                inspect::additions(&registry)
            }
            Self::Files { folder, at } => {
                let extensions = at.is_none().then_some(&*app.options.model_extensions);
                let file = {
                    let document = &app.session().document;
                    at.map_or(document.file(), |at| document.file_of(&at)).to_owned()
                };
                inspect::files(&file, &folder, extensions.unwrap_or_default())?
            }
            Self::Guides { at } => {
                inspect::guides(app.session().document.scene(), &preview.viewport()?, &at)
            }
            Self::Costs => inspect::costs(
                app.session().document.scene(),
                preview.frame.get().profile.as_deref(),
            ),
            Self::Pick { x, y } => {
                let viewport = preview.viewport()?;
                inspect::picked(app.session().document.scene(), &viewport, viewport.pick(x, y)?)
            }
            Self::Set { at, to, gesture, layout } => edit(app, at, layout, gesture, |it, at| {
                to.into_draft(it, at, false).map(Action::Set)
            })?,
            Self::Push { at, to, layout } => {
                edit(app, at, layout, None, |it, at| to.into_draft(it, at, true).map(Action::Push))?
            }
            Self::Reset { at, layout } => edit(app, at, layout, None, |_, _| Ok(Action::Reset))?,
            Self::Remove { at, layout } => edit(app, at, layout, None, |_, _| Ok(Action::Remove))?,
            Self::Disconnect { at, to, layout } => edit(app, at, layout, None, |it, at| {
                let given = to.map(|to| to.into_draft(it, at, false)).transpose()?;
                Ok(it.covered_at(at).cloned().or(given).map_or(Action::Reset, Action::Set))
            })?,
            Self::Operate { operation, gesture, layout } => {
                operate(app, operation, gesture, layout)?
            }
            Self::Cancel { gesture } => {
                change(app, |session| session.document.command(Some(gesture), |_| Ok(())))?
            }
            Self::Undo => change(app, |session| session.document.undo())?,
            Self::Redo => change(app, |session| session.document.redo())?,
            Self::Save => save(app)?,
            Self::Restore { offer } => change(app, |session| session.restore(offer))?,
            Self::Discard { offer } => {
                app.session().autosave.discard(offer)?;
                app.announce();
                json!({})
            }
            Self::Dismiss => {
                app.session().dropped.clear();
                app.announce();
                json!({})
            }
            Self::Camera { motion: Some(motion) } => {
                let was_orbiting = preview.order().orbit.is_some();
                preview.move_camera(motion)?;
                if !was_orbiting {
                    app.announce();
                }
                started(app)
            }
            Self::Camera { motion: None } => reorder(app, |order| order.orbit = None),
            Self::Region { region } => reorder(app, |order| order.region = region),
            Self::Fit { page, pixels } => {
                preview.note_page(page, Some(pixels));
                started(app)
            }
            Self::Leave { page } => {
                preview.note_page(page, None);
                started(app)
            }
            Self::Pass { name: None } => reorder(app, |order| order.pass = None),
            Self::Pass { name: Some(name) } => {
                let mut passes = passes_of(preview.viewport()?.stage().view()).into_iter();
                let pass = passes.find(|pass| pass.name() == name);
                let pass =
                    pass.ok_or_else(|| Error::invalid(format!("there is no pass `{name}`")))?;
                reorder(app, |order| order.pass = Some(pass))
            }
            Self::Denoise { on } => {
                let load = app.options.load_denoiser.as_ref().filter(|_| on);
                let denoiser = load.map(|load| load()).transpose()?;
                reorder(app, |order| order.denoiser = denoiser)
            }
            Self::Profile { on } => reorder(app, |order| order.is_profiled = on),
            Self::Time { frame } => reorder(app, |order| {
                (order.frame, order.revision) = (Some(frame), order.revision + 1);
            }),
        };
        Ok(Answer::Json(json))
    }
}

/// The answer to a call that starts the picture again. Frames say which order they show.
fn started(app: &App) -> Json {
    json!({ "order": app.preview.order_number() })
}

fn reorder(app: &App, change: impl FnOnce(&mut Order)) -> Json {
    app.preview.reorder(change);
    app.announce();
    started(app)
}

fn save(app: &App) -> Result<Json> {
    let written = app.session().save();
    app.announce();
    Ok(json!({ "written": written?.iter().map(|path| path.to_string_lossy()).collect::<Json>() }))
}
