//! The calls that change the scene.

use scene_core::{Error, ErrorKind, Result};
use serde_json::{Value as Json, json};

use crate::app::App;
use crate::document::{Action, Address, Document, Edit};
use crate::operations::{Operation, ViewChange};
use crate::session::Session;

/// Says which order and which state will show the change.
fn made(app: &App) -> Json {
    json!({ "order": app.preview.order_number(), "version": app.changes.version() })
}

pub fn change(app: &App, change: impl FnOnce(&mut Session) -> Result<()>) -> Result<Json> {
    let mut session = app.session();
    change(&mut session)?;
    app.restart(&mut session);
    Ok(made(app))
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
    app: &App,
    at: Address,
    layout: Option<u64>,
    gesture: Option<String>,
    action: impl FnOnce(&Document, &Address) -> Result<Action>,
) -> Result<Json> {
    change(app, |session| {
        session.check_open()?;
        let document = &mut session.document;
        check_layout(document, &at, layout)?;
        let action = action(document, &at)?;
        document.command(gesture, |transaction| transaction.make(Edit { at, action }))
    })
}

pub fn operate(
    app: &App,
    operation: Operation,
    gesture: Option<String>,
    layout: Option<u64>,
) -> Result<Json> {
    let mut session = app.session();
    session.check_open()?;
    let viewport = app.preview.viewport().map(|viewport| viewport.with_exposure(session.exposure));
    let (seconds, document) = (app.preview.order().seconds(), &mut session.document);
    operation.addresses().into_iter().try_for_each(|at| check_layout(document, at, layout))?;
    let outcome = document.command(gesture, |it| operation.apply(it, viewport, seconds))?;
    app.restart_with(&mut session, |order| match outcome.view {
        ViewChange::None => {}
        ViewChange::Home => order.orbit = None,
        ViewChange::Refocus(factor) => order.orbit = order.orbit.map(|it| it.scaled(factor)),
    });
    let mut answer = made(app);
    (answer["selected"], answer["remark"]) = (json!(outcome.selected), json!(outcome.remark));
    Ok(answer)
}
