//! One lobe of any kind, made ready for one viewer.

use std::f32::consts::FRAC_1_PI;

use scene_core::lobe::raw::{Entry, Model};
use scene_core::{Color, Vec2, Vec3};

use crate::custom::{Custom, Faults};
use crate::diffuse::{RoughDiffuse, UnderCoat};
use crate::frame::{Frame, visible_normal};
use crate::glass::Glass;
use crate::glossy::Glossy;
use crate::hair::Hair;
use crate::horizon::{Fold, raised};
use crate::interface::Interface;
use crate::outcome::{Choice, Eval};
use crate::reflectance::unit;
use crate::reflection::Reflection;
use crate::sheen::Sheen;
use crate::warp;

#[derive(Clone, Copy)]
enum Kind {
    Lambert(Vec3),
    RoughDiffuse(Vec3, RoughDiffuse),
    UnderCoat(Vec3, UnderCoat),
    Reflection(Reflection),
    Glass(Glass),
    Sheen(Sheen),
    Hair(Hair),
    Custom(Custom),
}

#[derive(Clone, Copy)]
pub struct Bxdf {
    kind: Kind,
    /// What it scatters about, on the viewer's side.
    pub normal: Vec3,
    /// The surface's normal, if the lobe is folded at its horizon.
    horizon: Option<Vec3>,
    pub weight: Color,
    /// The chance that sampling picks it.
    pub chance: f32,
    /// Before the weight.
    pub albedo: Color,
    /// Zero for a delta.
    pub roughness: f32,
    pub transmits: bool,
}

impl Bxdf {
    pub const UNUSED: Self = Self {
        kind: Kind::Lambert(Vec3::Z),
        normal: Vec3::Z,
        horizon: None,
        weight: Color::BLACK,
        chance: 0.0,
        albedo: Color::BLACK,
        roughness: 1.0,
        transmits: false,
    };

    /// Sets all but the weight and the chance. It works in place because a `Bxdf` is large.
    ///
    /// Its reflection stays above the `horizon` of the surface's normal, and its transmission below.
    #[inline]
    pub fn prepare(
        &mut self,
        entry: &Entry,
        view: Vec3,
        horizon: Option<Vec3>,
        is_layer: bool,
        faults: &Faults,
    ) {
        let normal = match entry.lobe.model() {
            Model::Diffuse | Model::Translucent | Model::Subsurface { .. } | Model::Hair(_) => {
                entry.lobe.normal()
            }
            Model::Reflection { .. } => {
                raised(visible_normal(entry.lobe.normal(), view), view, horizon)
            }
            _ => visible_normal(entry.lobe.normal(), view),
        };
        (self.normal, self.horizon) = (normal, horizon.filter(|&horizon| horizon != normal));
        (self.albedo, self.roughness, self.transmits) = (Color::WHITE, 1.0, false);
        match entry.lobe.model() {
            Model::Diffuse => self.kind = Kind::Lambert(normal),
            Model::Translucent => (self.kind, self.transmits) = (Kind::Lambert(-normal), true),
            Model::RoughDiffuse { color, roughness } => {
                let lobe = RoughDiffuse::new(view, normal.dot(view), *color, *roughness);
                (self.kind, self.albedo) = (Kind::RoughDiffuse(normal, lobe), lobe.albedo);
            }
            Model::UnderCoat { color, ior, facets, saturates } => {
                // It gets what the coat does not reflect.
                let cosine = raised(normal, view, horizon).dot(view);
                let lobe = UnderCoat::new(cosine, *color, *ior, facets, *saturates);
                (self.kind, self.albedo) = (Kind::UnderCoat(normal, lobe), lobe.albedo);
            }
            Model::Reflection { facets, fresnel } => {
                let interface = Interface::new(normal, view, facets, fresnel);
                let lobe = Reflection::new(interface, facets.multiple_scattering, is_layer);
                (self.kind, self.albedo) = (Kind::Reflection(lobe), lobe.albedo);
                self.roughness = interface.distribution.width();
            }
            model @ (Model::Glass(glass) | Model::ThinGlass(glass)) => {
                let lobe = Glass::new(glass, normal, view, matches!(model, Model::ThinGlass(_)));
                (self.kind, self.albedo) = (Kind::Glass(lobe), lobe.albedo);
                (self.roughness, self.transmits) = (lobe.interface.distribution.width(), true);
            }
            Model::Sheen { roughness } => {
                let lobe = Sheen::new(normal, view, *roughness);
                (self.kind, self.albedo) = (Kind::Sheen(lobe), Color::grey(lobe.albedo));
            }
            Model::Subsurface { color, .. } => {
                let lobe = RoughDiffuse::new(view, normal.dot(view), unit(*color), 0.0);
                (self.kind, self.albedo) = (Kind::RoughDiffuse(normal, lobe), lobe.albedo);
            }
            Model::Hair(hair) => {
                let lobe = Hair::new(hair, normal, view);
                (self.kind, self.albedo, self.horizon) = (Kind::Hair(lobe), lobe.albedo, None);
                (self.roughness, self.transmits) = (hair.roughness.x.clamp(0.05, 1.0), true);
            }
            Model::Custom(bsdf) => {
                let lobe = Custom::new(bsdf, normal, view, faults);
                (self.kind, self.albedo) = (Kind::Custom(lobe), lobe.albedo);
                (self.roughness, self.transmits) = (lobe.roughness.max(1e-3), true);
            }
        }
    }

    #[inline]
    fn fold(&self) -> Option<Fold> {
        self.horizon.map(|surface_normal| Fold { lobe_normal: self.normal, surface_normal })
    }

