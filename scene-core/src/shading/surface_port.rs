//! `SurfacePort`, the field type of a connected surface or a colour.

use super::failure::{FaultKind, ShadeResult};
use super::head::Head;
use super::input::Input;
use super::state::State;
use super::surface::{Surface, SurfaceTraits};
use crate::block::{Instance, Ref};
use crate::config::{DefaultFrom, Field, Kind, Param, Value, mismatch};
use crate::error::Result;
use crate::lobe::raw::Model;
use crate::lobe::{Lobe, LobeFault, Lobes};
use crate::math::Color;

/// A parameter that takes a surface, or a colour that shows as it is to every ray. Black by default.
#[derive(Clone, Debug)]
pub struct SurfacePort(Source);

#[derive(Clone, Debug)]
enum Source {
    Color(Input<Color>),
    Surface(Ref<dyn Surface>, SurfaceTraits),
}

impl SurfacePort {
    /// A port connected to `block`, if that is a surface or a shader.
    pub fn connect(block: &Instance) -> Option<Self> {
        let Some(surface) = block.role::<dyn Surface>() else {
            return Input::connect(block).map(|color| Self(Source::Color(color)));
        };
        let traits = found_traits(&surface);
        Some(Self(Source::Surface(surface, traits)))
    }

    /// Adds what the surface does at a shading point.
    #[inline]
    pub fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let (surface, traits) = match &self.0 {
            Source::Color(color) => return color.eval(state).map(|color| lobes.show(color)),
            Source::Surface(surface, traits) => (surface, traits),
        };
        let block = surface.instance();
        let (outer, transparency) = (lobes.set_owner(block.serial()), lobes.transparency());
        let is_outer_met = lobes.set_met_by_shadows(traits.is_transparent());
        let result = state.guard(block, || surface.scatter(state, lobes));
        lobes.set_owner(outer);
        lobes.set_met_by_shadows(is_outer_met);
        if let Some(fault) = lobes.take_fault() {
            let kind = if fault == LobeFault::NotFinite {
                FaultKind::NotFinite
            } else {
                FaultKind::Failed
            };
            return Err(state.report(block, kind, &fault.to_string()));
        }
        // Shadow rays take it for opaque, so the picture would be silently wrong.
        if !traits.is_transparent() && lobes.transparency() != transparency {
            let message = "lets light through, but its `traits` do not say `with_transparency`";
            return Err(state.report(block, FaultKind::Failed, message));
        }
        result
    }

    /// What a renderer must know of the surface before it starts.
    #[inline]
    pub fn traits(&self) -> SurfaceTraits {
        match self.0 {
            Source::Color(_) => SurfaceTraits::new(),
            Source::Surface(_, traits) => traits,
        }
    }

    /// See [`Surface::plain_diffuse`].
    pub fn plain_diffuse(&self) -> Option<Color> {
        let Source::Surface(surface, _) = &self.0 else { return None };
        surface
            .plain_diffuse()
            .filter(|_| surface.instance().factory().passes().is_empty())
            .filter(|color| color.is_finite() && color.to_array().iter().all(|&it| it >= 0.0))
    }

    /// Whether [`Surface::is_uniform`] holds, and no block is connected to the surface.
    pub fn is_uniform(&self) -> bool {
        let Source::Surface(surface, _) = &self.0 else { return false };
        surface.instance().dependencies().is_empty() && surface.is_uniform()
    }

    /// The connected surface or shader, unless the port is a constant colour.
    pub fn block(&self) -> Option<&Instance> {
        match &self.0 {
            Source::Color(color) => color.block(),
            Source::Surface(surface, _) => Some(surface.instance()),
        }
    }
}

/// The traits that a surface declares, plus any glass that it adds at one trial point. A surface
/// that is made of others passes on their traits, so it is not tried.
fn found_traits(surface: &Ref<dyn Surface>) -> SurfaceTraits {
    let (block, traits) = (surface.instance(), surface.traits());
    if block.dependencies().iter().any(|below| below.role::<dyn Surface>().is_some()) {
        return traits;
    }
    let mut lobes = Lobes::new();
    let scatter = |state: &State| state.guard(block, || surface.scatter(state, &mut lobes));
    if State::detached(Head::default().with_guessing(true), scatter).is_err() {
        return traits;
    }
    let is_pane =
        |lobe: &Lobe| matches!(lobe.model(), Model::ThinGlass(it) if it.facets.is_smooth());
    traits
        .with_transparency(traits.is_transparent() || lobes.iter().any(is_pane))
        .with_refraction(traits.refracts() || lobes.glass_ior().is_some())
        .with_interior(traits.has_interior() || lobes.glass_interior() != (Color::BLACK, 0.0))
}

impl From<Color> for SurfacePort {
    fn from(color: Color) -> Self {
        Self(Source::Color(color.into()))
    }
}

impl Default for SurfacePort {
    fn default() -> Self {
        Color::BLACK.into()
    }
}

impl DefaultFrom<Color> for SurfacePort {
    fn default_from(color: Color) -> Self {
        color.into()
    }
}

impl Field for SurfacePort {
    fn initial() -> Self {
        Self::default()
    }

    fn describe(param: Param) -> Param {
        Param { kind: Kind::SurfacePort, ..Color::describe(param) }
    }

    fn from_value(value: Value) -> Result<Self> {
        match value {
            Value::Instance(block) => Self::connect(&block).ok_or_else(mismatch),
            constant => Color::from_value(constant).map(Self::from),
        }
    }

    fn to_value(&self) -> Value {
        match &self.0 {
            Source::Color(color) => color.to_value(),
            Source::Surface(surface, _) => surface.to_value(),
        }
    }
}
