use scene_core::prelude::*;

use crate::limit::check_primitives;
use crate::random::Random;

use crate::surface::Sampler;

/// Hair or grass that grows from a surface, and stays rooted while that deforms.
///
/// A strand has the texture coordinates of its root. The attribute `along` runs from 0 there to 1
/// at the tip, and `strand` is a random number from 0 to 1 for each.
#[derive(Configurable)]
#[block(name = "hair", version = 1, role = Geometry)]
struct Hair {
    /// The skin, which is not itself shown.
    surface: Ref<dyn Geometry>,
    /// How many strands there are.
    #[param(default = 10_000)]
    count: u32,
    /// The length of a strand.
    #[param(default = 0.2, min = 0.0, unit = "m")]
    length: Input<f32>,
    /// Half the thickness at the root.
    #[param(default = 0.002, min = 0.0, unit = "m")]
    radius: f32,
    /// Half the thickness at the tip.
    #[param(default = 0.0005, min = 0.0, unit = "m")]
    tip_radius: f32,
    /// How many straight pieces make a strand.
    #[param(default = 4, min = 1, max = 256)]
    segments: u32,
    /// Which way strands bend. At length 1 it turns a tip by about 45 degrees.
    gravity: Vec3,
    /// How far strands stray at random.
    #[param(default = 0.2, min = 0.0)]
    frizz: f32,
    /// Chooses other strands.
    seed: u32,
}

impl Geometry for Hair {
    fn shape(&self) -> Result<Shape> {
        let per_strand = self.segments + 1;
        check_primitives(u64::from(self.count) * u64::from(per_strand), "points", "count")?;
        let sampler = Sampler::new(&self.surface, "surface")?;
        let step = 1.0 / self.segments as f32;
        let (mut points, mut uvs, mut along, mut strands) = (vec![], vec![], vec![], vec![]);
        for strand in 0..self.count {
            let mut random = Random::for_item(self.seed, strand.into());
            let anchor = sampler.choose(&mut random);
            let length = anchor.rest.shade(&self.length, "length")?.max(0.0);
            let (mut point, mut heading, tint) =
                (anchor.now.point, anchor.now.normal, random.unit());
            for index in 0..per_strand {
                points.push(point);
                uvs.push(anchor.now.uv);
                along.push(index as f32 * step);
                strands.push(tint);
                // A random walk strays by the root of its steps, so the look does not depend on `segments`.
                let stray = anchor.turn * random.direction() * (self.frizz * step.sqrt());
                heading = (heading + stray + self.gravity * step).normalize_or(heading);
                point += heading * (length * step);
            }
        }
        let taper = |along: &f32| (self.radius + (self.tip_radius - self.radius) * along).max(0.0);
        let radii: Array<f32> = along.iter().map(taper).collect();
        let curves = Curves::new(points, radii, vec![per_strand; self.count as usize])?;
        let curves = curves.with_uvs(uvs)?.with_attribute("along", Array::from(along))?;
        Ok(curves.with_attribute("strand", Array::from(strands))?.into())
    }
}
