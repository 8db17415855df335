mod bump;
mod displacement;
mod normal_map;
mod tangent;
