//! Every end-to-end test, in one binary so that it links once.

mod client;
mod django;
mod tasks;
