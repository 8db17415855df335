//! Round linear curves, for hair and wires.

use glam::{Vec2, Vec3};

use super::attributes::{Attributes, per_vertex};
use crate::array::{AnyArray, Array};
use crate::error::{Error, Result};
use crate::math::{Bounds, Point};

/// Hair or wires: chains of straight segments, with a radius at each point.
///
/// A segment is the volume that a ball sweeps from one point to the next, so joints are round.
#[derive(Clone, Debug, PartialEq)]
pub struct Curves {
    points: Array<Point>,
    radii: Array<f32>,
    counts: Array<u32>,
    uvs: Option<Array<Vec2>>,
    attributes: Attributes,
}

impl Curves {
    /// Curves that take the next of `counts` points each, which is at least two.
    pub fn new(
        points: impl Into<Array<Point>>,
        radii: impl Into<Array<f32>>,
        counts: impl Into<Array<u32>>,
    ) -> Result<Self> {
        let (points, counts) = (points.into(), counts.into());
        let total = points.len();
        let refuse = |param, message: String| Err(Error::invalid(message).with_param(param));
        if let Some(curve) = counts.iter().position(|&count| count < 2) {
            return refuse("counts", format!("curve {curve} has fewer than 2 points"));
        }
        let needed: u64 = counts.iter().copied().map(u64::from).sum();
        if needed != total as u64 {
            return refuse("counts", format!("the curves take {needed} points, not {total}"));
        }
        let radii = per_vertex("radii", radii, total)?;
        if let Some(point) = radii.iter().position(|&radius| radius < 0.0) {
            return refuse("radii", format!("the radius at point {point} is negative"));
        }
        let points = per_vertex("points", points, total)?;
        Ok(Self { points, radii, counts, uvs: None, attributes: Attributes::default() })
    }

    /// Gives each point texture coordinates.
    pub fn with_uvs(mut self, uvs: impl Into<Array<Vec2>>) -> Result<Self> {
        self.uvs = Some(per_vertex("uvs", uvs, self.points.len())?);
        Ok(self)
    }

    /// Gives each point a named value.
    pub fn with_attribute(mut self, name: &str, values: impl Into<AnyArray>) -> Result<Self> {
        self.attributes.insert(name, values.into(), self.points.len())?;
        Ok(self)
    }

    /// The points of all curves, one curve after another.
    #[inline]
    pub fn points(&self) -> &Array<Point> {
        &self.points
    }

    /// The radius at each point.
    #[inline]
    pub fn radii(&self) -> &Array<f32> {
        &self.radii
    }

    /// How many points each curve has.
    pub fn counts(&self) -> &Array<u32> {
        &self.counts
    }

    /// The first point of each segment. The segment ends at the point after it.
    pub fn segments(&self) -> impl Iterator<Item = u32> {
        let curves = self.counts.iter().scan(0, |next, &count| {
            *next += count;
            Some(*next - count..*next - 1)
        });
        curves.flatten()
    }

    /// The texture coordinates of each point.
    #[inline]
    pub fn uvs(&self) -> Option<&Array<Vec2>> {
        self.uvs.as_ref()
    }

    /// The attribute of this name.
    pub fn attribute(&self, name: &str) -> Option<&AnyArray> {
        self.attributes.get(name)
    }

    /// Each attribute with its name.
    pub fn attributes(&self) -> impl ExactSizeIterator<Item = (&str, &AnyArray)> {
        self.attributes.iter()
    }

    /// The smallest box that holds the curves with their thickness.
    pub fn bounds(&self) -> Bounds {
        let balls = self.points.iter().zip(self.radii.iter().copied().map(Vec3::splat));
        Bounds::around(balls.flat_map(|(&center, reach)| [center - reach, center + reach]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_segment_joins_two_curves() {
        let curves = |counts| Curves::new(vec![Point::ORIGIN; 5], vec![0.1; 5], counts);
        assert_eq!(Vec::from_iter(curves(vec![3, 2]).unwrap().segments()), [0, 1, 3]);
        assert!(curves(vec![4, 1]).unwrap_err().message().contains("curve 1"));
        assert!(curves(vec![4, 2]).unwrap_err().message().contains("6 points, not 5"));
    }
}
