//! What the holders of one shape, light or camera block share.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::block::{Instance, Ref};
use crate::error::{Error, ErrorKind, Result, Warning, catch_panic};
use crate::geometry::Shape;
use crate::math::Transform;
use crate::roles::{Camera, Geometry, Light, LightKind, Shutter};

/// Runs code of `block`, and names the block if that fails or panics.
pub fn guarded<T>(block: &Instance, work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_panic(work).map_err(|error| blame(error, block))
}

pub fn blame(error: Error, block: &Instance) -> Error {
    error.with_block(block).with_place(block.place().cloned())
}

pub fn retimed<R: ?Sized + 'static>(block: &Ref<R>, seconds: f64) -> Result<Ref<R>> {
    if !block.instance().is_animated() {
        return Ok(block.clone());
    }
    Ok(block.instance().at(seconds)?.role().unwrap_or_else(|| block.clone()))
}

/// What clients have attached, one value of each type.
#[derive(Default)]
pub struct ClientData(Mutex<Vec<Arc<dyn Any + Send + Sync>>>);

impl ClientData {
    pub fn get_or_make<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let find = |values: &[Arc<dyn Any + Send + Sync>]| {
            values.iter().find_map(|value| value.clone().downcast().ok())
        };
        if let Some(value) = find(&lock()) {
            return value;
        }
        // Made without the lock, since `make` may use a thread pool or ask for data itself.
        let made = Arc::new(make());
        let mut values = lock();
        find(&values).unwrap_or_else(|| {
            values.push(made.clone());
            made
        })
    }
}

#[derive(Clone)]
pub enum Content {
    /// One if it is rigid, or else evenly spaced over the shutter.
    Shapes(Arc<[Shape]>),
    Light(Ref<dyn Light>, LightKind),
    Camera(Ref<dyn Camera>),
}

#[derive(Clone)]
pub struct Object {
    pub source: Instance,
    pub content: Content,
    pub data: Arc<ClientData>,
}

impl Object {
    pub fn is_played_by(block: &Instance) -> bool {
        block.role::<dyn Geometry>().is_some() || needs_no_node(block)
    }

    /// `earlier` is the same block in another view. What has not changed since is taken from it.
    pub fn load(
        source: &Instance,
        shutter: Shutter,
        segments: usize,
        earlier: Option<&Self>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let unchanged = earlier.filter(|earlier| earlier.source == *source);
        if let Some(unchanged) = unchanged.filter(|_| !source.is_animated()) {
            return Ok(unchanged.clone());
        }
        let content = if let Some(geometry) = source.role::<dyn Geometry>() {
            let first = match unchanged.and_then(|unchanged| unchanged.shapes().first()) {
                Some(shape) => shape.clone(),
                None => guarded(source, || geometry.shape())?,
            };
            Content::Shapes(shapes_over(&geometry, first, shutter, segments, warnings)?.into())
        } else if let Some(light) = source.role::<dyn Light>() {
            let kind = guarded(source, || Ok(light.extent(&Transform::IDENTITY).kind()))?;
            Content::Light(light, kind)
        } else {
            Content::Camera(source.role().ok_or_else(|| cannot_be_placed(source))?)
        };
        let mut object = Self { source: source.clone(), content, data: Arc::default() };
        let same = match object.content {
            Content::Shapes(_) => earlier.filter(|earlier| earlier.shapes() == object.shapes()),
            _ => unchanged,
        };
        if let Some(same) = same {
            (object.content, object.data) = (same.content.clone(), same.data.clone());
        }
        Ok(object)
    }

    /// For each material index that its faces have, an object of those faces. Empty if they have none.
    pub fn parts(&self) -> Arc<Vec<(u32, Self)>> {
        self.data.get_or_make(|| {
            let Some(Shape::Mesh(mesh)) = self.shapes().first() else { return Vec::new() };
            let mut faces: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
            for (triangle, &index) in (0..).zip(mesh.material_indices().map_or(&[][..], |it| it)) {
                faces.entry(index).or_default().push(triangle);
            }
            let part = |(index, triangles): (u32, Vec<u32>)| {
                let keys = self.shapes().iter().map(|key| match key {
                    Shape::Mesh(mesh) => mesh.part(&triangles).into(),
                    other => other.clone(),
                });
                let content = Content::Shapes(keys.collect());
                (index, Self { source: self.source.clone(), content, data: Arc::default() })
            };
            faces.into_iter().map(part).collect()
        })
    }

    #[inline]
    pub fn shapes(&self) -> &[Shape] {
        if let Content::Shapes(shapes) = &self.content { shapes } else { &[] }
    }
}

/// Whether the block is a light or a camera, which need no node.
pub fn needs_no_node(block: &Instance) -> bool {
    block.role::<dyn Light>().is_some() || block.role::<dyn Camera>().is_some()
}

pub fn cannot_be_placed(block: &Instance) -> Error {
    let message = format!("{block} is no node, geometry, light, camera or duplicator");
    Error::new(ErrorKind::WrongType, message)
}

fn shapes_over(
    geometry: &Ref<dyn Geometry>,
    first: Shape,
    shutter: Shutter,
    segments: usize,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Shape>> {
    let source = geometry.instance();
    let mut shapes = vec![first];
    let mut latest = geometry.clone();
    let segments = if source.is_animated() && !shutter.is_instant() { segments } else { 0 };
    for key in 1..=segments {
        let next = retimed(&latest, shutter.time_at(key as f32 / segments as f32))?;
        let is_unchanged = next.instance() == latest.instance();
        shapes.push(if is_unchanged {
            shapes[key - 1].clone()
        } else {
            guarded(source, || next.shape())?
        });
        latest = next;
    }
    if !shapes.iter().all(|shape| shape.has_topology_of(&shapes[0])) {
        let warning =
            Warning::new("its topology changes while the shutter is open, so it does not blur");
        warnings.push(warning.with_block(source).with_place(source.place().cloned()));
        shapes.truncate(1);
    }
    if shapes[1..].iter().all(|shape| *shape == shapes[0]) {
        shapes.truncate(1);
    }
    Ok(shapes)
}
