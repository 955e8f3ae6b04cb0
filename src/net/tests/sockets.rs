//! What only real connections can show. Each test runs in a network namespace that has only loopback.

use std::time::Instant;

use iroh::endpoint::presets::Minimal;
use iroh::endpoint::{Connection, ConnectionError, RecvStream, SendStream};
use iroh::{Endpoint, EndpointAddr, RelayMode};
use tempfile::TempDir;

use super::network::in_a_private_network;
use super::*;
use crate::autosave::Autosaver;
use crate::edit::{Layout, Shape};
use crate::files::Home;
use crate::session::StartedSession;

/// A build that is hosted as the game and `serve` host theirs.
pub(crate) struct Served {
    listener: Listener,
    pub hosting: Hosting,
    _files: (Autosaver, StartedSession, TempDir),
}

impl Served {
    pub(crate) fn with(entries: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (home, path) = (Home::at(folder.path()), folder.path().join("Friend's yard.ron"));
        std::fs::write(&path, format!("(version: 1, parcels: (2, 1, 2), blocks: [{entries}])")).unwrap();
        let (files, session) = Autosaver::start(&home, &mut home.open(&path, &Packs::default()).unwrap());
        let hosting = Hosting::start(&home, &path, files.shared(), "Host").unwrap();
        Self { listener: hosting.listen(Reach::default())().unwrap(), hosting, _files: (files, session, folder) }
    }

    pub(crate) fn invite(&self, role: Role) -> Invite {
        self.hosting.invite(&self.listener, role)
    }

    /// Keeps the session's thread from doing anything until the result is dropped.
    pub(crate) fn hold_up(&self) -> impl Drop + use<> {
        // A reply to a channel with no room waits for its receiver.
        let (reply, unread) = crossbeam_channel::bounded(0);
        self._files.1.thread.reader().read_into(reply);
        unread
    }

    /// Closes the socket, and opens it again once `meanwhile` has returned.
    pub(crate) fn interrupted(self, meanwhile: impl FnOnce()) -> Self {
        drop(self.listener);
        meanwhile();
        Self { listener: self.hosting.listen(Reach::default())().unwrap(), hosting: self.hosting, _files: self._files }
    }
}

/// A connection on which a test sends whatever bytes it likes.
async fn raw_connection(invite: &Invite) -> (Endpoint, Connection, SendStream, RecvStream) {
    let endpoint = Endpoint::builder(Minimal).relay_mode(RelayMode::Disabled).bind().await.unwrap();
    let connection =
        endpoint.connect(EndpointAddr::new(invite.host).with_ip_addr(invite.addresses[0]), b"blockyard").await.unwrap();
    let (outgoing, incoming) = connection.open_bi().await.unwrap();
    (endpoint, connection, outgoing, incoming)
}

fn greeting(token: [u8; 16]) -> Vec<u8> {
    let hello = encode(&Hello {
        release: Release::this(),
        token,
        identity: [7; 32],
        visit: keys::random_number(),
        name: "Raw".to_owned(),
    });
    [&(hello.len() as u32).to_le_bytes()[..], &hello].concat()
}

async fn farewell_on(connection: &Connection) -> Option<Farewell> {
    let ConnectionError::ApplicationClosed(closed) = connection.closed().await else { return None };
    Farewell::from_code(closed.error_code.into_inner() as u32)
}

#[test]
#[ignore = "needs a network namespace"]
fn a_stranger_is_sent_nothing_and_an_overlong_message_is_refused_by_its_length() {
    in_a_private_network(|| {
        let served = Served::with(r#"(kind: "cube", at: (0, 0, 0))"#);
        let invite = served.invite(Role::Build);
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            for (bytes, expected) in [(greeting([0; 16]), Farewell::Withdrawn), (vec![0xff; 4], Farewell::Nonsense)] {
                let (_endpoint, connection, mut outgoing, mut incoming) = raw_connection(&invite).await;
                outgoing.write_all(&bytes).await.unwrap();
                assert!(incoming.read_exact(&mut [0]).await.is_err());
                assert_eq!(farewell_on(&connection).await, Some(expected));
            }
            let (_endpoint, connection, mut outgoing, _incoming) = raw_connection(&invite).await;
            outgoing.write_all(&[greeting(invite.token), vec![0xff; 4]].concat()).await.unwrap();
            assert_eq!(farewell_on(&connection).await, Some(Farewell::Flooded));
        });
    });
}

#[test]
#[ignore = "needs a network namespace"]
fn a_guest_that_stops_reading_is_dropped_while_the_others_go_on() {
    in_a_private_network(|| {
        let (served, runtime) = (Served::with(""), tokio::runtime::Runtime::new().unwrap());
        let invite = served.invite(Role::Build);
        let (_endpoint, connection, mut outgoing, _unread) = runtime.block_on(raw_connection(&invite));
        runtime.block_on(outgoing.write_all(&greeting(invite.token))).unwrap();
        let (mut guest, started) = (Guest::join(&invite, "Ann").unwrap(), Instant::now());
        guest.ask(Edit::Lay(Layout::new(Shape::Box, block("voxel", [0; 3]), Cell::new(47, 0, 47)))).unwrap();
        for command in
            [Command::Undo, Command::Redo].into_iter().cycle().take_while(|_| connection.close_reason().is_none())
        {
            assert_eq!(guest.ask(command).unwrap().ops().len(), 48 * 48);
            assert!(started.elapsed() < Duration::from_secs(120), "it was never dropped");
            std::thread::sleep(Duration::from_millis(30));
        }
        assert_eq!(runtime.block_on(farewell_on(&connection)), Some(Farewell::TooSlow));
    });
}

#[test]
#[ignore = "needs a network namespace"]
fn a_guest_comes_back_by_itself_with_its_history_and_sends_what_it_asked_meanwhile() {
    in_a_private_network(|| {
        let served = Served::with("");
        let mut guest = Guest::join(&served.invite(Role::Build), "Ann").unwrap();
        guest.ask(cube(0)).unwrap();
        let _served = served.interrupted(|| {
            let left = Event::Disconnected(JoinError::Farewell(Farewell::HostLeft));
            assert!(std::iter::from_fn(|| guest.next_event(Duration::from_secs(30))).any(|event| event == left));
            assert_eq!(placed(guest.build()), ["cube 0 0 0"]);
            guest.send(cube(2));
        });
        guest.ask(cube(4)).unwrap();
        assert_eq!([(); 3].map(|()| guest.ask(Command::Undo).map(|_| guest.build().count())), [Ok(2), Ok(1), Ok(0)]);
    });
}
