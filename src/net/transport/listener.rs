//! A host's end: takes connections, and passes their messages to and from the hub.

use std::net::{Ipv4Addr, SocketAddr};
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use iroh::endpoint::{Connection, Incoming, SendStream};
use iroh::{Endpoint, RelayMode, RelayUrl, SecretKey};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::{Semaphore, oneshot};
use tokio::time::{MissedTickBehavior, sleep, timeout};

use super::{ALPN, Permit, ReadError, Reader, Received, append_message, close, endpoint, runtime};
use crate::files::FileError;
use crate::net::hosting::{Delivery, Inbox};
use crate::net::hub::{Input, Output};
use crate::net::invite::{MAX_ADDRESSES, Token};
use crate::net::limits::{MAX_HELLO, MAX_STALL, MAX_STRANGERS, MAX_TO_HOST, MAX_WAITING_BYTES, TIME_TO_GREET};
use crate::net::{Farewell, Invite, protocol};

/// How often the hub is told that time has passed.
const TICK: Duration = Duration::from_millis(25);
/// After a write, what follows is gathered for this long. A packet's headers are larger than a change of one block.
const GATHERING: Duration = Duration::from_millis(12);
/// How many of one guest's messages may be waiting for the hub. Others then never queue behind more than these.
const MAX_QUEUED_MESSAGES: usize = 16;
/// What a build that has yet to be sent counts as, among the bytes that are waiting for a guest.
const BYTES_OF_A_BUILD: usize = MAX_WAITING_BYTES / 8;
/// How long a relay is given to answer.
const TIME_TO_REACH_A_RELAY: Duration = Duration::from_secs(10);

/// A server that passes messages between computers that cannot reach each other. It cannot read them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Relay {
    /// The nearest of those that iroh's makers run for everybody.
    Public,
    Own(RelayUrl),
}

impl FromStr for Relay {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_a_server = |url: &RelayUrl| matches!(url.scheme(), "http" | "https") && url.has_host();
        match text.trim() {
            "public" => Ok(Self::Public),
            url => url
                .parse()
                .ok()
                .filter(is_a_server)
                .map(Self::Own)
                .ok_or("write a URL such as https://relay.example.org, or public"),
        }
    }
}

impl Relay {
    fn mode(&self) -> RelayMode {
        match self {
            Self::Public => RelayMode::Default,
            Self::Own(url) => RelayMode::custom([url.clone()]),
        }
    }

    /// The names of all the servers that using it contacts.
    pub(crate) fn servers(&self) -> Vec<String> {
        let urls: Vec<RelayUrl> = self.mode().relay_map().urls();
        urls.iter().filter_map(|url| Some(url.host_str()?.trim_end_matches('.').to_owned())).collect()
    }
}

