//! Sets a struct that is in no scene from text, as a block is.

use std::any::Any;
use std::sync::LazyLock;

use super::assignment::read_text;
use super::documents::{MOST_FILE_BYTES, Origin, parse_toml};
use super::local::Local;
use super::read::{Owner, Reader, Shared};
use crate::block::Registry;
use crate::config::{Edit, Kind, Rows, Value, switch_from_text};
use crate::error::Result;
use crate::graph::Scene;
use crate::place::Source;

/// There is nothing in it to connect to, but it knows how a transform is written.
static NO_SCENE: LazyLock<Scene> = LazyLock::new(|| Scene::new(Registry::new()));

pub(crate) fn read_source(path: &std::path::Path) -> Result<Source> {
    Source::read(path, MOST_FILE_BYTES)
}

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
            &Origin { source: Source::new(path, text.trim()), folder: "".into() },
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
    let (document, mut shared) = (parse_toml(source)?, Shared::default());
    let origin = &document.origin;
    let mut reader =
        Reader { scene: &NO_SCENE, origin, local: &Local::default(), shared: &mut shared };
    let mut values = Vec::new();
    for (row, value, span) in reader.fields(rows.params(), Owner::Struct(""), &document.root) {
        let stored = rows.store(spare, vec![(row, value.clone())]);
        shared.note(stored.map_err(|error| error.with_place(origin.place(span))));
        values.push((row, value));
    }
    shared.into_result()?;
    rows.store(owner, values)
}
