//! The texture nodes, and the noises and hashes that they are made of.

mod atmosphere;
mod brick;
mod cells;
mod checker;
mod gabor;
mod gradient;
mod hash;
mod images;
mod magic;
mod noise;
mod octaves;
mod perlin;
mod sky;
mod sockets;
mod voronoi;
mod wave;
mod white_noise;
