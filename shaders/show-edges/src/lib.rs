//! A Raymason shader that draws the edges of triangles.