/// How guests can reach a host.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reach {
    /// The one address to listen on, in place of all that the computer has. Port 0 stands for the build's usual port.
    pub bind: Option<SocketAddr>,
    pub relay: Option<Relay>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ListenError {
    #[error("cannot listen on {0}: {1}")]
    Socket(SocketAddr, String),
    #[error("the relay at {0} does not answer")]
    Relay(String),
    #[error("the invite's key cannot be kept. {0}")]
    Keys(#[from] FileError),
}

/// An open socket that guests can connect to. Dropping it closes all their connections.
pub(crate) struct Listener {
    /// An invite that lacks only its token.
    invite: Invite,
    port: u16,
    wanted: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Listener {
    /// `usual_port` is tried first unless `reach` names another, so that earlier invites stay good.
    pub(in crate::net) fn start(
        key: SecretKey,
        reach: Reach,
        usual_port: u16,
        inbox: Inbox,
    ) -> Result<Self, ListenError> {
        let ((report, outcome), (wanted, unwanted)) = (crossbeam_channel::bounded(1), oneshot::channel());
        let address = reach.bind.unwrap_or((Ipv4Addr::UNSPECIFIED, 0).into());
        let runtime = runtime().map_err(|error| ListenError::Socket(address, error.to_string()))?;
        let thread = std::thread::spawn(move || {
            runtime.block_on(async {
                let opened = open(key, &reach, address, usual_port).await;
                let endpoint = opened.as_ref().ok().map(|(endpoint, _)| endpoint.clone());
                report
                    .send(opened.map(|(endpoint, invite)| (invite, port_of(&endpoint, address))))
                    .expect("the caller is waiting");
                if let Some(endpoint) = endpoint {
                    tokio::select! {
                        () = accept(&endpoint, &inbox) => {}
                        () = keep_time(&inbox) => {}
                        _ = unwanted => {}
                    }
                    // Closing the endpoint closes each connection with the code 0, which is `Farewell::HostLeft`.
                    close(&endpoint).await;
                }
            });
            // A build that is being packed for a guest is of no use any more.
            runtime.shutdown_background();
        });
        let (invite, port) = outcome.recv().map_err(|error| ListenError::Socket(address, error.to_string()))??;
        Ok(Self { invite, port, wanted: Some(wanted), thread: Some(thread) })
    }

    pub(in crate::net) fn port(&self) -> u16 {
        self.port
    }

    pub(crate) fn addresses(&self) -> &[SocketAddr] {
        &self.invite.addresses
    }

    pub(in crate::net) fn invite_with(&self, token: Token) -> Invite {
        Invite { token, ..self.invite.clone() }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.wanted = None;
        // Waiting frees the port, and lets the guests hear even if the program is ending. A panic has reported itself.
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn port_of(endpoint: &Endpoint, asked_for: SocketAddr) -> u16 {
    endpoint.bound_sockets().iter().find(|own| own.is_ipv4() == asked_for.is_ipv4()).map_or(0, SocketAddr::port)
}

async fn bind(key: &SecretKey, reach: &Reach, address: SocketAddr) -> Result<Endpoint, ListenError> {
    let failure = |error: &dyn std::error::Error| {
        let cause = std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error);
        ListenError::Socket(address, cause.to_string())
    };
    let builder = endpoint(reach.relay.as_ref().map_or(RelayMode::Disabled, Relay::mode), 1);
    let builder = builder.secret_key(key.clone()).alpns(vec![ALPN.to_vec()]);
    // Without an address of the host's own choosing, iroh's socket for IPv6 stays beside this one.
    let builder = if reach.bind.is_some() { builder.clear_ip_transports() } else { builder };
    builder.bind_addr(address).map_err(|error| failure(&error))?.bind().await.map_err(|error| failure(&error))
}

async fn open(
    key: SecretKey,
    reach: &Reach,
    address: SocketAddr,
    usual_port: u16,
) -> Result<(Endpoint, Invite), ListenError> {
    let usual = SocketAddr::new(address.ip(), if address.port() == 0 { usual_port } else { address.port() });
    let endpoint = match bind(&key, reach, usual).await {
        Err(_) if usual != address => bind(&key, reach, address).await?,
        bound => bound?,
    };
    if let Some(relay) = &reach.relay
        && timeout(TIME_TO_REACH_A_RELAY, endpoint.online()).await.is_err()
    {
        close(&endpoint).await;
        return Err(ListenError::Relay(relay.servers().join(", ")));
    }
    let (found, port) = (endpoint.addr(), port_of(&endpoint, address));
    let mut addresses: Vec<_> = match address.ip() {
        // The socket for IPv6 has another port each time, which would change the invite. Connected guests learn of it.
        any if any.is_unspecified() => found.ip_addrs().copied().filter(|own| own.is_ipv4() == any.is_ipv4()).collect(),
        only => vec![SocketAddr::new(only, port)],
    };
    addresses.truncate(MAX_ADDRESSES);
    if addresses.is_empty() {
        addresses.push((Ipv4Addr::LOCALHOST, port).into());
    }
    let invite =
        Invite { host: key.public(), token: Token::default(), addresses, relay: found.relay_urls().next().cloned() };
    Ok((endpoint, invite))
}

async fn keep_time(inbox: &Inbox) {
    let (mut interval, turn) = (tokio::time::interval(TICK), Arc::new(Semaphore::new(1)));
    interval.set_missed_tick_behavior(MissedTickBehavior::Skip);
    loop {
        interval.tick().await;
        // Ticks do not pile up while the session is busy.
        inbox.deliver(Delivery { input: Input::Tick, line: None, permit: turn.clone().acquire_owned().await.ok() });
    }
}

async fn accept(endpoint: &Endpoint, inbox: &Inbox) {
    let (strangers, packing) = (Arc::new(Semaphore::new(MAX_STRANGERS)), Arc::new(Semaphore::new(1)));
    while let Some(incoming) = endpoint.accept().await {
        match strangers.clone().try_acquire_owned() {
            Ok(permit) => drop(tokio::spawn(serve(incoming, permit, inbox.clone(), packing.clone()))),
            // An honest guest sends its first packet again, and finds room then.
            Err(_) => incoming.ignore(),
        }
    }
}

/// The hub's way to one guest. Sending never waits.
pub(in crate::net) struct Line {
    connection: Connection,
    queue: UnboundedSender<Output>,
    waiting_bytes: Arc<AtomicUsize>,
}

fn say_farewell(connection: &Connection, farewell: Farewell) {
    connection.close(farewell.code().into(), b"");
}

fn bytes_of(output: &Output) -> usize {
    if let Output::Message(bytes) = output { bytes.len() } else { BYTES_OF_A_BUILD }
}

impl Line {
    pub(in crate::net) fn send(&self, output: Output) {
        match output {
            Output::Close(farewell) => say_farewell(&self.connection, farewell),
            _ if self.waiting_bytes.fetch_add(bytes_of(&output), Ordering::Relaxed) > MAX_WAITING_BYTES => {
                say_farewell(&self.connection, Farewell::TooSlow);
            }
            // Sending fails only if the connection has ended, of which the hub is told.
            _ => _ = self.queue.send(output),
        }
    }
}

/// Tells the hub that a connection has ended, however its task ends.
struct Ending {
    id: u64,
    inbox: Inbox,
    farewell: Option<Farewell>,
}

impl Drop for Ending {
    fn drop(&mut self) {
        self.inbox.send(Input::Closed(self.id, self.farewell));
    }
}

/// Looks after one connection from its handshake to its end. `stranger` is held until the hub has heard the greeting.
async fn serve(incoming: Incoming, stranger: Permit, inbox: Inbox, packing: Arc<Semaphore>) {
    static CONNECTIONS: AtomicU64 = AtomicU64::new(0);
    let greeting = async {
        let connection = incoming.await.ok()?;
        let (stream, incoming) = connection.accept_bi().await.ok()?;
        let mut reader = Reader::new(incoming, 2 * MAX_TO_HOST, MAX_QUEUED_MESSAGES);
        let hello = reader.next(MAX_HELLO).await.inspect_err(|_| say_farewell(&connection, Farewell::Nonsense)).ok()?;
        Some((connection, stream, reader, hello.bytes))
    };
    let Ok(Some((connection, stream, mut reader, hello))) = timeout(TIME_TO_GREET, greeting).await else { return };

    let (id, (queue, mut outputs), waiting_bytes) =
        (CONNECTIONS.fetch_add(1, Ordering::Relaxed), unbounded_channel(), Arc::<AtomicUsize>::default());
    let line = Line { connection: connection.clone(), queue, waiting_bytes: Arc::clone(&waiting_bytes) };
    inbox.deliver(Delivery { input: Input::Greeted(id, hello), line: Some((id, line)), permit: Some(stranger) });
    let mut ending = Ending { id, inbox: inbox.clone(), farewell: None };
    // Nothing more is read from a stranger until the hub has let them in.
    let first = tokio::select! {
        Some(first) = outputs.recv() => first,
        _ = connection.closed() => return,
    };
    let read = async {
        loop {
            match reader.next(MAX_TO_HOST).await {
                Ok(Received { bytes, permit }) => {
                    inbox.deliver(Delivery { input: Input::Received(id, bytes), line: None, permit: Some(permit) })
                }
                Err(ReadError::Closed) => return None,
                Err(ReadError::TooLong) => return Some(Farewell::Flooded),
            }
        }
    };
    let writer = Writer { stream, waiting_bytes: Arc::clone(&waiting_bytes), packing };
    let farewell = tokio::select! {
        farewell = read => farewell,
        farewell = writer.run(first, outputs) => farewell,
    };
    ending.farewell =
        farewell.or((waiting_bytes.load(Ordering::Relaxed) > MAX_WAITING_BYTES).then_some(Farewell::TooSlow));
    say_farewell(&connection, ending.farewell.unwrap_or(Farewell::HostLeft));
}

struct Writer {
    stream: SendStream,
    waiting_bytes: Arc<AtomicUsize>,
    /// One build is packed at a time, however many guests join at once.
    packing: Arc<Semaphore>,
}

impl Writer {
    /// Writes until the connection ends, and gives a farewell if the guest is to blame for that.
    async fn run(mut self, first: Output, mut outputs: UnboundedReceiver<Output>) -> Option<Farewell> {
        let mut next = Some(first);
        loop {
            let mut bytes = Vec::new();
            while let Some(output) = next {
                self.waiting_bytes.fetch_sub(bytes_of(&output), Ordering::Relaxed);
                match output {
                    Output::Message(message) => append_message(&mut bytes, &message),
                    Output::Build { build, near } => {
                        // The welcome goes ahead, so that the guest knows that it has been let in.
                        if let Err(farewell) = self.write(&std::mem::take(&mut bytes)).await {
                            return farewell;
                        }
                        let _turn = self.packing.acquire().await.ok()?;
                        let parts = tokio::task::spawn_blocking(move || protocol::parts(&build, near)).await.ok()?;
                        parts.iter().for_each(|part| append_message(&mut bytes, part));
                    }
                    Output::Close(farewell) => return Some(farewell),
                }
                next = (bytes.len() < MAX_TO_HOST).then(|| outputs.try_recv().ok()).flatten();
            }
            if let Err(farewell) = self.write(&bytes).await {
                return farewell;
            }
            sleep(GATHERING).await;
            next = Some(outputs.recv().await?);
        }
    }

    async fn write(&mut self, bytes: &[u8]) -> Result<(), Option<Farewell>> {
        for chunk in bytes.chunks(64 << 10) {
            timeout(MAX_STALL, self.stream.write_all(chunk))
                .await
                .map_err(|_| Some(Farewell::TooSlow))?
                .map_err(|_| None)?;
        }
        Ok(())
    }
}
