//! Handles to the rows of a view.

use std::any::Any;
use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::lifetime::Lifetime;
use super::lighting::Lighting;
use super::object::Content;
use super::plan::{NONE, mix};
use super::tables::{GenerationRow, HolderRow, OriginalRow, Tables};
use crate::block::{Instance, Ref};
use crate::blocks::{DataTable, Material, Node};
use crate::geometry::Shape;
use crate::math::{Bounds, Channels, Transform};
use crate::roles::{Camera, Light};

/// One shape, light or camera in the picture.
///
/// A mesh whose faces have several materials is a holder for each. Those follow each other, and have
/// the same name and the same [`id`](Self::id).
#[derive(Clone, Copy)]
pub struct Holder<'a> {
    tables: &'a Tables,
    row: &'a HolderRow,
    index: usize,
}

impl<'a> Holder<'a> {
    #[inline]
    pub(super) fn new(tables: &'a Tables, index: usize) -> Self {
        Self { tables, row: &tables.holders[index], index }
    }

    /// Its number in this view. In another frame it may have another: see [`id`](Self::id).
    #[inline]
    pub fn index(self) -> usize {
        self.index
    }

    /// Tells it from other holders in every frame, whichever of them come and go.
    ///
    /// It is a hash of the way to the object, so its bits also serve as random numbers.
    #[inline]
    pub fn id(self) -> u64 {
        self.row.id
    }

    /// The name of the nearest node that has one, or else the object's name or type.
    ///
    /// A generated object's starts with its duplicators and keys, as in `forest[17]/trunk`.
    pub fn name(self) -> String {
        let label = |named: u32, block: &'a Instance| {
            let name = self.tables.blocks.get(named as usize).and_then(Instance::name);
            name.unwrap_or_else(|| block.factory().name())
        };
        let generations =
            std::iter::successors(self.generation(), |generation| generation.parent());
        generations.fold(label(self.row.named, self.source()).to_owned(), |below, generation| {
            let duplicator = label(generation.row.named, generation.duplicator());
            format!("{duplicator}[{}]/{below}", generation.key())
        })
    }

    /// The geometry, light or camera block, at the frame's time.
    #[inline]
    pub fn source(self) -> &'a Instance {
        self.original().source()
    }

    /// The nearest node above it.
    pub fn node(self) -> Option<&'a Instance> {
        self.tables.blocks.get(self.row.node as usize)
    }

    /// The attribute of this name that its copy or its node has. The `data_table`s that are connected to
    /// a duplicator hold those of its copies, by their keys.
    pub fn attribute(self, name: &str) -> Option<Channels> {
        let of_copy = |generation: Generation| {
            let connected = generation.duplicator().dependencies().iter();
            let table =
                connected.filter_map(Instance::downcast::<DataTable>).find(|it| it.name() == name);
            table?.get(generation.key().try_into().ok()?)
        };
        let mut generations = std::iter::successors(self.generation(), |it| it.parent());
        generations.find_map(of_copy).or_else(|| self.node()?.downcast::<Node>()?.attribute(name))
    }

    /// What it shares with all holders of the same block.
    #[inline]
    pub fn original(self) -> Original<'a> {
        Original::new(self.tables, self.row.original as usize)
    }

    /// Whether its original has other holders too.
    #[inline]
    pub fn is_instance(self) -> bool {
        self.original().holder_count() > 1
    }

    /// Its shape as the shutter opens, in its own space.
    #[inline]
    pub fn shape(self) -> Option<&'a Shape> {
        self.original().shape()
    }

    /// The light, if it is one.
    #[inline]
    pub fn light(self) -> Option<&'a Ref<dyn Light>> {
        if let Content::Light(light, _) = &self.original().row.object.content {
            Some(light)
        } else {
            None
        }
    }

    /// The camera, if it is one.
    #[inline]
    pub fn camera(self) -> Option<&'a Ref<dyn Camera>> {
        if let Content::Camera(camera) = &self.original().row.object.content {
            Some(camera)
        } else {
            None
        }
    }

    /// A shape's material: that of the nearest node that has one, unless a duplicator replaces it.
    #[inline]
    pub fn material(self) -> Option<&'a Ref<Material>> {
        self.tables.materials.get(self.row.material as usize)
    }

    /// Where its material is in [`RenderView::materials`](super::RenderView::materials).
    #[inline]
    pub fn material_index(self) -> Option<usize> {
        (self.row.material != NONE).then_some(self.row.material as usize)
    }

    /// The ray visibility, light group and light linking that it inherits from its nodes.
    #[inline]
    pub fn lighting(self) -> &'a Lighting {
        &self.tables.lightings[self.lighting_index()]
    }

    /// Where that is in [`RenderView::lightings`](super::RenderView::lightings).
    #[inline]
    pub fn lighting_index(self) -> usize {
        self.row.lighting as usize
    }

    /// From its own space to the world, as the shutter opens.
    #[inline]
    pub fn transform(self) -> Transform {
        self.transform_at(0.0)
    }

    /// From its own space to the world at `moment`: the linear blend of the two nearest
    /// [keys](Self::transform_keys). A moving object may be flattened to nothing at some moments.
    #[inline]
    pub fn transform_at(self, moment: f32) -> Transform {
        self.row.motion.at(moment)
    }

    /// One transform if it stands still, or else up to 257, evenly spaced over the shutter.
    ///
    /// There are enough for a linear blend to stay on an arc, so the boxes at the keys bound the path.
    #[inline]
    pub fn transform_keys(self) -> impl ExactSizeIterator<Item = Transform> + Clone + use<'a> {
        self.row.motion.keys()
    }

    /// Whether its transform changes while the shutter is open.
    #[inline]
    pub fn is_moving(self) -> bool {
        self.row.motion.is_moving()
    }

    /// Whether it may be elsewhere, of another shape, or absent in another frame.
    ///
    /// The answer depends on the scene alone, not on which frames were looked at.
    #[inline]
    pub fn is_animated(self) -> bool {
        self.row.is_animated
    }

    /// When it is there, while the shutter is open.
    #[inline]
    pub fn lifetime(self) -> Lifetime {
        self.row.lifetime
    }

    /// How it was made, if by a duplicator.
    pub fn generation(self) -> Option<Generation<'a>> {
        Generation::new(self.tables, self.row.generation)
    }

    /// A box in the world that holds a shape over the whole shutter. Empty for all else.
    pub fn bounds(self) -> Bounds {
        let own = self.original().bounds();
        self.transform_keys().map(|key| own.transformed(&key)).fold(Bounds::EMPTY, Bounds::union)
    }
}

