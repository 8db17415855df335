//! `Lobes`, the fixed-size list that a surface adds its lobes to, like Cycles' closure array.

use std::fmt;

use glam::Vec3;

use super::entry::{Entry, EntryKind};
use super::model::{Lobe, Model};
use super::thinning::thin;
use crate::layout::Layout;
use crate::math::Color;

/// Why something that was added to [`Lobes`] was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Layout)]
#[repr(u32)]
#[non_exhaustive]
pub enum LobeFault {
    /// So many layers lay one beneath another that they filled the sink.
    Overflow = 1,
    /// It held a NaN or an infinite number.
    NotFinite = 2,
}

impl fmt::Display for LobeFault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Overflow => out.write_str("gave too many layers, one beneath another"),
            Self::NotFinite => out.write_str("gave a value that is NaN or infinite"),
        }
    }
}

/// Collects what a surface does at one point. It never allocates.
#[derive(Clone, Debug, Layout)]
#[repr(C)]
pub struct Lobes {
    count: u32,
    fault: u32,
    owner: u64,
    is_met_by_shadows: bool,
    /// Whether the top of a stack is being added.
    is_on_top: bool,
    depth: u32,
    seed: u64,
    scale: Color,
    emitted: Color,
    shown: Color,
    transparency: Color,
    /// Weighted sums of what `interior` was given. Dividing by `interior_weight` gives the means.
    pub(super) absorption: Color,
    pub(super) dispersion: f32,
    pub(super) interior_weight: f32,
    entries: [Entry; Self::CAPACITY],
}

impl Default for Lobes {
    fn default() -> Self {
        Self::new()
    }
}

impl Lobes {
    /// The most lobes that it holds. To make room for more it merges two, or keeps one of two at
    /// random and raises its weight, which is unbiased.
    pub const CAPACITY: usize = 24;

    /// An empty sink. [`Lobes::clear`] is much cheaper, so keep it for the next point.
    pub const fn new() -> Self {
        let lobe = Lobe::diffuse(Vec3::Z, Color::BLACK);
        let unused = Entry {
            lobe,
            depth: 0,
            coverage: Color::BLACK,
            is_met_by_shadows: false,
            kind: EntryKind::Lobe,
        };
        Self {
            count: 0,
            fault: 0,
            owner: 0,
            is_met_by_shadows: false,
            is_on_top: false,
            depth: 0,
            seed: 0,
            scale: Color::WHITE,
            emitted: Color::BLACK,
            shown: Color::BLACK,
            transparency: Color::BLACK,
            absorption: Color::BLACK,
            dispersion: 0.0,
            interior_weight: 0.0,
            entries: [unused; Self::CAPACITY],
        }
    }

    /// Forgets everything.
    #[inline]
    pub fn clear(&mut self) {
        self.count = 0;
        self.fault = 0;
        self.depth = 0;
        self.is_on_top = false;
        self.scale = Color::WHITE;
        self.emitted = Color::BLACK;
        self.shown = Color::BLACK;
        self.transparency = Color::BLACK;
        (self.absorption, self.dispersion, self.interior_weight) = (Color::BLACK, 0.0, 0.0);
    }

    /// Adds a lobe. Negative channels count as zero, and a black lobe takes no room.
    #[inline(always)]
    pub fn add(&mut self, lobe: Lobe) {
        self.push(lobe);
    }

    /// The lobe's entry, unless it is left out.
    #[inline(always)]
    fn push(&mut self, mut lobe: Lobe) -> Option<&mut Entry> {
        if !lobe.is_finite() {
            self.fault = LobeFault::NotFinite as u32;
            return None;
        }
        if self.is_on_top {
            lobe = lobe.without_transmission();
        }
        lobe.weight = non_negative(lobe.weight * self.scale);
        if lobe.weight.is_black() {
            return None;
        }
        if let Model::Custom(custom) = &mut lobe.model {
            custom.owner = self.owner;
        }
        if self.len() >= Self::CAPACITY {
            self.make_room();
        }
        let entry = self.entries.get_mut(self.count as usize)?;
        entry.lobe = lobe;
        entry.depth = self.depth;
        entry.is_met_by_shadows = self.is_met_by_shadows;
        entry.kind = EntryKind::Lobe;
        self.count += 1;
        Some(entry)
    }

