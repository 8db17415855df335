//! Sets a struct that is in no scene from text, as a block is.

use std::any::Any;
use std::sync::LazyLock;

use super::assignment::read_text;
use super::context::Context;
use super::documents::parse_toml;
use super::read::{LoadState, Owner, Reader};
use super::scope::Scope;
use crate::block::Registry;
use crate::config::{Edit, Kind, Rows, Value, switch_from_text};
use crate::error::Result;
use crate::graph::Scene;
use crate::place::Source;

/// An empty scene for `Reader`, which needs the `transform` block type to read a transform.
static NO_SCENE: LazyLock<Scene> = LazyLock::new(|| Scene::new(Registry::new()));

pub(crate) fn edit_with_text(
    rows: &Rows,
    owner: &mut dyn Any,
    path: &str,
    text: &str,
    edit: fn(Value) -> Edit,
) -> Result<()> {
    let mut param = rows.param_at(owner, path)?;
    if matches!(edit(Value::None), Edit::Push(_)) {
        param = param.pushed().map_err(|error| error.with_param(path))?;
    }
    let value = match switch_from_text(text).filter(|_| *param.kind().constant() == Kind::Bool) {
        Some(switch) => switch.into(),
        // A path stays as it was typed.
        None => read_text(
            &NO_SCENE,
            param,
            path,
            &Context { source: Source::new(path, text.trim()), folder: "".into() },
        )?,
    };
    rows.edit(owner, path, edit(value))
}

/// The values go into `spare` first, so that a refusal leaves `owner` as it was.
pub(crate) fn set_from_toml(
    rows: &Rows,
    owner: &mut dyn Any,
    spare: &mut dyn Any,
    source: &Source,
) -> Result<()> {
    rows.check()?;
    let (document, mut state) = (parse_toml(source)?, LoadState::default());
    let context = &document.context;
    let mut reader =
        Reader { scene: &NO_SCENE, context, scope: &Scope::default(), state: &mut state };
    let mut values = Vec::new();
    for (row, value, span) in reader.fields(rows.params(), Owner::Struct(""), &document.root) {
        let stored = rows.store(spare, vec![(row, value.clone())]);
        state.note(stored.map_err(|error| error.with_place(context.place(span))));
        values.push((row, value));
    }
    state.into_result()?;
    rows.store(owner, values)
}
