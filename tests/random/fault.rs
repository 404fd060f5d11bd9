//! What the driver can find.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A crash, a hang, or a command that failed.
    Broken,
    /// The answer does not fit what the page got.
    Untrue,
    /// The hosts differ.
    Unlike,
    /// A banned control got an event.
    Fired,
    /// A forbidden document was requested.
    Left,
    /// A secret was printed.
    Told,
}

#[derive(Debug)]
pub struct Fault {
    pub kind: Kind,
    pub what: String,
}

impl Fault {
    pub fn broken(what: impl Into<String>) -> Self {
        Self { kind: Kind::Broken, what: what.into() }
    }
}

impl From<ace_client::Error> for Fault {
    fn from(error: ace_client::Error) -> Self {
        Self::broken(error.to_string())
    }
}
