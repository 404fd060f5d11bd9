//! The client crate, on a real browser.

mod busy;
mod files;
mod guards;
mod ids;
mod logins;
mod looking;
mod pages;
mod policy;
mod receipts;
mod recovery;
mod seeing;
mod select;
mod settings;
mod sparing;
mod targets;
mod traces;
mod values;
mod watching;
