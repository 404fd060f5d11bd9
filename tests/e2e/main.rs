//! Every end-to-end test, in one binary so that it links once.

mod client;
mod differential;
mod django;
mod drivers;
mod libraries;
mod protocol;
mod random;
mod tasks;
