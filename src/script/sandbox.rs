//! One script, loaded and ready for its hooks to be called.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Error, Function, IntoLuaMulti, Lua, LuaOptions, LuaSerdeExt, StdLib, Table, Thread, Value, VmState};
use serde::de::DeserializeOwned;

use super::api::{Access, SharedWorld};
use super::definition::normalised;
use super::limits::MAX_MEMORY;
use super::{Definitions, Description, Meter, Script, ScriptError};

/// The name that Luau gives the script in its error messages.
const CHUNK: &str = "script";

/// A Luau virtual machine that holds one script, and limits its steps and memory.
pub(crate) struct Sandbox {
    lua: Lua,
    script: Arc<Script>,
    globals: Table,
    access: Access,
    /// The prelude's function that makes a block's table and calls a hook with it.
    invoke: Function,
    /// `debug.info`, which the script itself cannot reach.
    debug_info: Function,
    /// `math.randomseed`, saved before the script ran so that the script cannot replace it.
    random_seed: Function,
}

impl Sandbox {
    /// Loads the script and runs its top level. Its kinds are known already, so `define_kind` does nothing.
    pub(crate) fn new(script: Arc<Script>, meter: Rc<Meter>) -> Result<Self, ScriptError> {
        Self::start(script, meter, |_, _| Ok(()))
    }

    /// Runs the script's top level to collect the kinds that it defines, the names of its global functions and what
    /// it prints.
    pub(super) fn definitions<T: DeserializeOwned + 'static>(
        script: Arc<Script>,
        meter: Rc<Meter>,
    ) -> Result<Definitions<T>, ScriptError> {
        let kinds = Rc::new(RefCell::new(Vec::new()));
        let (defined, own_meter) = (kinds.clone(), meter.clone());
        let sandbox = Self::start(script, meter, move |lua, kind| {
            let kind = normalised(lua, kind, &own_meter)?;
            defined
                .borrow_mut()
                .push((lua.from_value(kind)?, lua.inspect_stack(1, |caller| caller.current_line()).flatten()));
            Ok(())
        })?;
        let functions = sandbox.globals.pairs::<String, Value>().flatten().filter(|(_, value)| value.is_function());
        let (functions, messages) = (functions.map(|(name, _)| name).collect(), sandbox.access.printed.take());
        Ok(Definitions { kinds: kinds.take(), functions, messages })
    }

    /// Makes a sandbox in which `define_kind` calls `define`, and runs the script's top level there.
    fn start(
        script: Arc<Script>,
        meter: Rc<Meter>,
        define: impl Fn(&Lua, Value) -> mlua::Result<()> + 'static,
    ) -> Result<Self, ScriptError> {
        let bytecode = script.bytecode()?;
        let prepare = || {
            let sandbox = Self::empty(script.clone(), meter)?;
            sandbox.globals.set("define_kind", sandbox.lua.create_function(define)?)?;
            let chunk = sandbox.lua.load(bytecode).set_mode(ChunkMode::Binary).set_name(format!("={CHUNK}"));
            Ok((chunk.set_environment(sandbox.globals.clone()).into_function()?, sandbox))
        };
        let (top_level, sandbox) = prepare().map_err(|error| script.error(None, root_cause(&error)))?;
        sandbox.run(top_level, 0, ())?;
        Ok(sandbox)
    }

    /// Makes a sandbox that has run the prelude and has its limits set, but has not loaded the script yet.
    fn empty(script: Arc<Script>, meter: Rc<Meter>) -> mlua::Result<Self> {
        static PRELUDE: LazyLock<Vec<u8>> =
            LazyLock::new(|| Compiler::new().compile(include_str!("prelude.luau")).expect("the prelude is valid"));
        let libraries =
            StdLib::BIT | StdLib::DEBUG | StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8 | StdLib::VECTOR;
        let lua = Lua::new_with(libraries, LuaOptions::default())?;
        let access = Access { world: Rc::default(), printed: Rc::default(), meter: meter.clone() };
        let (globals, invoke) = access
            .install(&lua, lua.load(&PRELUDE[..]).set_mode(ChunkMode::Binary).set_name("=prelude").into_function()?)?;
        let (debug_info, random_seed) =
            (lua.globals().get::<Table>("debug")?.get("info")?, globals.get::<Table>("math")?.get("randomseed")?);
        lua.sandbox(true)?;
        lua.set_memory_limit(MAX_MEMORY)?;
        lua.set_interrupt(move |_| meter.spend(1).map(|()| VmState::Continue));
        Ok(Self { lua, script, globals, access, invoke, debug_info, random_seed })
    }

    /// Calls the hook named `name` for a block. The same `seed` gives the hook the same random numbers.
    pub(crate) fn call(
        &self,
        name: &str,
        block: Description,
        seed: i32,
        world: SharedWorld,
    ) -> Result<(), ScriptError> {
        let hook: Function = self
            .globals
            .raw_get(name)
            .map_err(|_| self.script.error(None, format!("it has no function called {name:?}")))?;
        self.access.world.replace(Some(world));
        let outcome = self.run(self.invoke.clone(), seed, (hook, block.parts()));
        self.access.world.take();
        outcome
    }

    /// Runs a function in a new coroutine. A coroutine that fails keeps its stack, even when memory has run out, so the
    /// line that failed can still be found.
    fn run(&self, function: Function, seed: i32, arguments: impl IntoLuaMulti) -> Result<(), ScriptError> {
        self.access.meter.start_call();
        let thread = self.random_seed.call::<()>(seed).and_then(|()| self.lua.create_thread(function));
        let thread = thread.map_err(|error| self.script.error(None, root_cause(&error)))?;
        thread.resume::<()>(arguments).map_err(|error| {
            let (line, cause) = split_line_number(&root_cause(&error));
            let line = line.or_else(|| self.failed_line(&thread));
            let text = line.and_then(|line| self.script.lines.get(line.checked_sub(1)?));
            let mentions_io_or_os = text
                .is_some_and(|text| text.split(|c: char| !c.is_alphanumeric()).any(|word| matches!(word, "io" | "os")));
            self.script.error(line, cause + if mentions_io_or_os { " (a script has no io and no os)" } else { "" })
        })
    }

    /// The line of the script at which a coroutine failed, if that line is within the top eight frames of its stack.
    ///
    /// The limits on steps and memory are lifted so that they cannot stop this look-up, and they are not put back.
    fn failed_line(&self, thread: &Thread) -> Option<usize> {
        self.lua.remove_interrupt();
        self.lua.set_memory_limit(0).ok()?;
        let mut frames = (0..8).map_while(|level| self.debug_info.call::<(String, i32)>((thread, level, "sl")).ok());
        frames.find(|(source, _)| source == CHUNK).and_then(|(_, line)| line.try_into().ok())
    }
}

