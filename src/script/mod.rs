//! Packs' Lua scripts, and the sandbox that they run in. `docs/scripts.md` is their manual.
//!
//! A script may come from a stranger. It gets a short list of functions, a budget of memory and of
//! steps, and a thread of its own that is left behind if one step takes too long.

mod api;
mod definition;
mod limits;
mod sandbox;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub(crate) use api::{Description, MAX_MESSAGES, World};
pub(crate) use limits::{Meter, watched};
use rustc_hash::FxHashSet;
pub(crate) use sandbox::Sandbox;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const MAX_SOURCE: usize = 256 << 10;

/// A pack's script, in the form that a build embeds.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Script {
    /// The name of the pack's folder.
    pub pack: String,
    file: String,
    lines: Vec<String>,
    /// Bytecode is never read from a file, because Luau does not check it. It is always compiled from the lines.
    #[serde(skip)]
    bytecode: OnceLock<Vec<u8>>,
    #[serde(skip)]
    hash: OnceLock<blake3::Hash>,
    /// How much of a build's file the script takes. Every kind of its pack asks, so the answer is kept.
    #[serde(skip)]
    pub file_bytes: OnceLock<u64>,
}

impl PartialEq for Script {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (&self.pack, &self.file, &self.lines) == (&other.pack, &other.file, &other.lines)
    }
}

/// What went wrong in a script, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct ScriptError {
    /// The name of the pack.
    pub pack: String,
    /// The name of the script's file within the pack.
    pub file: String,
    /// The line at fault, counted from 1, where it is known.
    pub line: Option<usize>,
    /// What went wrong, in words for the script's author.
    pub cause: String,
}

impl fmt::Display for ScriptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "pack {:?}, {}", self.pack, self.file)?;
        self.line.map_or(Ok(()), |line| write!(f, " line {line}"))?;
        write!(f, ": {}", self.cause)
    }
}

/// What a script gives its pack.
pub(crate) struct Definitions<T> {
    /// What it passed to `define_kind`, each with the line of the call.
    pub kinds: Vec<(T, Option<usize>)>,
    pub functions: FxHashSet<String>,
    /// What its top level printed.
    pub messages: Vec<String>,
}

impl Script {
    pub(crate) fn new(pack: &str, file: &str, source: &str) -> Self {
        let lines = source.lines().map(str::to_owned).collect();
        let (bytecode, hash, file_bytes) = Default::default();
        Self { pack: pack.to_owned(), file: file.to_owned(), lines, bytecode, hash, file_bytes }
    }

    /// The name of the pack, the name of the file, and then each line.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        [&self.pack, &self.file].into_iter().chain(&self.lines).map(String::as_str)
    }

    /// A hash of the script's names and text.
    pub(crate) fn hash(&self) -> blake3::Hash {
        *self.hash.get_or_init(|| {
            let mut hasher = blake3::Hasher::new();
            for text in self.texts() {
                // The byte 0xff is never part of UTF-8, so it marks where each text ends.
                hasher.update(text.as_bytes()).update(&[0xff]);
            }
            hasher.finalize()
        })
    }

    pub(crate) fn error(&self, line: Option<usize>, cause: impl ToString) -> ScriptError {
        let cause = cause.to_string().chars().take(300).map(|c| if c.is_control() { ' ' } else { c }).collect();
        ScriptError { pack: self.pack.clone(), file: self.file.clone(), line, cause }
    }

    /// Runs the script's top level.
    pub(crate) fn definitions<T: DeserializeOwned + Send + 'static>(
        self: &Arc<Self>,
    ) -> Result<Definitions<T>, ScriptError> {
        let script = self.clone();
        watched(self, 0, None, move |meter| Sandbox::definitions(script, meter))
    }

    fn bytecode(&self) -> Result<&[u8], ScriptError> {
        if let Some(bytecode) = self.bytecode.get() {
            return Ok(bytecode);
        }
        let source = self.lines.join("\n");
        if source.len() > MAX_SOURCE {
            return Err(self.error(None, format!("it is longer than the limit of {} KiB", MAX_SOURCE >> 10)));
        }
        // Optimising would call the library's functions directly, past the guards that are put on them.
        let compiled = mlua::chunk::Compiler::new().set_optimization_level(0).compile(source).map_err(|error| {
            let (line, cause) = sandbox::split_line_number(&sandbox::root_cause(&error));
            self.error(line, cause)
        })?;
        Ok(self.bytecode.get_or_init(|| compiled))
    }
}
