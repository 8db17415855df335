//! Limits on the bounces of each kind, as Cycles has them.
//!
//! The bounce that goes past a limit still takes direct light, and sends the path's last ray.

use bytemuck::Zeroable;
use scene_core::{RayType, Settings};

const KINDS: [RayType; 4] =
    [RayType::Diffuse, RayType::Glossy, RayType::Transmission, RayType::Volume];

/// A number of bounces for each kind.
#[derive(Clone, Copy, Default, PartialEq, Zeroable)]
pub(crate) struct Bounces([u16; KINDS.len()]);

impl Bounces {
    const UNLIMITED: Self = Self([u16::MAX; KINDS.len()]);

    /// The limits of a scene, if it has any.
    pub fn allowed_by(settings: &Settings) -> Option<Self> {
        let limits = KINDS.map(|kind| settings.most_bounces(kind).map_or(u16::MAX, |it| it as u16));
        Some(Self(limits)).filter(|limits| *limits != Self::UNLIMITED)
    }

    /// Whether these limits apply to any of some [types](crate::lighting::ray) of ray.
    pub fn limits(self, rays: u8) -> bool {
        KINDS.iter().zip(self.0).any(|(kind, most)| kind.bit() & rays != 0 && most < u16::MAX)
    }

    /// With `count` more that sent a `ray` of this type.
    #[inline]
    pub fn and(self, count: u8, ray: u8) -> Self {
        let added = KINDS.map(|kind| if kind.bit() == ray { count.into() } else { 0 });
        Self(std::array::from_fn(|at| self.0[at].saturating_add(added[at])))
    }

    #[inline]
    pub fn exceed(self, limits: Self) -> bool {
        self.0.iter().zip(limits.0).any(|(&count, most)| count > most)
    }
}
