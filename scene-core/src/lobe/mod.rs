//! What a surface does to light: weighted lobes of plain data.
