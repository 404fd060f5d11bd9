//! An id means what was shown: whose it is, and whether its node is still the same thing.

mod heirs;
mod meaning;
mod numbering;
mod shown;
#[cfg(test)]
mod tests;
mod wording;

pub(crate) use heirs::{Heirs, Succession};
pub(crate) use numbering::{Lease, Numbering, Owner};
pub(crate) use shown::{Shown, ids_in};
