//! Walks among the values that a type's `init` accepts.
//!
//! Parameters often depend on one another, so a draw of them all would mostly be refused. Each step
//! changes a few, and is taken back if `init` refuses it.

use std::path::Path;

use lobes::check::Random;
use scene_core::ErrorKind;
use scene_core::prelude::*;

use crate::draw::{End, Generator};
use crate::fixtures;

/// The name of the block under test.
pub const SUBJECT: &str = "subject";

const MOST_FIRST_TRIES: usize = 2000;

pub struct Search<'a> {
    generator: Generator,
    accepted: Block,
    fixed: &'a [String],
    /// The rows that are free to change, and whether a drawn value for each has been accepted.
    rows: Vec<(usize, bool)>,
}

impl<'a> Search<'a> {
    /// Starts at the defaults or, if `init` refuses those, at the first draw that it accepts.
    pub fn start(
        registry: &Registry,
        type_name: &str,
        fixed: &'a [String],
        seed: u64,
        folder: &Path,
    ) -> Result<Self> {
        let mut registry = registry.clone();
        fixtures::add_to(&mut registry)?;
        let accepted = registry.create_bare(type_name)?;
        let params = accepted.factory().params();
        let is_fixed = |row| {
            fixed.iter().any(|text| {
                let path = text.split('=').next().unwrap_or_default().trim();
                params.split(path).is_ok_and(|(fixed, _)| fixed == row)
            })
        };
        let rows =
            (0..params.len()).filter(|&row| !is_fixed(row)).map(|row| (row, false)).collect();
        let generator = Generator {
            registry,
            files: fixtures::write_files(folder)?,
            random: Random::new(seed),
            list_length: 1,
            end: None,
        };
        let mut search = Self { generator, accepted, fixed, rows };

        let Some(refusal) = search.refusal_of(&search.accepted)? else { return Ok(search) };
        for _ in 0..MOST_FIRST_TRIES {
            if search.step_some()? {
                return Ok(search);
            }
        }
        Err(refusal.with_help(
            "`init` refused every draw too: fix what cannot be drawn, as with `--set PARAM=VALUE`",
        ))
    }

    /// Moves to other values, trying each parameter alone and then several together.
    pub fn wander(&mut self) -> Result<()> {
        for index in 0..self.rows.len() {
            self.step(&[index])?;
        }
        (0..4).try_for_each(|_| self.step_some().map(drop))
    }

    /// Moves each parameter to one end of its range, where faults gather.
    pub fn go_to(&mut self, end: End) -> Result<()> {
        self.generator.end = Some(end);
        let moved = (0..self.rows.len()).try_for_each(|index| self.step(&[index]).map(drop));
        self.generator.end = None;
        moved
    }

    fn step_some(&mut self) -> Result<bool> {
        let probability = 0.15 + 0.85 * self.generator.random.number();
        let some: Vec<_> =
            (0..self.rows.len()).filter(|_| self.generator.chance(probability)).collect();
        self.step(&some)
    }

    fn step(&mut self, indices: &[usize]) -> Result<bool> {
        let (mut block, mut drawn) = (self.accepted.clone(), Vec::new());
        self.generator.list_length = 1 + self.generator.below(6);
        for &index in indices {
            let param = &self.accepted.factory().params()[self.rows[index].0];
            if self.generator.end.is_none() && self.generator.chance(0.2) {
                block.reset(param.name())?;
            } else if self
                .generator
                .value(param, 0)
                .is_some_and(|value| block.set(param.name(), value).is_ok())
            {
                drawn.push(index);
            }
        }
        let is_accepted = self.refusal_of(&block)?.is_none();
        if is_accepted {
            self.accepted = block;
            drawn.into_iter().for_each(|index| self.rows[index].1 = true);
        }
        Ok(is_accepted)
    }

    /// An `init` may refuse, but it may not panic.
    fn refusal_of(&self, block: &Block) -> Result<Option<Error>> {
        let mut scene = self.scene_with(block)?;
        match scene.snapshot().err() {
            Some(error) if error.kind() == ErrorKind::Panic => Err(with_values(error, &scene)),
            refusal => Ok(refusal),
        }
    }

    /// A scene whose subject has the values that were last accepted.
    pub fn scene(&self) -> Result<Scene> {
        self.scene_with(&self.accepted)
    }

    fn scene_with(&self, block: &Block) -> Result<Scene> {
        let mut scene = Scene::new(self.generator.registry.clone());
        scene.add(SUBJECT, block.clone())?;
        self.fixed
            .iter()
            .try_for_each(|assignment| scene.set_text(&format!("{SUBJECT}.{assignment}")))?;
        if block.factory().plays::<dyn scene_core::Object>() {
            let mut node = scene.registry().create_bare("node")?;
            node.set("object", SUBJECT)?;
            scene.add("holder", node)?;
        }
        Ok(scene)
    }

    pub fn never_drawn(&self) -> Vec<String> {
        let rows = self.rows.iter().filter(|(_, was_drawn)| !was_drawn);
        rows.map(|&(row, _)| self.accepted.factory().params()[row].name().to_owned()).collect()
    }
}

/// Adds the subject's values to `error`, as a scene file would have them.
pub fn with_values(error: Error, scene: &Scene) -> Error {
    let Ok((id, block)) = scene.find(SUBJECT).and_then(|id| Ok((id, scene.block(id)?))) else {
        return error;
    };
    let values = block.values().map(|(param, _)| {
        let text = scene.text_of(id, param.name(), Path::new(".")).unwrap_or_else(|_| "...".into());
        format!(", {} = {text}", param.name())
    });
    let (name, values) = (block.factory().name(), values.collect::<String>());
    error
        .with_block(format!("`{name}`"))
        .with_help(format!("this happens with {{ type = \"{name}\"{values} }}"))
}
