//! What the camera sees of holdouts and shadow catchers.
//!
//! A catcher is lit twice with the same random numbers: as it is, and with only catchers and lamps in
//! the scene. That is Debevec's differential rendering (1998). The two are equal wherever no path
//! meets another object, so empty floor has no noise at all. `composite.rs` compares them.

use scene_core::view::Matte;
use scene_core::{Color, RayKind};

use super::context::{Context, Scratch};
use super::interaction::{Flight, SurfaceInteraction};
use super::path::PathState;
use super::reference::Walk;
use super::result::{Recorder, SampleResult};
use crate::lighting::ray;

impl<'a> Context<'a> {
    /// Handles a surface that was just shaded if the camera sees it as a matte, and says whether it
    /// did. The ray then only goes on through its holes.
    pub(super) fn meet_matte(
        &self,
        (flight, interaction): (&Flight, &SurfaceInteraction<'a>),
        path: &PathState,
        scratch: &mut Scratch,
        out: &mut Recorder,
    ) -> bool {
        let matte = self.material(interaction.surface.holder).lighting.matte;
        let matte = matte.filter(|_| path.kind == RayKind::Camera);
        match matte {
            Some(Matte::ShadowCatcher) => self.catch((flight, interaction), path, scratch, out),
            Some(_) => out.result.held_out += scratch.covered(path),
            None => {}
        }
        matte.is_some()
    }

    /// Notes whether a path has met something that the unshadowed one may not.
    #[inline(always)]
    pub(super) fn meet_for_catcher(&self, may_differ: bool) {
        self.may_be_shadowed.update(|it| it | may_differ);
    }

    #[inline(never)]
    fn catch(
        &self,
        (flight, interaction): (&Flight, &SurfaceInteraction<'a>),
        path: &PathState,
        scratch: &mut Scratch,
        out: &mut Recorder,
    ) {
        let (share, rays) = (self.cover(interaction, path, scratch, out), self.rays.get());
        if path.wants_features {
            self.note_normal(flight, interaction, &scratch.lobes, path, out.result);
        }
        let mut behind = Color::BLACK;
        if !path.history.sees_background {
            self.infinite_emission(&flight.first, None, (path, None), &mut |it| behind += it.light);
        }
        let mut light = |ray: u8, out: &mut Recorder| {
            let mut walk = Walk::new(Flight::new(flight.ray, 0), *path);
            (walk.path.history.ray, walk.path.history.sees_background) = (ray, false);
            let earlier = std::mem::take(&mut out.result.light);
            self.add_surface_emission(&walk, interaction, &scratch.lobes, out);
            if self.scatter(&mut walk, interaction, scratch, out) {
                self.follow_path(walk, out);
            }
            let light = out.result.light;
            out.result.light = std::array::from_fn(|at| earlier[at] + light[at]);
            self.clamped(light).0
        };
        self.may_be_shadowed.set(false);
        let with = light(ray::CAMERA, out);
        let without = match self.may_be_shadowed.get() {
            true => {
                let unseen = &mut SampleResult::default();
                light(ray::CAMERA | ray::UNSHADOWED, &mut Recorder::bare(unseen))
            }
            false => with,
        };
        out.result.cost += (self.rays.get() - rays) as f32;
        if let Some(caught) = &mut out.caught {
            caught.with += with[0] + with[1] + with[2];
            caught.without += without[0] + without[1] + without[2];
            caught.behind += behind * share;
            caught.coverage += share;
        }
    }
}
