//! The rules of the ACE protocol: pure logic on plain data, shared by both hosts.
//!
//! Only [`wire`] is a public interface. The other modules are the contract with this project's
//! two hosts, and change together with them.
//!
//! A panic here would take a tab or the whole browser with it, so nothing recurses on a page's
//! depth, and [`scene::Scene::new`] checks every index and number that a host gives.

pub use ace_wire as wire;

/// A struct of the wire with these fields set. Being non-exhaustive, it has no literal here.
macro_rules! build {
    ($type:ident { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        let mut built = $type::default();
        $(built.$field = build!(@value $field $($value)?);)*
        built
    }};
    (@value $field:ident) => { $field };
    (@value $field:ident $value:expr) => { $value };
}

#[doc(hidden)]
pub mod action;
#[doc(hidden)]
pub mod capture;
#[doc(hidden)]
pub mod effects;
#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod page;
#[doc(hidden)]
pub mod readiness;
#[doc(hidden)]
pub mod scene;
#[doc(hidden)]
pub mod sight;
#[doc(hidden)]
pub mod tree;

mod busy;
mod ffi;
mod semantics;
mod signals;
mod text;
