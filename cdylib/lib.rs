//! The addon's shared library. It is a crate apart because Cargo skips link-time optimisation for a library that is
//! also an `rlib`, as the core must be for its fuzzers.

extern crate invoke_scope;
