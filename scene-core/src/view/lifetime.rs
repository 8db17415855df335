//! When an object exists within the shutter.

use std::ops::Range;

use crate::roles::Shutter;

const SLICES: u32 = u32::BITS;

/// The moments of the shutter at which an object is there.
///
/// Its start and end are exact. Gaps between them are kept to the nearest 1/32 of the shutter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lifetime {
    start: f32,
    end: f32,
    /// One bit for each slice of the shutter.
    gaps: u32,
}

impl Lifetime {
    pub(super) const WHOLE: Self = Self { start: 0.0, end: 1.0, gaps: 0 };
    pub(super) const NEVER: Self = Self { start: 1.0, end: 0.0, gaps: 0 };

    /// The moment at which the object appears, or 0.
    #[inline]
    pub fn start(&self) -> f32 {
        self.start
    }

    /// The moment at which the object goes for good, or 1.
    #[inline]
    pub fn end(&self) -> f32 {
        self.end
    }

    /// Whether the object is there all the while.
    #[inline]
    pub fn is_whole(&self) -> bool {
        *self == Self::WHOLE
    }

    /// Whether the object is there at `moment`.
    #[inline]
    pub fn contains(&self, moment: f32) -> bool {
        let moment = moment.min(1f32.next_down());
        let slice = (moment * SLICES as f32) as u32;
        self.start <= moment && moment < self.end && self.gaps >> slice & 1 == 0
    }

    pub(super) fn is_never(&self) -> bool {
        self.start >= self.end
    }

    pub(super) fn intersect(self, other: Self) -> Self {
        let (start, end) = (self.start.max(other.start), self.end.min(other.end));
        Self { start, end, gaps: self.gaps | other.gaps }
    }

    pub(super) fn constant(is_there: bool) -> Self {
        if is_there { Self::WHOLE } else { Self::NEVER }
    }

    pub(super) fn between(seconds: &Range<f64>, shutter: Shutter) -> Self {
        if shutter.is_instant() {
            return Self::constant(seconds.contains(&shutter.open()));
        }
        let [start, end] = [seconds.start, seconds.end].map(|time| shutter.moment_at(time));
        Self { start, end, gaps: 0 }
    }

    /// Finds when `is_there` holds, by a look at each slice and then bisection.
    pub(super) fn search(mut is_there: impl FnMut(f32) -> bool) -> Self {
        let middle = |slice: u32| (slice as f32 + 0.5) / SLICES as f32;
        let there =
            (0..SLICES).fold(0, |bits, slice| bits | u32::from(is_there(middle(slice))) << slice);
        let (first, last) =
            (there.trailing_zeros(), (SLICES - 1).wrapping_sub(there.leading_zeros()));
        // Test just inside the ends. Animation keys often fall exactly on them, and a change there
        // takes up none of the exposure.
        let (opening, closing) = (1e-4, 1.0 - 1e-4);
        let (at_opening, at_closing) = (is_there(opening), is_there(closing));
        let mut edge = |mut inside: f32, mut outside: f32| {
            for _ in 0..16 {
                let between = 0.5 * (inside + outside);
                *if is_there(between) { &mut inside } else { &mut outside } = between;
            }
            0.5 * (inside + outside)
        };
        if there == 0 {
            return match (at_opening, at_closing) {
                (true, _) => Self { end: edge(opening, middle(0)), ..Self::WHOLE },
                (_, true) => Self { start: edge(closing, middle(SLICES - 1)), ..Self::WHOLE },
                _ => Self::NEVER,
            };
        }
        let start = match first {
            0 if at_opening => 0.0,
            0 => edge(middle(0), opening),
            _ => edge(middle(first), middle(first - 1)),
        };
        let end = match last + 1 {
            SLICES if at_closing => 1.0,
            SLICES => edge(middle(last), closing),
            next => edge(middle(last), middle(next)),
        };
        let within = (u32::MAX << first) & (u32::MAX >> (SLICES - 1 - last));
        Self { start, end, gaps: within & !there }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_finds_edges_and_gaps() {
        let found = Lifetime::search(|at| (0.1..0.25).contains(&at) || (0.5..0.83).contains(&at));
        assert!((found.start() - 0.1).abs() < 1e-5 && (found.end() - 0.83).abs() < 1e-5);
        let there = [0.05, 0.11, 0.24, 0.26, 0.49, 0.51, 0.9].map(|at| found.contains(at));
        assert_eq!(there, [false, true, true, false, false, true, false]);
        assert!((Lifetime::search(|at| at > 0.995).start() - 0.995).abs() < 1e-5);
        assert!(Lifetime::search(|at| at < 1.0).is_whole());
        assert!(Lifetime::search(|at| at >= 1.0).is_never());
        assert!(Lifetime::WHOLE.contains(0.0) && Lifetime::WHOLE.contains(1.0));
    }
}
