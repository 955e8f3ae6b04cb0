//! Carries messages over iroh's QUIC connections, on a thread for each endpoint. A connection has one stream each way, in
//! which a message is its length as four little-endian bytes and then itself.
//!
//! An endpoint contacts only what it is told to. It uses no address lookup, and maps no port on the router.

mod dialer;
mod listener;

use std::sync::Arc;
use std::time::Duration;

pub(super) use dialer::{Dialer, Signal};
use iroh::endpoint::{Builder, QuicTransportConfig, RecvStream, VarInt, presets};
use iroh::{Endpoint, RelayMode};
pub(super) use listener::Line;
pub(crate) use listener::{ListenError, Listener, Reach, Relay};
use tokio::io::{AsyncReadExt, BufReader};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// The version is not part of this name, so that a guest of another version can be told so.
const ALPN: &[u8] = b"blockyard";
/// A connection is lost once nothing has come over it for this long.
const SILENCE: Duration = Duration::from_secs(10);
/// How long closing waits for the other side to hear of it.
const TIME_TO_CLOSE: Duration = Duration::from_secs(1);

/// Holds a received message's share of the memory that its connection may take.
pub(super) type Permit = OwnedSemaphorePermit;

/// `streams` is how many the other side may open.
fn endpoint(relays: RelayMode, streams: u32) -> Builder {
    let config = QuicTransportConfig::builder()
        .max_idle_timeout(SILENCE.try_into().ok())
        .keep_alive_interval(SILENCE / 5)
        .max_concurrent_bidi_streams(streams.into())
        .max_concurrent_uni_streams(VarInt::from_u32(0))
        .datagram_receive_buffer_size(None);
    Endpoint::builder(presets::Minimal).relay_mode(relays).transport_config(config.build())
}

fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}

async fn close(endpoint: &Endpoint) {
    // If the other side does not hear in time, it finds out from the silence.
    _ = tokio::time::timeout(TIME_TO_CLOSE, endpoint.close()).await;
}

fn append_message(bytes: &mut Vec<u8>, message: &[u8]) {
    bytes.extend_from_slice(&(message.len() as u32).to_le_bytes());
    bytes.extend_from_slice(message);
}

pub(super) struct Received {
    pub bytes: Vec<u8>,
    pub permit: Permit,
}

/// Why no more messages come.
enum ReadError {
    Closed,
    TooLong,
}

/// Reads messages, and stops reading while too many of them have not been dealt with.
struct Reader {
    stream: BufReader<RecvStream>,
    room: Arc<Semaphore>,
    least_share: usize,
}

impl Reader {
    /// At most `bytes` or `messages` are let wait.
    fn new(stream: RecvStream, bytes: usize, messages: usize) -> Self {
        Self { stream: BufReader::new(stream), room: Arc::new(Semaphore::new(bytes)), least_share: bytes / messages }
    }

    async fn next(&mut self, longest: usize) -> Result<Received, ReadError> {
        let length = self.stream.read_u32_le().await.map_err(|_| ReadError::Closed)? as usize;
        if length > longest {
            return Err(ReadError::TooLong);
        }
        let share = length.max(self.least_share) as u32;
        let permit = self.room.clone().acquire_many_owned(share).await.map_err(|_| ReadError::Closed)?;
        let mut bytes = vec![0; length];
        self.stream.read_exact(&mut bytes).await.map_err(|_| ReadError::Closed)?;
        Ok(Received { bytes, permit })
    }
}
