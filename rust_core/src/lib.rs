//! The rules of the ACE protocol: pure logic on plain data, shared by both hosts.

pub mod wire;
