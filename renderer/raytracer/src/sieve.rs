//! A list that takes an item or leaves it without a branch, for choices that are made by chance.

use std::ops::{Deref, DerefMut};

/// Enough that a sieve seldom grows a second time.
const LEAST_ROOM: usize = 512;

#[derive(Default)]
pub(crate) struct Sieve<T> {
    slots: Vec<T>,
    len: usize,
}

impl<T: Clone + Default> Sieve<T> {
    /// Empties it, and lets it be offered so many items.
    #[inline]
    pub fn restart(&mut self, offers: usize) {
        self.len = 0;
        self.expect(offers);
    }

    /// Lets it be offered so many more items.
    #[inline]
    pub fn expect(&mut self, offers: usize) {
        if self.slots.len() < self.len + offers {
            self.slots
                .resize((self.len + offers).next_power_of_two().max(LEAST_ROOM), T::default());
        }
    }

    #[inline(always)]
    pub fn offer(&mut self, item: T, is_kept: bool) {
        self.slots[self.len] = item;
        self.len += usize::from(is_kept);
    }
}

impl<T: Copy> Sieve<T> {
    #[inline(always)]
    pub fn retain(&mut self, mut keeps: impl FnMut(T) -> bool) {
        let (slots, mut kept) = (&mut self.slots[..self.len], 0);
        for index in 0..slots.len() {
            let item = slots[index];
            slots[kept] = item;
            kept += usize::from(keeps(item));
        }
        self.len = kept;
    }
}

impl<T> Deref for Sieve<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.slots[..self.len]
    }
}

impl<T> DerefMut for Sieve<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.slots[..self.len]
    }
}