/// The message of the innermost error, without the context and stack traces that mlua adds.
pub(super) fn root_cause(error: &Error) -> String {
    match error {
        Error::CallbackError { cause, .. } | Error::BadArgument { cause, .. } | Error::WithContext { cause, .. } => {
            root_cause(cause)
        }
        Error::MemoryError(_) => format!("it took more than the limit of {} MiB of memory", MAX_MEMORY >> 20),
        Error::RuntimeError(message) | Error::SyntaxError { message, .. } | Error::DeserializeError(message) => {
            let words = message.split("\nstack traceback:").next().unwrap_or_default();
            words
                .replace("C stack overflow", "stack overflow")
                .replace("stack overflow", "its calls go too deep. Does a function call itself for ever?")
        }
        other => other.to_string(),
    }
}

/// Splits a message such as `script:12: cause` into the line number and the cause. A line number in the prelude is
/// dropped, because it would mean nothing to the script's author.
pub(super) fn split_line_number(message: &str) -> (Option<usize>, String) {
    let numbered =
        |text: &'_ str| text.split_once(": ").and_then(|(line, cause)| Some((line.parse().ok()?, cause.to_owned())));
    match message.split_once(':') {
        Some((CHUNK | "", rest)) if let Some((line, cause)) = numbered(rest) => (Some(line), cause),
        Some(("prelude", rest)) if let Some((_, cause)) = numbered(rest) => (None, cause),
        _ => numbered(message).map_or((None, message.to_owned()), |(line, cause)| (Some(line), cause)),
    }
}
