//! A file with blocks of an older version, which were migrated as it opened.
//!
//! An edit has today's meaning, and in an old text would be migrated again. So a file that is saved
//! gets all such blocks as they are now, and today's version in its `[types]`.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use scene_core::{BlockId, Error, Result, Scene};

use super::splice::Splice;
use super::syntax::syntax_error;
use crate::document::{Address, Mirror, links, name_of, strays};

#[derive(Default)]
pub struct Upgrade {
    /// For each root, the values to write again. An address with no path means all of the block.
    pub rewrites: HashMap<BlockId, Vec<Address>>,
    /// The versions in `[types]`.
    pub splices: Vec<Splice>,
}

impl Upgrade {
    /// For the file at `path`, which had this `text` when it was opened.
    pub fn of(mirror: &Mirror, path: &Path, text: &str) -> Result<Self> {
        let syntax = toml_edit::Document::parse(text).map_err(syntax_error)?;
        let (scene, mut upgrade, mut outdated) = (mirror.scene(), Self::default(), HashSet::new());
        for (name, saved) in
            syntax.get("types").and_then(|it| it.as_table_like()).iter().flat_map(|it| it.iter())
        {
            let number = |key| u32::try_from(saved.get(key)?.as_integer()?).ok();
            if let Some(factory) = scene.registry().saved_type(name, number("aa").zip(number("bb")))
                && number("version").is_some_and(|version| factory.migrates_from(version))
            {
                outdated.insert(factory.name());
                upgrade.splices.extend(
                    saved["version"].span().map(|span| (span, factory.version().to_string())),
                );
            }
        }
        if outdated.is_empty() {
            return Ok(upgrade);
        }
        let named = scene.blocks().filter_map(|id| Some((name_of(scene, id)?.to_owned(), id)));
        let roots =
            named.chain(strays(scene).enumerate().map(|(number, id)| (format!("@{number}"), id)));
        let mut seen = HashSet::new();
        for (root, id) in roots {
            if mirror.keeps(id)
                && scene.block(id)?.place().is_some_and(|place| place.source().path() == path)
            {
                let found = outermost(scene, (id, Address::named(&root)), &outdated, &mut seen)?;
                upgrade.rewrites.extend((!found.is_empty()).then_some((id, found)));
            }
        }
        Ok(upgrade)
    }
}

/// The parameters that hold the blocks of `outdated` types within a root, or the root if it is one.
fn outermost(
    scene: &Scene,
    root: (BlockId, Address),
    outdated: &HashSet<&str>,
    seen: &mut HashSet<BlockId>,
) -> Result<Vec<Address>> {
    let (mut found, mut pending) = (Vec::new(), vec![root]);
    while let Some((id, at)) = pending.pop() {
        let block = scene.block(id)?;
        if outdated.contains(block.factory().name()) {
            found.push(at.whole(at.path.len()));
        } else if seen.insert(id) {
            let unnamed =
                links(block).into_iter().filter(|(.., target)| name_of(scene, *target).is_none());
            pending
                .extend(unnamed.map(|(_, keys, target)| (target, at.follow(scene, &keys, target))));
        }
    }
    found.dedup();
    Ok(found)
}

/// For a value that cannot be written by itself.
pub fn refusal(error: Error, at: &Address) -> Error {
    let message = format!(
        "not saved, as `{at}` has a block of an older version and {}: bring the file up to date \
         with `raymason convert`, and your edits are made again on top of it",
        error.message()
    );
    Error::new(error.kind(), message)
}
