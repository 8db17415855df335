//! Transforms over the shutter, as evenly spaced keys that are blended linearly.
//!
//! Blending matrices cuts the corner of an arc, so keys are added until it no longer shows. Unlike
//! blending rotations apart from translations, this also follows an orbit under a turning parent
//! and a spin of several turns, and leaves a renderer with boxes that are easy to bound.

use std::sync::Arc;

use glam::Vec3;

use crate::error::Result;
use crate::math::Transform;

const MOST_SEGMENTS: usize = 256;

/// How far a blended axis may be from the true one, for its length. A turn gets a key every 5.1°.
const AXIS_TOLERANCE: f32 = 1e-3;

/// How far a blended origin may be from the true one, for the length of its path.
const PATH_TOLERANCE: f32 = 2e-3;

/// A shutter time that is never a key (2 minus the golden ratio). Testing there catches a spin of
/// whole turns between keys, which the midpoints would miss.
const PROBE: f32 = 0.381_966;

/// Two or more keys that are not all the same, under a parent that stands still.
#[derive(PartialEq)]
struct Track {
    parent: Transform,
    keys: Arc<[Transform]>,
}

/// A transform that may change over the shutter.
///
/// Copies of a moving object share its keys, and so do all that ride on a moving parent.
#[derive(Clone, PartialEq)]
pub struct Motion {
    /// Applied after `fixed`.
    track: Option<Arc<Track>>,
    fixed: Transform,
}

impl Motion {
    pub const IDENTITY: Self = Self::still(Transform::IDENTITY);

    pub const fn still(fixed: Transform) -> Self {
        Self { track: None, fixed }
    }

    /// Follows `path`, with no fewer than `least` segments unless it stands still.
    pub fn following(least: usize, path: impl FnMut(f32) -> Result<Transform>) -> Result<Self> {
        let keys = refine(least, MOST_SEGMENTS, path, |keys, samples| {
            blends_well(keys.len(), |key| keys[key], samples.iter().copied(), 0.0)
        })?;
        if keys.iter().all(|key| *key == keys[0]) {
            return Ok(Self::still(keys[0]));
        }
        let track = Track { parent: Transform::IDENTITY, keys: keys.into() };
        Ok(Self { track: Some(Arc::new(track)), fixed: Transform::IDENTITY })
    }

    #[inline]
    pub fn is_moving(&self) -> bool {
        self.track.is_some()
    }

    #[inline]
    pub fn at(&self, moment: f32) -> Transform {
        match &self.track {
            None => self.fixed,
            Some(track) => {
                track.parent * blend(track.keys.len(), |key| track.keys[key], moment) * self.fixed
            }
        }
    }

    #[inline]
    pub fn keys(&self) -> impl ExactSizeIterator<Item = Transform> + Clone {
        let count = self.track.as_ref().map_or(1, |track| track.keys.len());
        (0..count).map(|key| match &self.track {
            None => self.fixed,
            Some(track) => track.parent * track.keys[key] * self.fixed,
        })
    }

    /// The motion of `child`, which rides on this one.
    pub fn carrying(&self, child: &Self) -> Result<Self> {
        Ok(match (&self.track, &child.track) {
            (_, None) => Self { track: self.track.clone(), fixed: self.fixed * child.fixed },
            (None, Some(track)) => {
                let track = Track { parent: self.fixed * track.parent, keys: track.keys.clone() };
                Self { track: Some(Arc::new(track)), fixed: child.fixed }
            }
            (Some(own), Some(other)) => {
                let least = own.keys.len().max(other.keys.len()) - 1;
                Self::following(least, |moment| Ok(self.at(moment) * child.at(moment)))?
            }
        })
    }
}

/// The linear blend of `count` evenly spaced keys.
#[inline]
pub fn blend(count: usize, key: impl Fn(usize) -> Transform, moment: f32) -> Transform {
    let position = moment.clamp(0.0, 1.0) * (count - 1) as f32;
    let before = (position as usize).min(count - 2);
    let (from, to, amount) = (key(before), key(before + 1), position - before as f32);
    Transform::new(
        from.linear() + (to.linear() - from.linear()) * amount,
        from.translation() + (to.translation() - from.translation()) * amount,
    )
}

