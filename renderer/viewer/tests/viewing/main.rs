//! The viewer as its page uses it: over HTTP, with scene files in a folder of their own.

use {importers as _, media as _, objects as _, show_edges as _, standard as _};

mod adding;
mod blocks;
mod cameras;
mod desk;
mod editing;
mod faults;
mod flags;
mod following;
mod guards;
mod http;
mod keeping;
mod parts;
mod picture;
mod random_edits;
mod reloading;
mod saving;
mod transforms;
mod wires;
