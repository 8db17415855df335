//! The phase functions of eight vertices. [`crate::media::Phase`] has the same for one.

use std::f32::consts::FRAC_1_PI;

use super::vertex_queue::{VertexColumns, vertex_flag};
use super::wave::{Wave, has};
use crate::media::PhaseTable;
use crate::sampling::around_each;
use crate::simd::*;

pub(super) struct Phases<'q, S: Simd> {
    /// The vertices that lie in media.
    pub lanes: Mask<S>,
    anisotropy: Float<S>,
    tables: [Option<&'q PhaseTable>; LANES],
    is_tabulated: Mask<S>,
}

impl<'q, S: Simd> Phases<'q, S> {
    /// `None` if none of the vertices at `places`, which have these `flags`, lies in a medium.
    #[inline(always)]
    pub fn gather(
        wave: &Wave<'q, '_>,
        columns: &VertexColumns,
        places: &Indices,
        flags: Uint<S>,
    ) -> Option<Self> {
        let (lanes, is_tabulated) =
            (has(flags, vertex_flag::MEDIUM), has(flags, vertex_flag::TABULATED_PHASE));
        if !lanes.any_true() {
            return None;
        }
        let mut tables = [None; LANES];
        for lane in lanes_of(is_tabulated) {
            let body = wave.context.material(columns.bsdf[places.at(lane)]).body;
            tables[lane] = body.and_then(|it| {
                wave.context.setup.contents.media.interior(it.material)?.phase.as_ref()
            });
        }
        Some(Self {
            lanes,
            anisotropy: columns.anisotropy.gather(flags.simd, places),
            tables,
            is_tabulated,
        })
    }

    #[inline(always)]
    pub fn eval(&self, cosine: Float<S>) -> Float<S> {
        let g = self.anisotropy;
        let squared = (1.0 - g) * (1.0 - g) + 2.0 * g * (1.0 - cosine);
        let mut values = 0.25 * FRAC_1_PI * (1.0 - g * g) / (squared * squared.sqrt());
        for lane in lanes_of(self.is_tabulated) {
            values[lane] = self.tables[lane].map_or(0.0, |table| table.eval(cosine[lane]));
        }
        values
    }

    #[inline(always)]
    pub fn sample(&self, forward: Vector<S>, [x, y]: [Float<S>; 2]) -> Vector<S> {
        let g = self.anisotropy;
        let ratio = (1.0 - g) / (1.0 + g - 2.0 * g * x);
        let mut drop = 2.0 * x * (1.0 + g - g * x) * ratio * ratio;
        for lane in lanes_of(self.is_tabulated) {
            drop[lane] = self.tables[lane].map_or(0.0, |table| 1.0 - table.sample(x[lane]));
        }
        around_each(forward, drop.max(0.0).min(2.0), y).normalize()
    }
}
