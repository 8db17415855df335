//! Which of the grids in a file is asked for.

/// Which grid of a file.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Wanted {
    /// It must be there.
    Named(String),
    Density,
    Temperature,
}
