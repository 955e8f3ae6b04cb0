//! A guest's end: connects to the host, and connects again for as long as it is wanted.

use std::net::SocketAddr;
use std::thread::JoinHandle;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};
use iroh::endpoint::{Connection, ConnectionError, VarInt};
use iroh::{Endpoint, EndpointAddr, RelayMode, TransportAddr};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use super::{ALPN, ReadError, Reader, Received, append_message, close, endpoint, runtime};
use crate::net::limits::MAX_TO_GUEST;
use crate::net::{Farewell, Invite, JoinError};

/// How long the host's own addresses are tried, and then its relay.
const TIME_TO_CONNECT: Duration = Duration::from_secs(4);
const TIME_THROUGH_A_RELAY: Duration = Duration::from_secs(15);
/// The pauses before trying again grow from the first of these to the second.
const PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(4)];

pub(in crate::net) enum Signal {
    /// The greeting has been sent on a new connection, and this takes the messages that follow it.
    Connected(UnboundedSender<Vec<u8>>),
    Received(Received),
    /// The connection has ended, or an attempt to make one has failed.
    Closed(JoinError),
}

/// Dropping this closes the connection.
pub(in crate::net) struct Dialer {
    pub signals: Receiver<Signal>,
    /// The connection that the signals have last told of. A message for an earlier one must never go out on a later one.
    pub line: Option<UnboundedSender<Vec<u8>>>,
    wanted: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Dialer {
    pub(in crate::net) fn start(invite: Invite, hello: Vec<u8>) -> Self {
        let ((sender, signals), (wanted, unwanted)) = (crossbeam_channel::unbounded(), oneshot::channel());
        let thread = std::thread::spawn(move || {
            let mut caller = Caller { invite, hello, signals: sender, endpoint: None, is_hanging_up: unwanted };
            match runtime() {
                Ok(runtime) => runtime.block_on(caller.run()),
                Err(error) => caller.signal(Signal::Closed(JoinError::NoNetwork(error.to_string()))),
            }
        });
        Self { signals, line: None, wanted: Some(wanted), thread: Some(thread) }
    }

    pub(in crate::net) fn send(&self, message: Vec<u8>) {
        // Sending fails if the connection has ended, of which a signal tells.
        _ = self.line.as_ref().map(|line| line.send(message));
    }

    /// Ends the connection once what has been sent has gone out, and makes no other.
    pub(in crate::net) fn hang_up(&mut self) {
        (self.line, self.wanted) = (None, None);
    }
}

impl Drop for Dialer {
    fn drop(&mut self) {
        self.hang_up();
        // Waiting lets the host hear of the leaving even if the program is ending. A panic has reported itself.
        _ = self.thread.take().map(JoinHandle::join);
    }
}

/// What the dialer's thread owns.
struct Caller {
    invite: Invite,
    hello: Vec<u8>,
    signals: Sender<Signal>,
    endpoint: Option<Endpoint>,
    is_hanging_up: oneshot::Receiver<()>,
}

impl Caller {
    fn signal(&self, signal: Signal) {
        // Sending fails only once the dialer has been dropped.
        _ = self.signals.send(signal);
    }

    async fn run(&mut self) {
        let mut pause = PAUSES[0];
        loop {
            let connected = tokio::select! {
                connected = connect(&self.invite, &mut self.endpoint) => connected,
                _ = &mut self.is_hanging_up => break,
            };
            let ending = match connected {
                Ok(connection) => self.converse(&connection).await,
                Err(cause) => Some(cause),
            };
            let Some(cause) = ending else { break };
            pause = if cause == JoinError::Lost { PAUSES[0] } else { (2 * pause).min(PAUSES[1]) };
            self.signal(Signal::Closed(cause.clone()));
            tokio::select! {
                () = sleep(pause), if !cause.is_final() => {}
                _ = &mut self.is_hanging_up => break,
            }
        }
        if let Some(endpoint) = &self.endpoint {
            close(endpoint).await;
        }
    }

