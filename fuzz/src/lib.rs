//! What the fuzz targets share.

pub mod projection;
mod tiny_disk;

pub use tiny_disk::TinyDisk;
