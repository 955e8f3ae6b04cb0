//! A bot that builds a tower in a session beside another author, while a replica follows from the changes alone:
//! `cargo run --no-default-features --example bot`.

use std::error::Error;

use blockyard::build::{Block, Build, Objection, Refusal};
use blockyard::catalog::{Colour, KindId};
use blockyard::edit::{Change, Edit};
use blockyard::session::{AuthorId, Command, Replica, Session};
use blockyard::space::Cell;

const STOREYS: i32 = 4;

/// A session, and a replica that could as well be in another process.
struct Site {
    session: Session,
    replica: Replica,
}

impl Site {
    fn ask(&mut self, author: AuthorId, command: impl Into<Command>) -> Result<Change, Refusal> {
        let change = self.session.ask(author, command)?;
        self.replica.apply(&change.to_bytes(self.session.build())).expect("the replica has had every change");
        Ok(change)
    }
}

/// Builds a tower as one undo step, as far west as there is room. A refusal says what is in the way, so the bot
/// tries again just east of that.
fn build_tower(site: &mut Site, bot: AuthorId, cube: KindId) -> Result<Cell, Refusal> {
    let mut x = 0;
    loop {
        let storey = |storey| Edit::Place(Block::new(cube, Cell::new(x, 2 * storey, 0), Colour::hex(0x4f7cb8)));
        match site.ask(bot, Edit::Batch((0..STOREYS).map(storey).collect())) {
            Ok(_) => return Ok(Cell::new(x, 0, 0)),
            Err(Refusal::Block(ref refusal)) if let Objection::Overlaps(other) = &refusal.objection => {
                println!("The bot steps round {other}");
                x = other.block.cells(site.session.build().catalog()).end().x;
            }
            Err(refusal) => return Err(refusal),
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let session = Session::new(Build::default());
    let mut site = Site { replica: Replica::from_snapshot(&session.snapshot())?, session };
    let (player, bot) = (site.session.join("Player"), site.session.join("Bot"));
    let catalog = site.session.build().catalog();
    let (cube, plank) = catalog.find("cube").zip(catalog.find("plank")).ok_or("no such kind")?;

    site.ask(player, Edit::Place(Block::new(plank, Cell::new(0, 0, 0), Colour::WHITE)))?;
    let foot = build_tower(&mut site, bot, cube)?;
    println!("The bot has built a tower at {foot}");

    // The player cracks the tower's lowest cube, so the bot's undo leaves that one alone.
    let lowest = site.session.build().block_at(foot).ok_or("the tower has gone")?;
    site.ask(player, Edit::Strike(lowest))?;
    let undo = site.ask(bot, Command::Undo)?;
    println!("The bot's undo removed {} cubes and left {}", undo.removed().count(), undo.leftovers().len());

    if site.replica.build() != site.session.build() {
        return Err("the replica differs from the session".into());
    }
    println!("The replica has the same {} blocks", site.replica.build().count());
    Ok(())
}
