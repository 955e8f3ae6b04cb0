//! Many guests on one `blockyard serve`: `cargo bench --no-default-features --features together --bench together`.
//!
//! The server and the bots share the machine's cores. `BLOCKYARD_BENCH_BOTS` lists other numbers of bots to try.

#[path = "../tests/support/network.rs"]
mod network;
mod scenes;

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Barrier;
use std::time::{Duration, Instant};

use blockyard::build::{Block, Build};
use blockyard::catalog::{Catalog, Colour};
use blockyard::edit::Edit;
use blockyard::files::Document;
use blockyard::glam::{IVec3, Vec3};
use blockyard::net::{Event, Guest, Invite, Presence};
use blockyard::space::Cell;

const EDITS: u32 = 100;
const INTERVAL: Duration = Duration::from_millis(100);

struct Server(Child, Invite);

impl Server {
    fn start(home: &Path, file: &Path) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_blockyard"));
        command.arg("serve").arg(file).args(["--bind", "127.0.0.1:0"]).env("BLOCKYARD_HOME", home);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let invite = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self(child, invite.parse().unwrap())
    }

    /// The processor time that it has used, which Linux counts in hundredths of a second.
    fn processor_time(&self) -> Duration {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.0.id())).unwrap();
        Duration::from_millis(
            10 * stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum::<u64>(),
        )
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        writeln!(self.0.stdin.take().unwrap(), "quit").unwrap();
        assert!(self.0.wait().unwrap().success());
    }
}

/// All the bytes that have crossed the loopback device, in both directions and with every packet's headers.
fn bytes_on_the_wire() -> u64 {
    let devices = std::fs::read_to_string("/proc/self/net/dev").unwrap();
    devices.split_once("lo:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
}

type Times = Vec<(Cell, Instant)>;

/// Puts down a row of cubes on time, and gives when it sent each and when it saw everybody's.
fn build_a_row(guest: &mut Guest, bot: u32, bots: u32, start: Instant, walks: bool) -> (Times, Times) {
    let (cube, mut sent, mut seen) = (guest.build().catalog().find("cube").unwrap(), Times::new(), Times::new());
    while seen.len() < (bots * EDITS) as usize {
        let due = start + INTERVAL * sent.len() as u32 + INTERVAL * bot / bots;
        let has_more = sent.len() < EDITS as usize;
        if has_more && Instant::now() >= due {
            let at = Cell::new(2 * sent.len() as i32, 0, 2 * bot as i32);
            // The time counts from when the edit was due, so that a bot that is running late does not hide it.
            sent.push((at, due));
            guest.send(Edit::Place(Block::new(cube, at, Colour::hex(0xc8553d))));
            if walks {
                guest.show(Presence::standing_at(at.centre() + Vec3::Y, 0.0));
            }
            continue;
        }
        match guest.next_event(if has_more {
            due.saturating_duration_since(Instant::now())
        } else {
            Duration::from_secs(60)
        }) {
            Some(Event::Changed { change, .. } | Event::Answered { outcome: Ok(change), .. }) => {
                seen.extend(change.added().map(|block| (block.at, Instant::now())));
            }
            Some(Event::PlayersChanged) => {}
            None if has_more => {}
            other => panic!("bot {bot} of {bots}: {other:?}"),
        }
    }
    (sent, seen)
}

fn building(bots: u32, walk: bool) {
    let home = tempfile::tempdir().unwrap();
    let file = home.path().join("yard.ron");
    Document::new(Build::new(IVec3::new(8, 1, 8), Catalog::built_in()).unwrap()).save(&file).unwrap();
    let server = Server::start(home.path(), &file);
    let mut guests: Vec<_> = (0..bots).map(|_| Guest::join(&server.1, "Bot").unwrap()).collect();
    std::thread::sleep(Duration::from_secs(1));
    let (start, bytes_before, time_before) = (Instant::now() + INTERVAL, bytes_on_the_wire(), server.processor_time());
    let ready = &Barrier::new(bots as usize);
    let times: Vec<_> = std::thread::scope(|scope| {
        let spawn = |(bot, guest)| {
            scope.spawn(move || {
                ready.wait();
                build_a_row(guest, bot, bots, start, walk)
            })
        };
        Vec::from_iter((0..).zip(&mut guests).map(spawn)).into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    let (bytes, load) =
        (bytes_on_the_wire() - bytes_before, (server.processor_time() - time_before).div_duration_f64(start.elapsed()));

    let mut seen_by_all = HashMap::new();
    for &(at, time) in times.iter().flat_map(|(_, seen)| seen) {
        seen_by_all.entry(at).and_modify(|last: &mut Instant| *last = time.max(*last)).or_insert(time);
    }
    let mut delays: Vec<_> =
        times.iter().flat_map(|(sent, _)| sent).map(|(at, sent)| seen_by_all[at] - *sent).collect();
    delays.sort();
    println!(
        "{bots} bots{}: seen by all in {:.1?} at the median, {:.1?} at the 99th percentile; {} bytes a cube and guest; the server uses {:.0}% of a core",
        if walk { " that also walk" } else { "" },
        delays[delays.len() / 2],
        delays[delays.len() * 99 / 100],
        bytes / u64::from(bots * bots * EDITS),
        100.0 * load,
    );
}

fn joining(name: &str, file: &Path, home: &Path) {
    let (server, bytes_before) = (Server::start(home, file), bytes_on_the_wire());
    let join = |_| {
        let start = Instant::now();
        let guest = Guest::join(&server.1, "Bot").unwrap();
        (start.elapsed(), guest.build().count())
    };
    let mut times: Vec<_> = (0..5).map(join).collect();
    times.sort();
    let ((time, blocks), bytes) = (times[2], (bytes_on_the_wire() - bytes_before) / 5);
    println!("joining {name}, of {blocks} blocks: {time:.2?} at the median, and {} kB", bytes / 1000);
}

fn main() {
    if !std::env::args().any(|argument| argument == "--bench") || !network::enter_a_private_network(&["--bench"]) {
        return;
    }
    let home = tempfile::tempdir().unwrap();
    let town = home.path().join("town.ron");
    Document::new(scenes::town()).save(&town).unwrap();
    joining("a town", &town, home.path());
    if let Some(model) = std::env::var_os("BLOCKYARD_BENCH_VOX") {
        joining("the model", model.as_ref(), home.path());
    }
    for bots in std::env::var("BLOCKYARD_BENCH_BOTS").unwrap_or("32".to_owned()).split([',', ' ']) {
        [false, true].into_iter().for_each(|walk| building(bots.parse().unwrap(), walk));
    }
}
