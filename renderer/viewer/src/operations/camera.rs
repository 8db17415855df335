//! Which camera the picture is of, where it stands and what it is focused on.

use scene_core::{BlockId, Error, Result, Transform, Vec3};

use super::editor::rounded;
use super::transform::inverse;
use super::{Editor, ViewChange, title};
use crate::hierarchy::{is_camera, owner_of};

const FOCUS: &str = "focus_distance";

impl Editor<'_, '_> {
    pub fn adopt_view(&mut self) -> Result<()> {
        let viewport = self.viewport.clone()?;
        let (lens, owner) =
            (viewport.camera().source().id(), owner_of(self.scene(), viewport.camera()));
        let id = self.placer(owner.unwrap_or(lens))?;
        let pose = self.pose(id)?;
        self.transaction.label = Some(format!("Move {} to the view", title(self.scene(), id)));
        let left = self.scale_lens(lens, viewport.zoom())?;
        let world =
            viewport.to_world() * Transform::from_scale(Vec3::splat(left / viewport.zoom()));
        self.place(id, pose.local, inverse(pose.parent)? * world, false)?;
        self.outcome.view = ViewChange::Home;
        Ok(())
    }

    /// The view zooms by scaling the camera's transform. This moves that `zoom` into the camera's
    /// parameters in metres, and gives the scale that its node must keep.
    pub fn scale_lens(&mut self, lens: BlockId, zoom: f32) -> Result<f32> {
        let lengths = self.params_with_unit(lens, "m")?;
        if (zoom - 1.0).abs() < 1e-5 {
            return Ok(1.0);
        }
        for (param, length) in &lengths {
            self.set(lens, &[param.name()], rounded(length * zoom, length.abs() * zoom * 1e-4))?;
        }
        let is_parallel = self.viewport.as_ref().is_ok_and(|viewport| viewport.is_parallel());
        Ok(if is_parallel && lengths.is_empty() { zoom } else { 1.0 })
    }

    pub fn look_through(&mut self, id: BlockId) -> Result<()> {
        let id = self.placer(id)?;
        if !is_camera(self.scene(), id) {
            return Err(Error::invalid(format!("`{}` is no camera", title(self.scene(), id))));
        }
        self.describe("Look through", id);
        self.outcome.view = ViewChange::Home;
        self.connect(self.scene().settings(), &["camera"], id)
    }

    pub fn focus(&mut self, x: f32, y: f32) -> Result<()> {
        let viewport = self.viewport.clone()?;
        let lens = viewport.camera().source();
        let param = lens.factory().params().named(FOCUS);
        let param = param.map_err(|_| Error::invalid(format!("{lens} has no `{FOCUS}`")))?;
        let pick = viewport.pick(x, y)?;
        let point =
            pick.ok_or_else(|| Error::invalid("there is nothing there to focus on"))?.point();
        let depth = |camera| inverse(camera).map(|to_camera| -to_camera.point(point).z);
        let (own, seen) = (depth(viewport.camera().transform())?, depth(viewport.to_world())?);
        if own <= 0.0 {
            return Err(Error::invalid("that lies behind the scene's camera"));
        }
        let distance = rounded(own, own * 1e-3);
        self.transaction.label = Some("Focus".into());
        self.set(lens.id(), &[FOCUS], distance)?;
        let has_effect =
            self.params_with_unit(lens.id(), "m")?.iter().any(|(it, _)| it.name() == FOCUS);
        let unmet = param.condition().filter(|_| !has_effect);
        let unmet = unmet.map(|it| format!(", which shows if {it}")).unwrap_or_default();
        self.outcome.remark = Some(format!("Focused at {distance} m{unmet}"));
        self.outcome.view = ViewChange::Refocus(seen / own);
        Ok(())
    }
}
