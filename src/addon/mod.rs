//! The N-API boundary. It converts, and decides nothing.
//!
//! Every export has `catch_unwind`: without it a panic aborts the host.

pub mod argument;
pub mod binding;
pub mod projection;

use napi_derive::napi;

/// The version of the binary, which must equal the package's.
#[napi(catch_unwind)]
pub fn version() -> &'static str {
    env!("CARGO_PKG_VERSION")
}
