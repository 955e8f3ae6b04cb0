//! Why a guest did not get in, or is no longer there.

use std::fmt;

use super::protocol::VERSION;

/// Why a host has closed a guest's connection. It prints as a reason that the guest can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Farewell {
    /// The host has stopped hosting, and may start again.
    HostLeft,
    /// The invite was this host's, and is good no longer.
    Withdrawn,
    /// The host has sent this guest away. A good invite lets them in again.
    Removed,
    /// The host does not let this guest in with any invite.
    Banned,
    /// The host has as many guests as it takes, or too many have joined in the last minute.
    Full,
    /// The guest did not take in what the host sent quickly enough.
    TooSlow,
    /// The guest sent more than the limits allow.
    Flooded,
    /// The guest sent something that is no message.
    Nonsense,
    /// The host has another release of Blockyard, which speaks this version of the protocol.
    OtherVersion(u32),
}

impl Farewell {
    /// These go by their index as the code with which a connection is closed. A new one must go at the end.
    const NUMBERED: [Self; 8] = [
        Self::HostLeft,
        Self::Withdrawn,
        Self::Removed,
        Self::Banned,
        Self::Full,
        Self::TooSlow,
        Self::Flooded,
        Self::Nonsense,
    ];
    /// A code from this one on stands for a version of the protocol. Every version must keep to that.
    const VERSIONS: u32 = 1000;

    pub(super) fn code(self) -> u32 {
        match self {
            Self::OtherVersion(version) => Self::VERSIONS + version,
            _ => Self::NUMBERED.iter().position(|&own| own == self).expect("the list has all the others") as u32,
        }
    }

    pub(super) fn from_code(code: u32) -> Option<Self> {
        code.checked_sub(Self::VERSIONS).map(Self::OtherVersion).or(Self::NUMBERED.get(code as usize).copied())
    }

    /// Whether coming back by itself would be of no use to the guest, or against the host's wish.
    pub(super) fn is_final(self) -> bool {
        !matches!(self, Self::HostLeft | Self::Full | Self::TooSlow)
    }
}

impl fmt::Display for Farewell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::HostLeft => "the host has stopped hosting",
            Self::Withdrawn => "that invite has been withdrawn, so ask for a new one",
            Self::Removed => "the host has removed you",
            Self::Banned => "the host has banned you",
            Self::Full => "the host has no room for another guest at the moment",
            Self::TooSlow => "your connection could not keep up with the host",
            Self::Flooded => "the host has dropped you for sending too much",
            Self::Nonsense => "the host has dropped you for a message that it could not read",
            Self::OtherVersion(version) if version > VERSION => "the host has a newer version of Blockyard than yours",
            Self::OtherVersion(version) if version < VERSION => "the host has an older version of Blockyard than yours",
            Self::OtherVersion(_) => "the host has another version of Blockyard than yours",
        })
    }
}

/// Why a guest has no connection to its host.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum JoinError {
    /// Nothing answered at the invite's addresses.
    #[error("the host cannot be reached. It may not be hosting now, or be on another network and need a relay")]
    Unreachable,
    /// The host had answered, and has stopped doing so.
    #[error("the connection to the host was lost")]
    Lost,
    /// The host closed the connection, and said why.
    #[error("{0}")]
    Farewell(Farewell),
    /// What the host sent is damaged, or breaks a limit.
    #[error("the host sent something that cannot be used: {0}")]
    Damaged(String),
    /// This computer would not let the program use the network.
    #[error("the network cannot be used: {0}")]
    NoNetwork(String),
}

impl JoinError {
    /// Whether a guest gives up after this. Otherwise one that has been in keeps trying to come back.
    pub fn is_final(&self) -> bool {
        match self {
            Self::Unreachable | Self::Lost | Self::NoNetwork(_) => false,
            Self::Farewell(farewell) => farewell.is_final(),
            Self::Damaged(_) => true,
        }
    }

    pub(super) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(crate::text::printable(&cause.to_string(), 300))
    }
}
