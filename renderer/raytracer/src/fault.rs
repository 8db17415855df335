//! Blocks that failed during a render: counting, ordering and saving their faults.

use std::fmt;

use scene_core::{Instance, Place, Result, Snapshot, Warning};

use crate::bytes::{Reader, Writer};

/// A block that reported failure or gave NaN, and so counted as black there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    block: String,
    /// The byte at which the block was written, which tells unnamed ones apart.
    offset: Option<usize>,
    place: Option<Place>,
    message: String,
    count: u64,
    pixel: (u32, u32),
}

impl Fault {
    /// The block's label.
    pub fn block(&self) -> &str {
        &self.block
    }

    /// Where the block was written.
    pub fn place(&self) -> Option<&Place> {
        self.place.as_ref()
    }

    /// What went wrong at the first pixel.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// How often the block failed.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The column and row of the first pixel, in reading order, at which it failed.
    pub fn pixel(&self) -> (u32, u32) {
        self.pixel
    }

    fn details(&self) -> String {
        let Self { message, count, pixel: (x, y), .. } = self;
        format!(
            "{message} ({count} time{}, first at pixel {x},{y})",
            if *count == 1 { "" } else { "s" }
        )
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.block, self.details())
    }
}

impl From<Fault> for Warning {
    fn from(fault: Fault) -> Self {
        Self::new(fault.details()).with_block(fault.block).with_place(fault.place)
    }
}

/// Stands between a label and its offset in a checkpoint.
const OFFSET_MARK: char = '\0';

fn offset_of(block: &Instance) -> Option<usize> {
    block.place().map(|place| place.bytes().start)
}

/// One fault for each block, in the order of their labels and places.
#[derive(Default)]
pub(crate) struct Faults(pub Vec<Fault>);

impl Faults {
    pub fn add(&mut self, block: &Instance, message: &str, pixel: (u32, u32)) {
        self.insert(Fault {
            block: block.to_string(),
            offset: offset_of(block),
            place: block.place().cloned(),
            message: message.to_owned(),
            count: 1,
            pixel,
        });
    }

    /// Comes to the same whatever the order of the calls.
    pub fn insert(&mut self, mut fault: Fault) {
        match self.0.binary_search_by(|known| {
            (&known.block, known.offset).cmp(&(&fault.block, fault.offset))
        }) {
            Ok(index) => {
                let known = &mut self.0[index];
                known.count = known.count.saturating_add(fault.count);
                if (fault.pixel.1, fault.pixel.0, &fault.message)
                    < (known.pixel.1, known.pixel.0, &known.message)
                {
                    fault.count = known.count;
                    *known = fault;
                }
            }
            Err(index) => self.0.insert(index, fault),
        }
    }

    /// Each fault. One that was read from a checkpoint gets its place again.
    pub fn placed_in(&self, snapshot: &Snapshot) -> Vec<Fault> {
        let placed = |fault: &Fault| {
            let is_it =
                |it: &&Instance| offset_of(it) == fault.offset && it.to_string() == fault.block;
            let found = || snapshot.blocks().find(is_it)?.place().cloned();
            Fault {
                place: fault.place.clone().or_else(|| fault.offset.and_then(|_| found())),
                ..fault.clone()
            }
        };
        self.0.iter().map(placed).collect()
    }

    pub fn write(&self, out: &mut Writer) {
        out.value(self.0.len() as u64);
        for fault in &self.0 {
            let offset = fault.offset.map(|offset| format!("{OFFSET_MARK}{offset}"));
            out.text(&(fault.block.clone() + &offset.unwrap_or_default()));
            out.text(&fault.message);
            out.value(fault.count);
            out.value(<[u32; 2]>::from(fault.pixel));
        }
    }

    pub fn read(input: &mut Reader) -> Result<Self> {
        let mut faults = Self::default();
        for _ in 0..input.value::<u64>()? {
            let (block, message, count) = (input.text()?, input.text()?, input.value()?);
            let (block, offset) = block.split_once(OFFSET_MARK).unwrap_or((&block, ""));
            faults.insert(Fault {
                block: block.to_owned(),
                offset: offset.parse().ok(),
                place: None,
                message,
                count,
                pixel: input.value::<[u32; 2]>()?.into(),
            });
        }
        Ok(faults)
    }
}
