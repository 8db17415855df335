//! Builds a scene from its documents: first every block, and then their values, so order is free.

use std::path::Path;

use typed_arena::Arena;

use super::LABEL_MARK;
use super::context::{Context, Item};
use super::documents::{Document, gather};
use super::read::{LoadState, Reader};
use super::scope::Scope;
use crate::block::{BlockId, Registry};
use crate::disk::read_source;
use crate::error::{Result, Warning};
use crate::file_list::FileList;
use crate::graph::Scene;
use crate::place::Source;

impl Scene {
    /// Opens a scene file. The error holds all of its mistakes, up to a hundred.
    pub fn load(registry: Registry, path: impl AsRef<Path>) -> Result<(Self, Vec<Warning>)> {
        Self::parse(registry, &read_source(path.as_ref())?)
    }

    /// As [`load`](Self::load), for text that is at hand. Paths in it are relative to the source's.
    pub fn parse(registry: Registry, source: &Source) -> Result<(Self, Vec<Warning>)> {
        let texts = Arena::new();
        let documents = gather(source, &texts)?;
        let mut loader = Loader {
            scene: Self::new(registry),
            state: LoadState::default(),
            warnings: Vec::new(),
        };
        let declared: Vec<_> = documents.iter().map(|document| loader.declare(document)).collect();
        loader.configure(&documents, &declared);

        let Loader { mut scene, mut state, warnings } = loader;
        state.note(scene.check_acyclic());
        let mut arrays: Vec<_> = state.arrays.paths().cloned().collect();
        state.into_result()?;
        arrays.sort();
        scene.sources = documents
            .iter()
            .rev()
            .map(|document| document.context.source.path().to_owned())
            .chain(arrays)
            .collect();
        scene.input_files = FileList::new(&scene.sources, []);
        Ok((scene, warnings))
    }
}

struct Loader {
    scene: Scene,
    state: LoadState,
    warnings: Vec<Warning>,
}

/// The blocks of one document, made but not yet configured.
struct Declared<'a> {
    scope: Scope,
    blocks: Vec<(BlockId, &'a Item<'a>)>,
}

impl Loader {
    fn section<'a>(
        &mut self,
        document: &'a Document<'a>,
        name: &str,
    ) -> impl Iterator<Item = (&'a str, std::ops::Range<usize>, &'a Item<'a>)> + use<'a> {
        let table =
            document.root.get(name).and_then(|item| self.state.note(document.context.table(item)));
        table.into_iter().flatten().map(|(key, item)| (&**key.get_ref(), key.span(), item))
    }

    fn declare<'a>(&mut self, document: &'a Document<'a>) -> Declared<'a> {
        let context = &document.context;
        self.state.note(document.check_sections());
        let mut declared = Declared { scope: Scope::default(), blocks: Vec::new() };
        for (name, _, item) in self.section(document, "types") {
            let warning = declared.scope.declare_type(self.scene.registry(), context, name, item);
            let is_new =
                |new: &Warning| self.warnings.iter().all(|it| it.message() != new.message());
            let warning = self.state.note(warning).flatten().filter(is_new);
            self.warnings.extend(warning);
        }
        for (name, span, item) in self.section(document, "blocks") {
            if self.state.has_too_many_errors() {
                break;
            }
            let added = self.add(context, name, item, &mut declared.scope);
            match self.state.note(added.map_err(|error| error.with_place(context.place(span)))) {
                Some(id) => declared.blocks.push((id, item)),
                None => self.state.broken.push(name.to_owned()),
            }
        }
        declared
    }

    fn add(
        &mut self,
        context: &Context,
        name: &str,
        item: &Item,
        scope: &mut Scope,
    ) -> Result<BlockId> {
        let block = scope.create(&self.scene, context, item, None)?;
        if name.starts_with(LABEL_MARK) {
            let id = self.scene.add_unnamed(block)?;
            scope.labels.insert(name.to_owned(), id);
            return Ok(id);
        }
        self.scene.add(name, block).map_err(|error| {
            let first = self.scene.lookup(name).and_then(|id| self.scene.block(id).ok()?.place());
            match first {
                Some(first) => error.with_help(format!("the other is at {first}")),
                None => error,
            }
        })
    }

    /// A later document's settings go over an earlier one's, so a file overrides what it includes.
    fn configure(&mut self, documents: &[Document], declared: &[Declared]) {
        let settings_id = self.scene.settings();
        let Ok(mut settings) = self.scene.block(settings_id).cloned() else { return };
        for (Document { context, root }, Declared { scope, blocks }) in
            documents.iter().zip(declared)
        {
            for &(id, item) in blocks {
                let Ok(mut block) = self.scene.block(id).cloned() else { continue };
                self.read_into(&mut block, context, scope, item);
                self.scene.fill_unchecked(id, block);
            }
            if let Some(item) = root.get("settings") {
                settings.set_place(context.place(item.span()));
                let factory = settings.shared_factory().clone();
                settings.set_version(
                    scope.implied_version(factory.name()).unwrap_or(factory.version()),
                );
                self.read_into(&mut settings, context, scope, item);
            }
        }
        self.scene.fill_unchecked(settings_id, settings);
    }

    fn read_into(
        &mut self,
        block: &mut crate::Block,
        context: &Context,
        scope: &Scope,
        item: &Item,
    ) {
        if let Some(table) = self.state.note(context.table(item)) {
            Reader { scene: &self.scene, context, scope, state: &mut self.state }.configure(
                block,
                table,
                item.span(),
            );
        }
    }
}
