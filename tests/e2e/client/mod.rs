//! The client crate, on a real browser.

mod busy;
mod files;
mod guards;
mod ids;
mod looking;
mod pages;
mod policy;
mod receipts;
mod recovery;
mod seeing;
mod select;
mod sparing;
mod targets;
mod values;