    #[cold]
    fn make_room(&mut self) {
        // A step of Steele, Lea and Flood's SplitMix64.
        self.seed = self.seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.seed ^ self.seed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        match thin(&mut self.entries, self.depth, (mixed >> 40) as f32 / (1 << 24) as f32) {
            Some(count) => self.count = count as u32,
            None => self.fault = LobeFault::Overflow as u32,
        }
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

    /// Says what lies behind its `Lobe::glass`: the `absorption` in each metre, and the `dispersion` as
    /// 20 over Abbe's number. A blend of several has their mean.
    #[inline]
    pub fn interior(&mut self, absorption: Color, dispersion: f32) {
        if !(absorption.average() + dispersion).is_finite() {
            self.fault = LobeFault::NotFinite as u32;
        } else if !self.is_on_top {
            let weight = self.scale.average();
            self.absorption += non_negative(absorption) * weight;
            self.dispersion += dispersion.max(0.0) * weight;
            self.interior_weight += weight;
        }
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
        let outer = self.depth;
        if let Some(entry) = self.push(top) {
            entry.coverage = non_negative(top.weight);
            self.depth += 1;
        }
        let result = beneath(self);
        self.depth = outer;
        result
    }

    /// Lays all that `top` adds over all that `base` adds, which gets only the light that the top
    /// does not reflect. So glass on top is a clear coat, and a hole in the top shows the base.
    /// A hole in the base goes through both. Emission is not dimmed.
    pub fn stacked<E>(
        &mut self,
        top: impl FnOnce(&mut Self) -> Result<(), E>,
        base: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        let (depth, was_on_top, transparency) = (self.depth, self.is_on_top, self.transparency);
        self.mark(EntryKind::Stack);
        self.is_on_top = true;
        let result = top(self);
        (self.is_on_top, self.transparency) = (was_on_top, transparency);
        self.mark(EntryKind::Base);
        let result = result.and_then(|()| base(self));
        self.depth = depth;

        // A hole in the base goes through the top too, so dim the top by the same share.
        let hole = (self.transparency - transparency)
            .zip(self.scale, |passed, scale| if scale > 0.0 { passed / scale } else { 0.0 });
        let count = self.len();
        let entries = &mut self.entries[..count];
        if let Some(stack) = entries.iter().rposition(|it| it.depth == depth)
            && entries[stack].kind == EntryKind::Stack
        {
            let solid = (1.0 - hole.max_channel()).max(f32::EPSILON);
            let is_top = |it: &&mut Entry| (it.kind, it.depth) != (EntryKind::Base, depth + 1);
            entries[stack..].iter_mut().take_while(is_top).for_each(|it| it.lobe.weight *= solid);
            if entries[stack..].iter().all(|it| it.kind != EntryKind::Lobe) {
                self.count = stack as u32;
            }
        }
        result
    }

    fn mark(&mut self, kind: EntryKind) {
        if let Some(entry) = self.push(Lobe::diffuse(Vec3::Z, Color::WHITE)) {
            entry.kind = kind;
            self.depth += 1;
        }
    }

    /// How many of its places are taken: one by each lobe, and two by each stack.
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
        self.entries().iter().filter(|it| it.kind == EntryKind::Lobe).map(|it| &it.lobe)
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

    /// Says whether shadow rays run the block that adds lobes from now on, and returns what was
    /// said before.
    #[doc(hidden)]
    #[inline]
    pub fn set_met_by_shadows(&mut self, is_met: bool) -> bool {
        std::mem::replace(&mut self.is_met_by_shadows, is_met)
    }

    /// Decides which lobes a full sink keeps. A renderer gives another number for each point.
    #[inline]
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    #[doc(hidden)]
    #[inline]
    pub fn entries(&self) -> &[Entry] {
        &self.entries[..self.len().min(Self::CAPACITY)]
    }

    #[inline]
    pub(super) fn lobes_mut(&mut self) -> impl Iterator<Item = &mut Lobe> {
        let count = self.len().min(Self::CAPACITY);
        self.entries[..count].iter_mut().map(|entry| &mut entry.lobe)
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
        let depths: Vec<_> = lobes.entries().iter().map(|entry| entry.depth).collect();
        assert_eq!(depths, [0, 1, 0, 0]);
        assert_eq!(lobes.entries()[0].coverage, Color::grey(0.2));
    }

    #[test]
    fn what_is_left_out_is_reported_once() {
        let mut lobes = Lobes::new();
        lobes.add(Lobe::sheen(Vec3::Z, Color::WHITE, f32::NAN));
        assert_eq!((lobes.len(), lobes.take_fault()), (0, Some(LobeFault::NotFinite)));
        fn stack(lobes: &mut Lobes, layers: usize) {
            if layers > 0 {
                lobes.layered(grey(0.01), |lobes| stack(lobes, layers - 1));
            }
        }
        stack(&mut lobes, Lobes::CAPACITY);
        assert_eq!(lobes.take_fault(), None);
        lobes.add(grey(0.01));
        assert_eq!(lobes.take_fault(), Some(LobeFault::Overflow));
    }
}
