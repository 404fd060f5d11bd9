//! Read and operate web pages through the ACE protocol.
//!
//! A [`Browser`] is a connection to a host: a patched Chromium, or the bridge before a stock one.
//! A [`Page`] gives a model an outline to read, and a [`Receipt`] for each thing that it does.
//!
//! ```
//! use ace_client::{Browser, Options, Postcondition, Read, Step};
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let host = ace_bridge::Host::launch(&Default::default()).await?;
//! let browser = Browser::connect(host.endpoint(), Options::default()).await?;
//! let mut page = browser.open("data:text/html,<label>City <input></label>").await?;
//! assert!(page.read(&Read::default()).await?.to_string().contains(r#"textbox "City"]"#));
//!
//! let receipt = page.act(Step::input("City", "Oslo")).await?;
//! assert_eq!(receipt.last().postcondition, Postcondition::Verified);
//! println!("{receipt}");
//! # host.close().await;
//! # Ok(()) }
//! ```
//!
//! Below that, a [`cdp::Session`] sends the three commands with the types of [`wire`], and any
//! other CDP command as JSON. Every call has a deadline.

mod act;
mod address;
mod browser;
pub mod cdp;
mod context;
mod downloads;
mod ids;
mod inspect;
mod logins;
mod marks;
mod page;
mod policy;
#[cfg(test)]
mod samples;
mod secrets;
mod settings;
mod text;
mod trace;
mod tree;
mod uploads;
mod view;

pub use ace_cdp::{Error, Result, launch};
pub use ace_wire as wire;
pub use act::{Delivery, Postcondition, Receipt, Step, StepResult, Target, Verb};
pub use browser::{Browser, Options, PageInfo};
pub use logins::Logins;
pub use page::{Page, Watch};
pub use policy::Policy;
pub use secrets::NamedSecrets;
pub use settings::Settings;
pub use text::{decode, printable, without_values};
pub use trace::trace_page;
pub use view::{Change, Field, Find, Line, Read, View};
