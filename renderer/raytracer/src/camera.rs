//! The camera that a render looks through.

use scene_core::view::{Holder, RenderView};
use scene_core::{
    Camera, CameraQuery, Error, ErrorKind, Instance, Ray, Ref, Result, Transform, Vec2,
};

use crate::options::Options;

pub(crate) struct RenderCamera {
    pub block: Ref<dyn Camera>,
    holder: usize,
    /// `None` if the camera moves.
    to_world: Option<Transform>,
    /// From pixels to the film, which spans two units each way.
    scale: Vec2,
}

impl RenderCamera {
    pub fn new(view: &RenderView, options: &Options) -> Result<Self> {
        let holder = match &options.camera {
            Some(name) => Some(find_camera(view, name)?),
            None => view.camera(),
        };
        let Some((holder, camera)) =
            holder.and_then(|holder| Some((holder, holder.camera()?.clone())))
        else {
            return Err(Error::invalid("the scene has no camera"));
        };
        if options.camera_transform.is_none()
            && holder.transform_keys().all(|key| key.inverse().is_none())
        {
            return Err(
                Error::invalid("its transform flattens space").with_block(camera.instance())
            );
        }
        let (width, height) = options.size();
        Ok(Self {
            block: camera,
            holder: holder.index(),
            to_world: options
                .camera_transform
                .or((!holder.is_moving()).then(|| holder.transform())),
            scale: Vec2::new(2.0 / width as f32, -2.0 / height as f32),
        })
    }

    #[inline(always)]
    pub fn to_world(&self, view: &RenderView, time: f32) -> Transform {
        self.to_world.unwrap_or_else(|| view.holder(self.holder).transform_at(time))
    }

    /// Its transform, unless it moves.
    #[inline(always)]
    pub fn still_to_world(&self) -> Option<&Transform> {
        self.to_world.as_ref()
    }

    /// The ray in its own space through `place`, which is in pixels from the top left, and its
    /// [far clip](Camera::far_clip).
    #[inline(always)]
    pub fn ray(&self, place: Vec2, lens: Vec2) -> Option<(Ray, f32)> {
        let query = CameraQuery::new(
            place * self.scale + Vec2::new(-1.0, 1.0),
            -self.scale.y / self.scale.x,
        );
        let ray = self.block.ray(&query.with_lens(lens))?;
        Some((ray, self.block.far_clip(&ray).max(0.0)))
    }
}

fn find_camera<'a>(view: &'a RenderView, name: &str) -> Result<Holder<'a>> {
    let names = |holder: Holder<'a>| {
        holder.node().into_iter().chain([holder.source()]).filter_map(Instance::name)
    };
    let is_named =
        |holder: &Holder<'a>| holder.name() == name || names(*holder).any(|it| it == name);
    view.cameras().find(is_named).ok_or_else(|| {
        let known: Vec<_> =
            view.cameras().take(20).map(|holder| format!("`{}`", holder.name())).collect();
        let help = if known.is_empty() {
            "the scene has none".to_owned()
        } else {
            format!("the scene has {}", known.join(", "))
        };
        Error::new(ErrorKind::UnknownName, format!("there is no camera called `{name}`"))
            .with_help(help)
    })
}
