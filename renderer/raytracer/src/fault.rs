use std::fmt;

use scene_core::{Instance, Result, Warning};

use crate::bytes::{Reader, Writer};

/// A block that reported failure or gave NaN, and so counted as black there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    block: String,
    message: String,
    count: u64,
    pixel: (u32, u32),
}

impl Fault {
    /// The block's label.
    pub fn block(&self) -> &str {
        &self.block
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
        Self::new(fault.details()).with_block(fault.block)
    }
}

/// One fault for each block, in the order of their labels.
#[derive(Default)]
pub(crate) struct Faults(pub Vec<Fault>);

impl Faults {
    pub fn add(&mut self, block: &Instance, message: &str, pixel: (u32, u32)) {
        self.insert(Fault {
            block: block.to_string(),
            message: message.to_owned(),
            count: 1,
            pixel,
        });
    }

    /// Comes to the same whatever the order of the calls.
    pub fn insert(&mut self, mut fault: Fault) {
        match self.0.binary_search_by(|known| known.block.cmp(&fault.block)) {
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

    pub fn write(&self, out: &mut Writer) {
        out.value(self.0.len() as u64);
        for fault in &self.0 {
            out.text(&fault.block);
            out.text(&fault.message);
            out.value(fault.count);
            out.value(<[u32; 2]>::from(fault.pixel));
        }
    }

    pub fn read(input: &mut Reader) -> Result<Self> {
        let mut faults = Self::default();
        for _ in 0..input.value::<u64>()? {
            let (block, message, count) = (input.text()?, input.text()?, input.value()?);
            faults.insert(Fault {
                block,
                message,
                count,
                pixel: input.value::<[u32; 2]>()?.into(),
            });
        }
        Ok(faults)
    }
}
