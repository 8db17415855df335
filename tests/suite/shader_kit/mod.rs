//! Every block type against `verify`, types from outside crates in renders, and the pages about them.

mod boundaries;
mod catches;
mod outside;
mod pages;
mod reference;
mod verified;
