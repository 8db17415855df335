use std::fmt;

use glam::Vec3;

use super::model::{Lobe, Model};
use crate::layout::Layout;
use crate::math::Color;

/// Why something that was added to [`Lobes`] was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Layout)]
#[repr(u32)]
#[non_exhaustive]
pub enum LobeFault {
    /// There were more than [`Lobes::CAPACITY`] lobes.
    Overflow = 1,
    /// It held a NaN or an infinite number.
    NotFinite = 2,
}

impl fmt::Display for LobeFault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Overflow => write!(out, "gave more than {} lobes at one point", Lobes::CAPACITY),
            Self::NotFinite => out.write_str("gave a value that is NaN or infinite"),
        }
    }
}

/// A lobe in its sink.
#[derive(Clone, Copy, Debug, Layout)]
#[repr(C)]
pub struct Entry {
    /// The lobe, whose weight includes the scales that were in force.
    pub lobe: Lobe,
    /// How many of the entries that follow lie beneath it.
    pub covers: u32,
    /// Its weight without those scales. It is set only if it covers any.
    pub coverage: Color,
}

/// Collects what a surface does at one point. It never allocates.
#[derive(Clone, Debug, Layout)]
#[repr(C)]
pub struct Lobes {
    count: u32,
    fault: u32,
    owner: u64,
    scale: Color,
    emitted: Color,
    shown: Color,
    transparency: Color,
    entries: [Entry; Self::CAPACITY],
}

impl Default for Lobes {
    fn default() -> Self {
        Self::new()
    }
}

impl Lobes {
    /// The most lobes that it holds. One more is a [`LobeFault::Overflow`].
    pub const CAPACITY: usize = 24;

    /// An empty sink. [`Lobes::clear`] is much cheaper, so keep it for the next point.
    pub const fn new() -> Self {
        let lobe = Lobe::diffuse(Vec3::Z, Color::BLACK);
        Self {
            count: 0,
            fault: 0,
            owner: 0,
            scale: Color::WHITE,
            emitted: Color::BLACK,
            shown: Color::BLACK,
            transparency: Color::BLACK,
            entries: [Entry { lobe, covers: 0, coverage: Color::BLACK }; Self::CAPACITY],
        }
    }

    /// Forgets everything.
    #[inline]
    pub fn clear(&mut self) {
        self.count = 0;
        self.fault = 0;
        self.scale = Color::WHITE;
        self.emitted = Color::BLACK;
        self.shown = Color::BLACK;
        self.transparency = Color::BLACK;
    }

    /// Adds a lobe. Negative channels count as zero, and a black lobe takes no room.
    #[inline(always)]
    pub fn add(&mut self, mut lobe: Lobe) {
        if !lobe.is_finite() {
            self.fault = LobeFault::NotFinite as u32;
            return;
        }
        lobe.weight = non_negative(lobe.weight * self.scale);
        if lobe.weight.is_black() {
            return;
        }
        if let Model::Custom(custom) = &mut lobe.model {
            custom.owner = self.owner;
        }
        let Some(entry) = self.entries.get_mut(self.count as usize) else {
            self.fault = LobeFault::Overflow as u32;
            return;
        };
        entry.lobe = lobe;
        entry.covers = 0;
        self.count += 1;
    }

    /// Gives off `radiance` towards the viewer, which the renderer samples as a light.
    #[inline]
    pub fn emit(&mut self, radiance: Color) {
        let radiance = self.admit(radiance);
        self.emitted += radiance;
    }

    /// Shows `color` as it is to every ray that meets the surface. It is not sampled as a light.
    #[inline]
    pub fn show(&mut self, color: Color) {
        let color = self.admit(color);
        self.shown += color;
    }

    /// Lets a share of light straight through, as a hole would. Shadows pass too.
    #[inline]
    pub fn transparent(&mut self, share: Color) {
        let share = self.admit(share);
        self.transparency += share;
    }

    /// Multiplies whatever `inner` adds by `factor`.
    #[inline]
    pub fn scaled<R>(&mut self, factor: impl Into<Color>, inner: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.scale;
        let factor = factor.into();
        self.scale = self.admit(factor);
        let result = inner(self);
        self.scale = outer;
        result
    }