/// Whether blending the keys comes close to each of `samples`: a moment and its true transform.
///
/// The tolerance of position is relative to the path's length, or to `least_path` if that is more.
pub fn blends_well(
    count: usize,
    key: impl Fn(usize) -> Transform + Copy,
    mut samples: impl Iterator<Item = (f32, Transform)>,
    least_path: f32,
) -> bool {
    let origin = |index| key(index).translation();
    let path: f32 = (1..count).map(|next| origin(next).distance(origin(next - 1))).sum();
    let path = path.max(least_path);
    let size = (0..count).map(|index| longest_axis(key(index))).fold(0.0, f32::max);
    let rounding = 8.0 * f32::EPSILON * origin(0).length();
    samples.all(|(moment, truth)| {
        let blended = blend(count, key, moment);
        let error = Transform::new(blended.linear() - truth.linear(), Vec3::ZERO);
        let miss = blended.translation().distance(truth.translation());
        longest_axis(error) <= AXIS_TOLERANCE * size && miss <= PATH_TOLERANCE * path + rounding
    })
}

fn longest_axis(transform: Transform) -> f32 {
    (0..3).map(|axis| transform.linear().col(axis).length_squared()).fold(0.0, f32::max).sqrt()
}

/// Samples `path` evenly, and doubles the segments from `least` to at most `most` until
/// `are_enough` accepts the keys. It is also given samples between them, to measure the error.
pub fn refine<K>(
    least: usize,
    most: usize,
    mut path: impl FnMut(f32) -> Result<K>,
    mut are_enough: impl FnMut(&[K], &[(f32, K)]) -> bool,
) -> Result<Vec<K>> {
    let mut segments = least.max(1).next_power_of_two().min(most);
    let mut keys: Vec<K> =
        (0..=segments).map(|key| path(key as f32 / segments as f32)).collect::<Result<_>>()?;
    let mut samples = Vec::new();
    while segments < most {
        let middles = (0..segments).map(|segment| (segment as f32 + 0.5) / segments as f32);
        for moment in samples.is_empty().then_some(PROBE).into_iter().chain(middles) {
            samples.push((moment, path(moment)?));
        }
        if are_enough(&keys, &samples) {
            break;
        }
        let mut middles = samples.drain(1..).map(|(_, middle)| middle);
        keys = keys.into_iter().flat_map(|key| [Some(key), middles.next()]).flatten().collect();
        segments *= 2;
    }
    Ok(keys)
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use glam::Quat;

    use super::*;
    use crate::math::Point;

    fn spin(turns: f32) -> impl Fn(f32) -> Result<Transform> {
        move |moment| Ok(Transform::from_rotation(Quat::from_rotation_z(moment * turns * TAU)))
    }

    #[test]
    fn a_straight_path_needs_two_keys_and_rest_needs_one() {
        let slide = |moment| Ok(Transform::from_translation(Vec3::new(100.0 + moment, 3.0, 0.0)));
        assert_eq!(Motion::following(1, slide).unwrap().keys().len(), 2);
        assert_eq!(Motion::following(4, spin(0.0)).unwrap().keys().len(), 1);
    }

    #[test]
    fn a_moon_of_a_spinning_planet_stays_on_its_epicycle() {
        let arm = Motion::still(Transform::from_translation(Vec3::X));
        for turns in [0.02, 0.5, 1.0, 2.0] {
            let sun = Motion::following(1, spin(turns)).unwrap();
            let planet = sun.carrying(&arm).unwrap();
            let spinning = planet.carrying(&Motion::following(1, spin(0.5)).unwrap()).unwrap();
            let moon = spinning.carrying(&arm).unwrap();
            for moment in (0..=100).map(|step| step as f32 / 100.0) {
                let hand = |turns: f32| Quat::from_rotation_z(moment * turns * TAU) * Vec3::X;
                let expected = Point::from(hand(turns) + hand(turns + 0.5));
                let miss = moon.at(moment).point(Point::ORIGIN).distance(expected);
                assert!(miss < 4e-3, "{miss} at {moment} of {turns} turns");
            }
        }
    }
}
