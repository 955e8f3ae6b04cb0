//! An invite: one line of text that says where a host is, who it is, and that its bearer may come in.

use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;

use data_encoding::BASE32_NOPAD;
use iroh::{PublicKey, RelayUrl};
use serde::{Deserialize, Serialize};

const PREFIX: &str = "blockyard:";
const VERSION: u8 = 1;
/// An invite lists at most this many of the host's addresses, and no more are tried.
pub(super) const MAX_ADDRESSES: usize = 6;

/// The secret that an invite's bearer shows to the host.
pub(super) type Token = [u8; 16];

/// All that is needed to join a host. It prints and parses as one line that begins with `blockyard:`.
///
/// Whoever has the line can come in, so treat it as a password.
#[derive(Clone, PartialEq, Eq)]
pub struct Invite {
    /// Only the holder of this key's secret half can answer, whatever the addresses lead to.
    pub(super) host: PublicKey,
    pub(super) token: Token,
    pub(super) addresses: Vec<SocketAddr>,
    pub(super) relay: Option<RelayUrl>,
}

/// The text is [`VERSION`], this record and the CRC-32 of both, in base 32. That has only letters and digits, so a double
/// click selects it all, and no chat program takes any of it for formatting.
#[derive(Serialize, Deserialize)]
struct InviteRecord {
    host: [u8; 32],
    token: Token,
    addresses: Vec<SocketAddr>,
    relay: Option<String>,
}

/// Why a text is no invite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InviteError {
    /// The text does not have `blockyard:` in it.
    #[error("that is not an invite, which begins with \"{PREFIX}\"")]
    NotAnInvite,
    /// A letter is wrong, or some are missing.
    #[error("that invite is mistyped or cut short, so copy the whole of it again")]
    Mistyped,
    /// A later release made the invite.
    #[error("that invite is from a newer version of Blockyard than yours")]
    Newer,
}

impl Invite {
    /// The relay that is contacted if the host cannot be reached directly.
    pub fn relay(&self) -> Option<&str> {
        self.relay.as_ref().map(|url| url.as_str())
    }

    /// Whether a text was meant as an invite, and not as a file's name.
    pub(crate) fn is_meant_by(text: &str) -> bool {
        let is_a_path = text.contains(['/', '\\'])
            || text.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
        text.to_lowercase().contains(PREFIX) && !is_a_path
    }

    fn from_letters(letters: &str) -> Result<Self, InviteError> {
        let bytes = BASE32_NOPAD.decode(letters.as_bytes()).map_err(|_| InviteError::Mistyped)?;
        let checked = bytes.split_last_chunk().filter(|(rest, sum)| crc32fast::hash(rest).to_le_bytes() == **sum);
        let InviteRecord { host, token, mut addresses, relay } = match checked {
            Some(([VERSION, record @ ..], _)) => postcard::from_bytes(record).map_err(|_| InviteError::Mistyped)?,
            Some(_) => return Err(InviteError::Newer),
            None => return Err(InviteError::Mistyped),
        };
        addresses.truncate(MAX_ADDRESSES);
        let relay = relay.map(|url| url.parse()).transpose().map_err(|_| InviteError::Mistyped)?;
        Ok(Self { host: PublicKey::from_bytes(&host).map_err(|_| InviteError::Mistyped)?, token, addresses, relay })
    }
}

/// Finds the invite in a text as it was pasted. Spaces, quotes and words may be around it, and line breaks within it.
impl FromStr for Invite {
    type Err = InviteError;

    fn from_str(text: &str) -> Result<Self, InviteError> {
        let text = text.to_ascii_uppercase();
        let (_, rest) = text.rsplit_once(&PREFIX.to_ascii_uppercase()).ok_or(InviteError::NotAnInvite)?;
        let (mut letters, mut outcome) = (String::new(), Err(InviteError::Mistyped));
        // The checksum tells at which break the invite ends.
        for run in rest.split(|c: char| !c.is_ascii_alphanumeric()).filter(|run| !run.is_empty()).take(64) {
            letters.push_str(run);
            outcome = Self::from_letters(&letters);
            if outcome != Err(InviteError::Mistyped) {
                break;
            }
        }
        outcome
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (host, relay) = (*self.host.as_bytes(), self.relay().map(str::to_owned));
        let record = InviteRecord { host, token: self.token, addresses: self.addresses.clone(), relay };
        let mut bytes = postcard::to_extend(&record, vec![VERSION]).expect("a record is plain data");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        write!(f, "{PREFIX}{}", BASE32_NOPAD.encode(&bytes).to_ascii_lowercase())
    }
}

/// This leaves the token out, so that it does not end up in a log.
impl fmt::Debug for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Invite").field("addresses", &self.addresses).field("relay", &self.relay).finish_non_exhaustive()
    }
}
