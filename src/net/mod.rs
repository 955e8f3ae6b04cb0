//! A session over the network. A host's session decides everything, and its guests receive the changes.
//!
//! A program joins with an [`Invite`], as a player does. `examples/guest.rs` is a whole bot.
//!
//! ```no_run
//! use blockyard::build::Block;
//! use blockyard::catalog::Colour;
//! use blockyard::edit::Edit;
//! use blockyard::net::{Guest, Invite};
//! use blockyard::space::Cell;
//!
//! let invite: Invite = std::env::args().nth(1).ok_or("give an invite")?.parse()?;
//! let mut guest = Guest::join(&invite, "Bot")?;
//! let cube = guest.build().catalog().find("cube").ok_or("no such kind")?;
//! guest.ask(Edit::Place(Block::new(cube, Cell::new(4, 0, 4), Colour::WHITE)))?;
//! guest.say("I have put down a cube")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! What each side does with a message is decided by code that has no sockets and no clock of its own, so that tests can
//! run it in a simulation: the `hub` for a host, and the `follower` for a guest. `transport` carries their messages.
//!
//! ```text
//! Hosting → transport::Listener ⇄ QUIC ⇄ transport::Dialer ← Guest ← Visit
//!    ↓                                                         ↓
//!   Hub, on the session's thread                            Follower, with a replica
//! ```

mod error;
mod event;
mod follower;
mod guest;
mod hosting;
mod hub;
mod invite;
mod keys;
mod limits;
mod party;
mod player;
mod protocol;
#[cfg(test)]
pub(crate) mod tests;
mod transport;
mod visit;

pub use error::{Farewell, JoinError};
pub use event::Event;
pub use guest::Guest;
pub(crate) use hosting::Hosting;
pub(crate) use hub::HostCommand;
pub use invite::{Invite, InviteError};
pub(crate) use keys::Profile;
pub(crate) use limits::{MAX_CHAT, MAX_NAME, MAX_SHOWN_BLOCKS};
pub(crate) use party::{News, Party, Talk};
pub use player::{Player, PlayerId, Presence, Role};
pub(crate) use transport::{ListenError, Listener, Reach, Relay};
pub(crate) use visit::{Arrival, Visit, VisitStatus};
