//! The files that a tool call would touch, worked out without running it.

mod model;
mod wire;

pub use model::{Access, Kind, Projection, Target, Trait};