impl fmt::Debug for Holder<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Holder({})", self.name())
    }
}

/// The holders of one index, in the order of the view.
#[derive(Clone)]
pub struct Holders<'a> {
    tables: &'a Tables,
    /// `None` for all holders.
    index: Option<&'a [u32]>,
    remaining: Range<usize>,
}

impl<'a> Holders<'a> {
    pub(super) fn new(tables: &'a Tables, index: Option<&'a [u32]>) -> Self {
        Self { tables, index, remaining: 0..index.map_or(tables.holders.len(), <[u32]>::len) }
    }
}

impl<'a> Iterator for Holders<'a> {
    type Item = Holder<'a>;

    #[inline]
    fn next(&mut self) -> Option<Holder<'a>> {
        self.nth(0)
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<Holder<'a>> {
        let at = self.remaining.nth(skipped)?;
        Some(Holder::new(self.tables, self.index.map_or(at, |index| index[at] as usize)))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.remaining.size_hint()
    }
}

impl ExactSizeIterator for Holders<'_> {}

/// One geometry, light or camera block, however many holders show it.
#[derive(Clone, Copy)]
pub struct Original<'a> {
    tables: &'a Tables,
    row: &'a OriginalRow,
    index: usize,
}

impl<'a> Original<'a> {
    #[inline]
    pub(super) fn new(tables: &'a Tables, index: usize) -> Self {
        Self { tables, row: &tables.originals[index], index }
    }

