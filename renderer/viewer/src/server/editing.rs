//! The calls that change the scene.

use scene_core::{Error, ErrorKind, Result};
use serde_json::{Value as Json, json};

use crate::document::{Action, Address, Document, Edit};
use crate::operations::{Operation, ViewChange};
use crate::session::Session;
use crate::studio::Studio;

/// Says which order and which state will show the change.
fn made(studio: &Studio) -> Json {
    json!({ "order": studio.easel.order_number(), "version": studio.changes.version() })
}

pub fn change(studio: &Studio, change: impl FnOnce(&mut Session) -> Result<()>) -> Result<Json> {
    let mut session = studio.session();
    change(&mut session)?;
    studio.restart(&mut session);
    Ok(made(studio))
}

/// Refuses an address that was taken at another `layout`, and may now mean another block.
fn check_layout(document: &Document, at: &Address, layout: Option<u64>) -> Result<()> {
    if at.is_positional() && layout.is_some_and(|layout| layout != document.layout()) {
        let message = format!("{at} was not changed, since blocks have moved meanwhile");
        return Err(Error::new(ErrorKind::StaleHandle, message));
    }
    Ok(())
}

pub fn edit(
    studio: &Studio,
    at: Address,
    layout: Option<u64>,
    gesture: Option<String>,
    action: impl FnOnce(&Document, &Address) -> Result<Action>,
) -> Result<Json> {
    change(studio, |session| {
        session.check_open()?;
        let document = &mut session.document;
        check_layout(document, &at, layout)?;
        let action = action(document, &at)?;
        document.command(gesture, |transaction| transaction.make(Edit { at, action }))
    })
}

pub fn operate(
    studio: &Studio,
    operation: Operation,
    gesture: Option<String>,
    layout: Option<u64>,
) -> Result<Json> {
    let mut session = studio.session();
    session.check_open()?;
    let sight = studio.easel.sight().map(|sight| sight.with_exposure(session.exposure));
    let (seconds, document) = (studio.easel.order().seconds(), &mut session.document);
    operation.addresses().into_iter().try_for_each(|at| check_layout(document, at, layout))?;
    let outcome = document.command(gesture, |it| operation.apply(it, sight, seconds))?;
    studio.restart_with(&mut session, |order| match outcome.view {
        ViewChange::None => {}
        ViewChange::Home => order.orbit = None,
        ViewChange::Refocus(factor) => order.orbit = order.orbit.map(|it| it.scaled(factor)),
    });
    let mut answer = made(studio);
    (answer["selected"], answer["remark"]) = (json!(outcome.selected), json!(outcome.remark));
    Ok(answer)
}
