//! Everything that the page can ask for.

use std::time::Duration;

use scene_core::{Error, ErrorKind, Instance, Result};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::input::Input;
use crate::document::{Action, Address, Addresses, Document, Edit};
use crate::inspect;
use crate::paint::{Motion, Order};
use crate::session::Session;
use crate::studio::Studio;

/// How long a call waits for news before it answers that there is none.
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "camelCase", deny_unknown_fields)]
pub enum Call {
    /// Waits until the version is another than `seen`.
    State {
        seen: Option<u64>,
    },
    Frame {
        seen: Option<u64>,
        exposure: f32,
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
    /// Goes back to the constant that was there, or else `to` this, or else to the default.
    Disconnect {
        at: Address,
        to: Option<Input>,
        layout: Option<u64>,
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
        pixels: Option<(u32, u32)>,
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
    pub fn make(self, studio: &Studio) -> Result<Answer> {
        let easel = &studio.easel;
        let json = match self {
            Self::State { seen } => {
                studio.changes.wait(seen.unwrap_or(u64::MAX), PATIENCE);
                studio.state()
            }
            Self::Frame { seen, exposure } => {
                let (seen, stops) = (seen.unwrap_or(u64::MAX), exposure.clamp(-30.0, 30.0));
                return Ok(Answer::Bytes(easel.next_frame(seen, PATIENCE, stops, &studio.display)));
            }
            Self::Outline { filter } => {
                inspect::outline(studio.session().document.scene(), &filter)?
            }
            Self::Properties { at } => {
                let session = studio.session();
                let mut page = inspect::properties(&session.document, &at)?;
                page["version"] = studio.changes.version().into();
                page
            }
            Self::Tree { at } => tree(&studio.session().document, &at)?,
            Self::Candidates { at } => inspect::candidates(studio.session().document.scene(), &at)?,
            Self::Pick { x, y } => pick(studio, x, y)?,
            Self::Set { at, to, gesture, layout } => {
                edit(studio, at, layout, gesture, |it, at| {
                    to.into_draft(it, at, false).map(Action::Set)
                })?
            }
            Self::Push { at, to, layout } => edit(studio, at, layout, None, |it, at| {
                to.into_draft(it, at, true).map(Action::Push)
            })?,
            Self::Reset { at, layout } => edit(studio, at, layout, None, |_, _| Ok(Action::Reset))?,
            Self::Remove { at, layout } => {
                edit(studio, at, layout, None, |_, _| Ok(Action::Remove))?
            }
            Self::Disconnect { at, to, layout } => edit(studio, at, layout, None, |it, at| {
                let given = to.map(|to| to.into_draft(it, at, false)).transpose()?;
                Ok(it.covered_at(at).cloned().or(given).map_or(Action::Reset, Action::Set))
            })?,
            Self::Undo => change(studio, |session| session.document.undo())?,
            Self::Redo => change(studio, |session| session.document.redo())?,
            Self::Save => save(studio)?,
            Self::Restore { offer } => change(studio, |session| session.restore(offer))?,
            Self::Discard { offer } => {
                studio.session().keeper.discard(offer)?;
                studio.announce();
                json!({})
            }
            Self::Dismiss => {
                studio.session().dropped.clear();
                studio.announce();
                json!({})
            }
            Self::Camera { motion: Some(motion) } => {
                let was_orbiting = easel.order().orbit.is_some();
                easel.move_camera(motion)?;
                if !was_orbiting {
                    studio.announce();
                }
                started(studio)
            }
            Self::Camera { motion: None } => reorder(studio, |order| order.orbit = None),
            Self::Region { region } => reorder(studio, |order| order.region = region),
            Self::Fit { pixels } if pixels == easel.order().fit => started(studio),
            Self::Fit { pixels } => reorder(studio, |order| order.fit = pixels),
            Self::Time { frame } => reorder(studio, |order| order.frame = Some(frame)),
        };
        Ok(Answer::Json(json))
    }
}

/// The answer to a call that starts the picture again. Frames say which order they show.
fn started(studio: &Studio) -> Json {
    json!({ "order": studio.easel.order_number() })
}

fn reorder(studio: &Studio, change: impl FnOnce(&mut Order)) -> Json {
    studio.easel.reorder(change);
    studio.announce();
    started(studio)
}

fn change(studio: &Studio, change: impl FnOnce(&mut Session) -> Result<()>) -> Result<Json> {
    let mut session = studio.session();
    change(&mut session)?;
    studio.restart(&mut session);
    Ok(json!({ "order": studio.easel.order_number(), "version": studio.changes.version() }))
}

fn edit(
    studio: &Studio,
    at: Address,
    layout: Option<u64>,
    gesture: Option<String>,
    action: impl FnOnce(&Document, &Address) -> Result<Action>,
) -> Result<Json> {
    change(studio, |session| {
        session.check_open()?;
        let document = &mut session.document;
        if at.is_positional() && layout.is_some_and(|layout| layout != document.layout()) {
            let message = format!("{at} was not changed, since blocks have moved meanwhile");
            return Err(Error::new(ErrorKind::StaleHandle, message));
        }
        let action = action(document, &at)?;
        document.edit(Edit { at, action }, gesture)
    })
}

fn tree(document: &Document, at: &Address) -> Result<Json> {
    let scene = document.scene();
    let root = Addresses::new(scene).of(inspect::material_of(scene, at.block(scene)?));
    inspect::tree(scene, root.as_ref().unwrap_or(at))
}

fn pick(studio: &Studio, x: f32, y: f32) -> Result<Json> {
    let Some(pick) = studio.easel.pick(x, y)? else {
        return Ok(json!({ "object": null, "material": null }));
    };
    let session = studio.session();
    let address = |instance: &Instance| Addresses::new(session.document.scene()).of(instance.id());
    let (object, material) = (address(pick.object()), pick.material().and_then(address));
    if object.is_none() && material.is_none() {
        return Err(Error::invalid(format!("`{}` is not a block of this scene file", pick.name())));
    }
    Ok(json!({ "object": object, "material": material }))
}

fn save(studio: &Studio) -> Result<Json> {
    let written = studio.session().save();
    studio.announce();
    Ok(json!({ "written": written?.iter().map(|path| path.to_string_lossy()).collect::<Json>() }))
}