    /// Passes messages both ways until the connection ends, and says why it has unless the guest has hung up.
    async fn converse(&mut self, connection: &Connection) -> Option<JoinError> {
        let (mut stream, incoming) = tokio::select! {
            opened = connection.open_bi() => match opened {
                Ok(streams) => streams,
                Err(_) => return Some(why_closed(connection)),
            },
            _ = &mut self.is_hanging_up => return None,
        };
        let (line, mut outgoing) = unbounded_channel();
        line.send(self.hello.clone()).expect("the receiver is here");
        self.signal(Signal::Connected(line));
        let signals = self.signals.clone();
        let read = async {
            let mut reader = Reader::new(incoming, 2 * MAX_TO_GUEST, 1 << 16);
            loop {
                match reader.next(MAX_TO_GUEST).await {
                    // Sending fails only once the dialer has been dropped.
                    Ok(message) => _ = signals.send(Signal::Received(message)),
                    Err(ReadError::Closed) => return why_closed(connection),
                    Err(ReadError::TooLong) => return JoinError::damaged("a message is too long"),
                }
            }
        };
        let write = async {
            while let Some(message) = outgoing.recv().await {
                let mut bytes = Vec::new();
                append_message(&mut bytes, &message);
                stream.write_all(&bytes).await.ok()?;
            }
            stream.finish().ok()?;
            // The host closes the connection once it has read to the end.
            Some(connection.closed().await)
        };
        // A failure to write ends the reading too, which says why.
        let (mut write, mut has_written) = (std::pin::pin!(write), false);
        let mut read = std::pin::pin!(read);
        let ending = loop {
            tokio::select! {
                cause = &mut read => break Some(cause),
                _ = &mut write, if !has_written => has_written = true,
                _ = &mut self.is_hanging_up => break None,
            }
        };
        if ending.is_none() && !has_written {
            // If the last messages cannot be delivered in time, the guest leaves without them.
            _ = timeout(super::TIME_TO_CLOSE, write).await;
        }
        connection.close(VarInt::from_u32(0), b"");
        ending
    }
}

fn why_closed(connection: &Connection) -> JoinError {
    let Some(ConnectionError::ApplicationClosed(closed)) = connection.close_reason() else { return JoinError::Lost };
    u32::try_from(closed.error_code.into_inner())
        .ok()
        .and_then(Farewell::from_code)
        .map_or(JoinError::Lost, JoinError::Farewell)
}

/// Tries the host's own addresses, and only if those fail its relay. The endpoint in use is kept in `slot`, to be closed.
async fn connect(invite: &Invite, slot: &mut Option<Endpoint>) -> Result<Connection, JoinError> {
    let direct = EndpointAddr::from_parts(invite.host, invite.addresses.iter().copied().map(TransportAddr::Ip));
    let through_the_relay = invite
        .relay
        .clone()
        .map(|relay| (RelayMode::custom([relay.clone()]), direct.clone().with_relay_url(relay), TIME_THROUGH_A_RELAY));
    for (relays, host, patience) in
        [(RelayMode::Disabled, direct, TIME_TO_CONNECT)].into_iter().chain(through_the_relay)
    {
        if let Some(old) = slot.take() {
            close(&old).await;
        }
        let mut builder = endpoint(relays, 0);
        // A host on this computer is reached without a socket that the rest of the network could reach.
        if let [SocketAddr::V4(only)] = invite.addresses[..]
            && only.ip().is_loopback()
        {
            builder = builder.clear_ip_transports().bind_addr("127.0.0.1:0").expect("that is an address");
        }
        let endpoint = slot.insert(builder.bind().await.map_err(|error| JoinError::NoNetwork(error.to_string()))?);
        if let Ok(Ok(connection)) = timeout(patience, endpoint.connect(host, ALPN)).await {
            return Ok(connection);
        }
    }
    Err(JoinError::Unreachable)
}
