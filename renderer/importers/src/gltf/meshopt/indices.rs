//! Indices, as triangles that reuse recent edges and vertices, or as plain differences.

use super::unzigzag;

/// The last sixteen things that were pushed.
#[derive(Default)]
struct Fifo<T> {
    slots: [T; 16],
    pushed: usize,
}

impl<T: Copy> Fifo<T> {
    fn push(&mut self, value: T) {
        self.slots[self.pushed % 16] = value;
        self.pushed += 1;
    }

    fn get(&self, age: u8) -> T {
        self.slots[self.pushed.wrapping_sub(1 + usize::from(age)) % 16]
    }
}

#[derive(Default)]
struct Corners<'a> {
    data: &'a [u8],
    /// The first vertex that has not been used.
    next: u32,
    /// The last index that was coded as a difference.
    last: u32,
}

impl Corners<'_> {
    fn next_unused(&mut self) -> u32 {
        self.next = self.next.wrapping_add(1);
        self.next.wrapping_sub(1)
    }

    fn add_delta(&mut self, difference: u32) -> u32 {
        self.last = self.last.wrapping_add(difference);
        self.last
    }

    fn read_explicit(&mut self) -> Option<u32> {
        varint(&mut self.data).map(|code| self.add_delta(unzigzag(code)))
    }
}

pub(super) fn triangles(packed: &[u8], count: usize) -> Option<Vec<u32>> {
    let (codes, rest) = packed.strip_prefix(&[0xe1])?.split_at_checked(count / 3)?;
    let (data, table) = rest.split_last_chunk::<16>()?;
    let mut corners = Corners { data, ..Corners::default() };
    let (mut edges, mut vertices) = (Fifo::<[u32; 2]>::default(), Fifo::<u32>::default());
    let mut indices = Vec::with_capacity(count);
    for &code in codes {
        let (high, low) = (code >> 4, code & 15);
        let [a, b, c] = if high < 15 {
            let c = match low {
                0 => corners.next_unused(),
                1..=12 => vertices.get(low),
                13 => corners.add_delta(u32::MAX),
                14 => corners.add_delta(1),
                _ => corners.read_explicit()?,
            };
            if !(1..=12).contains(&low) {
                vertices.push(c);
            }
            let [a, b] = edges.get(high);
            [a, b, c]
        } else {
            let pair =
                if low < 14 { table[usize::from(low)] } else { *corners.data.split_off_first()? };
            if low >= 14 && pair == 0 {
                corners.next = 0;
            }
            let kinds = [if low == 15 { 15 } else { 0 }, pair >> 4, pair & 15];
            let [a, b, c] = kinds.map(|kind| match kind {
                0 => Some(corners.next_unused()),
                15 => corners.read_explicit(),
                age => Some(vertices.get(age - 1)),
            });
            let triangle = [a?, b?, c?];
            let new = triangle.iter().zip(kinds).filter(|(_, kind)| matches!(kind, 0 | 15));
            new.for_each(|(&vertex, _)| vertices.push(vertex));
            edges.push([triangle[1], triangle[0]]);
            triangle
        };
        edges.push([c, b]);
        edges.push([a, c]);
        indices.extend([a, b, c]);
    }
    corners.data.is_empty().then_some(indices)
}

pub(super) fn sequence(packed: &[u8], count: usize) -> Option<Vec<u32>> {
    let (mut data, _padding) = packed.strip_prefix(&[0xd1])?.split_last_chunk::<4>()?;
    let mut baselines = [0u32; 2];
    let indices = (0..count).map(|_| {
        let code = varint(&mut data)?;
        let baseline = &mut baselines[code as usize & 1];
        *baseline = baseline.wrapping_add(unzigzag(code >> 1));
        Some(*baseline)
    });
    indices.collect::<Option<_>>().filter(|_| data.is_empty())
}

fn varint(data: &mut &[u8]) -> Option<u32> {
    let mut number = 0;
    for shift in (0..32).step_by(7) {
        let byte = *data.split_off_first()?;
        number |= u32::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}