    /// Adds `top` as a layer: the lobes that `beneath` adds get only the light that `top` does not
    /// scatter. Emission and transparency are not dimmed.
    #[inline]
    pub fn layered<R>(&mut self, top: Lobe, beneath: impl FnOnce(&mut Self) -> R) -> R {
        let index = self.count;
        self.add(top);
        let added = self.count > index;
        let result = beneath(self);
        if added && self.count > index {
            let entry = &mut self.entries[index as usize];
            entry.covers = self.count - index - 1;
            entry.coverage = non_negative(top.weight);
        }
        result
    }

    /// How many lobes it holds.
    #[inline]
    pub const fn len(&self) -> usize {
        self.count as usize
    }

    /// Whether it holds no lobes. It may still emit, show a colour or be transparent.
    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The lobes, in the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = &Lobe> {
        self.entries().iter().map(|entry| &entry.lobe)
    }

    /// The sum of what was given to [`Lobes::emit`].
    #[inline]
    pub const fn emitted(&self) -> Color {
        self.emitted
    }

    /// The sum of what was given to [`Lobes::show`].
    #[inline]
    pub const fn shown(&self) -> Color {
        self.shown
    }

    /// The sum of what was given to [`Lobes::transparent`].
    #[inline]
    pub const fn transparency(&self) -> Color {
        self.transparency
    }

    /// Says why something was left out since the last call, if anything was.
    #[inline]
    pub fn take_fault(&mut self) -> Option<LobeFault> {
        match std::mem::take(&mut self.fault) {
            0 => None,
            1 => Some(LobeFault::Overflow),
            _ => Some(LobeFault::NotFinite),
        }
    }

    /// Marks custom lobes from now on with their block's serial, and returns the one before.
    #[doc(hidden)]
    #[inline]
    pub fn set_owner(&mut self, serial: u64) -> u64 {
        std::mem::replace(&mut self.owner, serial)
    }

    #[doc(hidden)]
    #[inline]
    pub fn entries(&self) -> &[Entry] {
        &self.entries[..self.len().min(Self::CAPACITY)]
    }

    #[inline]
    fn admit(&mut self, color: Color) -> Color {
        let scaled = color * self.scale;
        if scaled.is_finite() {
            return non_negative(scaled);
        }
        self.fault = LobeFault::NotFinite as u32;
        Color::BLACK
    }
}

#[inline]
fn non_negative(color: Color) -> Color {
    color.map(|channel| if channel > 0.0 { channel } else { 0.0 })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grey(value: f32) -> Lobe {
        Lobe::diffuse(Vec3::Z, Color::grey(value))
    }

    #[test]
    fn scales_nest_and_end() {
        let mut lobes = Lobes::new();
        lobes.scaled(0.5, |lobes| {
            lobes.scaled(0.5, |lobes| lobes.add(grey(1.0)));
            lobes.emit(Color::WHITE);
        });
        lobes.transparent(Color::WHITE);
        assert_eq!(lobes.entries()[0].lobe.weight, Color::grey(0.25));
        assert_eq!((lobes.emitted(), lobes.transparency()), (Color::grey(0.5), Color::WHITE));
    }

    #[test]
    fn a_layer_covers_only_what_is_added_beneath_it() {
        let mut lobes = Lobes::new();
        lobes.scaled(0.5, |lobes| lobes.layered(grey(0.2), |lobes| lobes.add(grey(1.0))));
        lobes.layered(grey(0.0), |lobes| (0..2).for_each(|_| lobes.add(grey(1.0))));
        let covers: Vec<_> = lobes.entries().iter().map(|entry| entry.covers).collect();
        assert_eq!(covers, [1, 0, 0, 0]);
        assert_eq!(lobes.entries()[0].coverage, Color::grey(0.2));
    }

    #[test]
    fn what_is_left_out_is_reported_once() {
        let mut lobes = Lobes::new();
        lobes.add(Lobe::sheen(Vec3::Z, Color::WHITE, f32::NAN));
        assert_eq!((lobes.len(), lobes.take_fault()), (0, Some(LobeFault::NotFinite)));
        (0..Lobes::CAPACITY).for_each(|_| lobes.add(grey(0.01)));
        assert_eq!(lobes.take_fault(), None);
        lobes.add(grey(0.01));
        assert_eq!(lobes.take_fault(), Some(LobeFault::Overflow));
    }
}
