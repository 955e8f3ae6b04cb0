//! The secrets that outlast a run: those with which a build is hosted, and the player's own. Only their owner may read
//! these files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use data_encoding::HEXLOWER;
use iroh::{PublicKey, SecretKey};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Role;
use super::invite::Token;
use super::player::clean_name;
use crate::files::{Access, FileError, Home, disk, load_small};
use crate::text::{self, Fault};

const VERSION: u32 = 1;

/// Random bytes, which are written as hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Secret(pub [u8; 32]);

impl Secret {
    pub(super) fn random() -> Self {
        Self(SecretKey::generate().to_bytes())
    }

    /// Another secret that follows from this one and a purpose, and does not give this one away.
    fn derived(self, purpose: &[u8]) -> Self {
        Self(blake3::keyed_hash(&self.0, purpose).into())
    }
}

/// A number that is all but certain to differ from every other that this gives, in any process.
pub(super) fn random_number() -> u64 {
    u64::from_le_bytes(*Secret::random().0.first_chunk().expect("a secret has more than eight bytes"))
}

impl TryFrom<String> for Secret {
    type Error = &'static str;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        let bytes = HEXLOWER.decode(digits.as_bytes()).ok().and_then(|bytes| bytes.try_into().ok());
        bytes.map(Self).ok_or("a key must be 64 hexadecimal digits")
    }
}

impl From<Secret> for String {
    fn from(secret: Secret) -> Self {
        HEXLOWER.encode(&secret.0)
    }
}

/// What a host knows a guest by, whatever they call themselves.
pub(super) type Identity = Secret;

fn parse<T: DeserializeOwned>(text: &str, version_of: fn(&T) -> u32) -> Result<T, Fault> {
    text::parse_versioned(text, VERSION, version_of)
}

fn save(path: &Path, value: &impl Serialize) -> Result<(), FileError> {
    let text = text::write(value, 2).map_err(|error| FileError::because(path, error))?;
    disk::write_with_access(path, (text + "\n").as_bytes(), Access::Private)
}

/// What keeps a build's invites, bans and roles good from one run to the next.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct HostKeys {
    version: u32,
    secret: Secret,
    /// The port that the invites name, or 0 if there has been none yet.
    pub port: u16,
    /// How many times the invites have been withdrawn.
    pub withdrawals: u32,
    /// The name that each banned guest had.
    pub banned: BTreeMap<Identity, String>,
    /// The roles that the host has given, which count in place of an invite's.
    pub roles: BTreeMap<Identity, Role>,
    /// Where these are kept. A simulation keeps them nowhere.
    #[serde(skip)]
    path: Option<PathBuf>,
}

impl Default for HostKeys {
    fn default() -> Self {
        let (port, withdrawals, banned, roles, path) = Default::default();
        Self { version: VERSION, secret: Secret::random(), port, withdrawals, banned, roles, path }
    }
}

impl HostKeys {
    /// The keys of the build at `build`, which are new if it has never been hosted. A file that cannot be used is renamed
    /// out of the way, and the error says so.
    pub(super) fn load(home: &Home, build: &Path) -> Result<Self, String> {
        let path = home.keys_of(build);
        let keys = load_small(&path, |text| parse(text, |keys: &Self| keys.version))?;
        Ok(Self { path: Some(path), ..keys })
    }

    pub(super) fn save(&self) -> Result<(), FileError> {
        self.path.iter().try_for_each(|path| save(path, self))
    }

    pub(super) fn secret_key(&self) -> SecretKey {
        SecretKey::from_bytes(&self.secret.derived(b"endpoint").0)
    }

    pub(super) fn token(&self, role: Role) -> Token {
        let purpose = format!("invite {} to {}", self.withdrawals, if role == Role::Build { "build" } else { "look" });
        *self.secret.derived(purpose.as_bytes()).0.first_chunk().expect("a secret is longer than a token")
    }

    /// The role that a token is good for. Hashes are compared, so that the time taken says nothing of the right token.
    pub(super) fn role_for(&self, token: Token) -> Option<Role> {
        [Role::Build, Role::Look].into_iter().find(|&role| blake3::hash(&self.token(role)) == blake3::hash(&token))
    }
}

/// The name under which the player hosts and joins, and the secret from which each host's name for them is made.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Profile {
    version: u32,
    name: String,
    secret: Secret,
}

impl Default for Profile {
    fn default() -> Self {
        Self { version: VERSION, name: clean_name(""), secret: Secret::random() }
    }
}

impl Profile {
    fn path(home: &Home) -> PathBuf {
        home.keys().join("player.ron")
    }

    /// The saved profile, or a new one. A file that cannot be used is renamed out of the way, and the error says so.
    pub(crate) fn load(home: &Home) -> Result<Self, String> {
        load_small(&Self::path(home), |text| parse(text, |profile: &Self| profile.version))
    }

    pub(crate) fn save(&self, home: &Home) -> Result<(), FileError> {
        save(&Self::path(home), self)
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn named(self, name: &str) -> Self {
        Self { name: clean_name(name), ..self }
    }

    /// Each host is shown another identity, so that none can pose as the player to another host.
    pub(super) fn identity_for(&self, host: PublicKey) -> Identity {
        self.secret.derived(host.as_bytes())
    }
}
