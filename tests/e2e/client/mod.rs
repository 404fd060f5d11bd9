//! The client crate, on a real browser.

mod files;
mod pages;
mod policy;
mod receipts;
mod recovery;
mod select;
