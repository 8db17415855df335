//! A third party's BSDF, whose every answer is checked.

use std::cell::Cell;

use scene_core::lobe::raw::CustomBsdf;
use scene_core::{Color, Vec2, Vec3};

use crate::frame::Frame;
use crate::outcome::{BsdfFault, Eval};
use crate::reflectance::unit;
use crate::timing::timed;

/// Holds the worst failure so far.
pub type Faults = Cell<Option<BsdfFault>>;

#[derive(Clone, Copy, Debug)]
pub struct Custom {
    bsdf: CustomBsdf,
    frame: Frame,
    view: Vec3,
    pub albedo: Color,
    pub roughness: f32,
}

impl Custom {
    pub fn new(bsdf: &CustomBsdf, normal: Vec3, view: Vec3, faults: &Faults) -> Self {
        let frame = Frame::with_tangent(normal, bsdf.tangent);
        let view = frame.local(view);
        let mut made = Self { bsdf: *bsdf, frame, view, albedo: Color::BLACK, roughness: 1.0 };
        let answer = timed(bsdf.owner, || bsdf.describe(view));
        if let Some((albedo, roughness)) = made.checked(answer, is_sound, faults) {
            // An estimate of zero must not keep a lobe from being sampled.
            made.albedo = unit(albedo).map(|channel| channel.max(1e-3));
            made.roughness = roughness.min(1.0);
        }
        made
    }

    pub fn eval(&self, light: Vec3, faults: &Faults) -> Eval {
        let answer = timed(self.bsdf.owner, || self.bsdf.eval(self.view, self.frame.local(light)));
        let (value, pdf) = self.checked(answer, is_sound, faults).unwrap_or_default();
        Eval { value, pdf }
    }

    pub fn sample(&self, choice: f32, random: Vec2, faults: &Faults) -> Option<Vec3> {
        let answer = timed(self.bsdf.owner, || self.bsdf.sample(self.view, random.extend(choice)));
        let light = self.checked(answer, |light| light.is_finite(), faults)?;
        self.frame.world(light).try_normalize()
    }

    fn checked<T>(&self, answer: Option<T>, accept: fn(&T) -> bool, faults: &Faults) -> Option<T> {
        let panicked = answer.is_none();
        let answer = answer.filter(accept);
        if answer.is_none() && (panicked || faults.get().is_none()) {
            faults.set(Some(BsdfFault { owner: self.bsdf.owner, panicked }));
        }
        answer
    }
}

fn is_sound(&(color, number): &(Color, f32)) -> bool {
    color.is_finite() && number.is_finite() && color.min_channel() >= 0.0 && number >= 0.0
}