    /// Itself, if it is a reflection of the simplest kind about `normal`.
    #[inline]
    pub fn as_glossy(&self, normal: Vec3) -> Option<Glossy> {
        let Kind::Reflection(lobe) = &self.kind else { return None };
        Glossy::new(lobe, self.weight).filter(|_| self.is_level(normal))
    }

    /// `glossy` with this as its base, if this is a diffuse reflection about `normal`.
    #[inline]
    pub fn as_base_of(&self, glossy: Glossy, normal: Vec3) -> Option<Glossy> {
        match &self.kind {
            _ if self.transmits || !self.is_level(normal) => None,
            Kind::Lambert(_) => Some(glossy.with_base(self.weight, self.weight, None)),
            Kind::UnderCoat(_, lobe) => Some(glossy.with_base(
                self.weight * lobe.color,
                self.weight * lobe.albedo,
                Some(lobe.coat),
            )),
            _ => None,
        }
    }

    /// What it reflects and what it transmits, if it is polished glass.
    #[inline]
    pub fn glass_albedos(&self) -> Option<[Color; 2]> {
        let Kind::Glass(lobe) = &self.kind else { return None };
        self.is_delta().then(|| lobe.polished_albedos().map(|albedo| albedo * self.weight))
    }

    #[inline]
    fn is_level(&self, normal: Vec3) -> bool {
        self.normal == normal && self.horizon.is_none()
    }

    /// Leaves a polished pane only its reflection, and gives the share that it transmitted.
    pub fn take_transmission(&mut self) -> Color {
        let Kind::Glass(lobe) = &mut self.kind else { return Color::BLACK };
        let passed = lobe.take_transmission();
        (self.albedo, self.transmits) = (lobe.albedo, false);
        passed
    }

    #[inline]
    pub fn has_film(&self) -> bool {
        matches!(&self.kind, Kind::Reflection(lobe) if lobe.interface.reflectance.has_film())
    }

    pub fn is_hair(&self) -> bool {
        matches!(self.kind, Kind::Hair(_))
    }

    /// Whether what it reflects counts as diffuse. A third party's lobe does if it is wide.
    pub fn is_diffuse(&self) -> bool {
        match self.kind {
            Kind::Lambert(_) | Kind::RoughDiffuse(..) | Kind::UnderCoat(..) | Kind::Sheen(_) => {
                true
            }
            Kind::Reflection(_) | Kind::Glass(_) | Kind::Hair(_) => false,
            Kind::Custom(_) => self.roughness >= 0.5,
        }
    }

    #[inline]
    pub fn is_delta(&self) -> bool {
        self.roughness == 0.0
    }

    /// Before the weight and the chance. Not for a delta.
    #[inline]
    pub fn eval(&self, light: Vec3, faults: &Faults) -> Eval {
        match self.fold() {
            None => self.eval_unfolded(light, faults),
            Some(fold) => self.eval_folded(&fold, light, faults),
        }
    }

    #[inline(never)]
    fn eval_folded(&self, fold: &Fold, light: Vec3, faults: &Faults) -> Eval {
        fold.eval(light, |light| self.eval_unfolded(light, faults))
    }

    #[inline(always)]
    fn eval_unfolded(&self, light: Vec3, faults: &Faults) -> Eval {
        match &self.kind {
            Kind::Lambert(normal) => diffuse(*normal, light, |_| Color::WHITE),
            Kind::RoughDiffuse(normal, lobe) => {
                diffuse(*normal, light, |cosine| lobe.brightness(light, cosine))
            }
            Kind::UnderCoat(normal, lobe) => {
                diffuse(*normal, light, |cosine| lobe.brightness(cosine))
            }
            Kind::Reflection(lobe) => lobe.eval(light),
            Kind::Glass(lobe) => lobe.eval(light),
            Kind::Sheen(lobe) => lobe.eval(light),
            Kind::Hair(lobe) => lobe.eval(light),
            Kind::Custom(lobe) => lobe.eval(light, faults),
        }
    }

    /// The relative index of refraction that light from this direction crosses.
    pub fn eta_from(&self, light: Vec3) -> f32 {
        match &self.kind {
            Kind::Glass(lobe) if self.horizon.unwrap_or(self.normal).dot(light) < 0.0 => lobe.eta(),
            _ => 1.0,
        }
    }

    #[inline]
    pub fn sample(&self, choice: f32, random: Vec2, faults: &Faults) -> Option<Choice> {
        let mut chosen = self.sample_unfolded(choice, random, faults)?;
        if let Some(fold) = self.fold() {
            chosen.direction = fold.direction(chosen.direction);
        }
        Some(chosen)
    }

    #[inline]
    fn sample_unfolded(&self, choice: f32, random: Vec2, faults: &Faults) -> Option<Choice> {
        match &self.kind {
            Kind::Lambert(normal) | Kind::RoughDiffuse(normal, _) | Kind::UnderCoat(normal, _) => {
                Some(Choice::towards(Frame::about(*normal).world(warp::cosine_hemisphere(random))))
            }
            Kind::Reflection(lobe) => lobe.sample(random),
            Kind::Glass(lobe) => lobe.sample(choice, random),
            Kind::Sheen(lobe) => Some(Choice::towards(lobe.sample(random))),
            Kind::Hair(lobe) => Some(Choice::towards(lobe.sample(choice, random))),
            Kind::Custom(lobe) => lobe.sample(choice, random, faults).map(Choice::towards),
        }
    }
}

/// A lobe that is sampled by the cosine, given pi times its BRDF.
#[inline]
pub fn diffuse(normal: Vec3, light: Vec3, brightness: impl FnOnce(f32) -> Color) -> Eval {
    let cosine = normal.dot(light);
    if cosine <= 0.0 {
        return Eval::default();
    }
    let pdf = cosine * FRAC_1_PI;
    Eval { value: brightness(cosine) * pdf, pdf }
}
