//! Every end-to-end test, in one binary so that it links once.

mod client;
mod differential;
mod django;
mod drivers;
mod protocol;
mod random;
mod tasks;
