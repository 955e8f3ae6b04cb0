//! A bot that joins a hosted build, and puts up a tower wherever somebody points:
//! `cargo run --no-default-features --features together --example guest INVITE`.
//!
//! Say "undo" to have it take its last tower down, and "bye" to send it away.

use std::error::Error;
use std::time::Duration;

use blockyard::build::{Block, Refusal};
use blockyard::catalog::Colour;
use blockyard::edit::{Edit, Layout, Shape};
use blockyard::glam::{IVec3, Vec3};
use blockyard::net::{Event, Guest, Invite, Presence};
use blockyard::session::Command;
use blockyard::space::Cell;

const STOREYS: i32 = 4;

fn build_tower(guest: &mut Guest, at: Vec3) -> Result<(), Refusal> {
    let cube = guest.build().catalog().find("cube").ok_or(Refusal::NoSuchKind)?;
    let foot = Block::new(cube, Cell::containing(at + Vec3::Y * 0.1), Colour::hex(0x4f7cb8));
    guest.show(Presence::standing_at(at + Vec3::Z * 2.0, 0.0));
    guest.ask(Edit::Lay(Layout::new(Shape::Box, foot, foot.at + IVec3::Y * 2 * (STOREYS - 1)))).map(drop)
}

fn main() -> Result<(), Box<dyn Error>> {
    let invite: Invite = std::env::args().nth(1).ok_or("give an invite")?.parse()?;
    let mut guest = Guest::join(&invite, "Mason")?;
    guest.show(Presence::standing_at(Vec3::new(2.0, 0.0, 2.0), 0.0));
    guest.say("Point somewhere, and I will build a tower there")?;
    loop {
        let outcome = match guest.next_event(Duration::from_secs(1)) {
            Some(Event::Pointed { at, .. }) => build_tower(&mut guest, at),
            Some(Event::Said { text, .. }) if text == "undo" => guest.ask(Command::Undo).map(drop),
            Some(Event::Said { text, .. }) if text == "bye" => return Ok(()),
            // After any other loss of the connection, the guest comes back by itself.
            Some(Event::Disconnected(cause)) if cause.is_final() => return Err(cause.into()),
            _ => Ok(()),
        };
        if let Err(refusal) = outcome
            && guest.say(&format!("I cannot: {refusal}")).is_err()
        {
            eprintln!("{refusal}");
        }
    }
}