    /// Its number in this view.
    #[inline]
    pub fn index(self) -> usize {
        self.index
    }

    /// A well-mixed number that is the same in every frame, however the scene was put together. It
    /// follows from the names on the way to its first holder.
    #[inline]
    pub fn id(self) -> u64 {
        self.row.id
    }

    /// The block, at the frame's time.
    #[inline]
    pub fn source(self) -> &'a Instance {
        &self.row.object.source
    }

    /// The first of its holders.
    pub fn first(self) -> Holder<'a> {
        Holder::new(self.tables, self.row.first as usize)
    }

    /// How many holders it has, which is at least one.
    #[inline]
    pub fn holder_count(self) -> usize {
        self.row.holder_count as usize
    }

    /// Its shape as the shutter opens.
    #[inline]
    pub fn shape(self) -> Option<&'a Shape> {
        self.shape_keys().first()
    }

    /// One shape if it is rigid, and none for a light or camera.
    ///
    /// A deforming one has several of one topology, evenly spaced over the shutter, to be blended linearly.
    #[inline]
    pub fn shape_keys(self) -> &'a [Shape] {
        self.row.object.shapes()
    }

    /// A box in its own space that holds all its shapes.
    pub fn bounds(self) -> Bounds {
        struct Known(Bounds);
        let measure =
            || self.shape_keys().iter().map(Shape::bounds).fold(Bounds::EMPTY, Bounds::union);
        self.data(|| Known(measure())).0
    }

    /// The client's data of type `T`, from `make` if there is none yet.
    ///
    /// Later views keep it for as long as the shapes, or the light or camera block, stay the same.
    /// If several threads ask at once, each may run `make`, and all get the same result.
    pub fn data<T: Any + Send + Sync>(self, make: impl FnOnce() -> T) -> Arc<T> {
        self.row.object.data.get_or_make(make)
    }
}

impl fmt::Debug for Original<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Original({})", self.source())
    }
}

/// Which copy of which duplicator an object belongs to.
#[derive(Clone, Copy)]
pub struct Generation<'a> {
    tables: &'a Tables,
    row: &'a GenerationRow,
}

impl<'a> Generation<'a> {
    fn new(tables: &'a Tables, index: u32) -> Option<Self> {
        tables.generations.get(index as usize).map(|row| Self { tables, row })
    }

    /// The block that placed the copy.
    pub fn duplicator(self) -> &'a Instance {
        &self.tables.blocks[self.row.duplicator as usize]
    }

    /// The key that the duplicator gave the copy.
    pub fn key(self) -> u64 {
        self.row.key
    }

    /// How the duplicator was made, if by another.
    pub fn parent(self) -> Option<Self> {
        Self::new(self.tables, self.row.parent)
    }
}

impl fmt::Debug for Generation<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Generation(copy {} of {})", self.key(), self.duplicator())
    }
}

/// Gives each original its [id](Original::id).
pub(super) fn identify_originals(tables: &mut Tables) {
    let mut namesakes: HashMap<u64, u64> = HashMap::new();
    for index in 0..tables.originals.len() {
        if let [earlier, row] = &tables.originals[index.saturating_sub(1)..=index]
            && earlier.object.source == row.object.source
        {
            // They are parts of one mesh that was split by material.
            tables.originals[index].id = earlier.id;
            continue;
        }
        let first = Original::new(tables, index).first();
        // The keys of copies are left out, since the first copy may differ from frame to frame.
        let generations = std::iter::successors(first.generation(), |inner| inner.parent());
        let named = generations.map(|generation| generation.row.named).chain([first.row.named]);
        let names = named.map(|named| tables.blocks.get(named as usize).and_then(Instance::name));
        let bytes = names.flat_map(|name| name.unwrap_or_default().bytes().chain([0]));
        let hash = bytes.fold(0, |hash, byte| mix(hash, byte.into()));
        let count = namesakes.entry(hash).or_default();
        *count += 1;
        tables.originals[index].id = mix(hash, *count);
    }
}
