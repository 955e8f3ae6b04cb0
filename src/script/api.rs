//! The functions through which a hook sees and changes a build.

use std::cell::RefCell;
use std::rc::Rc;

use glam::{IVec3, Vec3};
use mlua::{Error, FromLua, Function, Lua, LuaString, Result, Table, Value, Vector};

use super::Meter;
use super::definition::without_minus_zero;
use crate::space::{Cell, CellBox, Orientation, PARCEL, Side};

/// How many steps the meter charges for each call from a script that reads or changes the build, or sends a message.
const STEPS_PER_CALL: u64 = 20;
/// A string from a script is cut off after this many characters.
const MAX_TEXT_CHARS: usize = 200;
/// The most messages that are kept from one edit, or from a script's top level.
pub(crate) const MAX_MESSAGES: usize = 3;
/// The values of a block's `up` field, in the order of [`Side::ALL`]. A build's file uses the same names.
const UP_NAMES: [&str; 6] = ["PosX", "NegX", "NegZ", "PosZ", "PosY", "NegY"];

/// The operations that a hook can perform on a build.
pub(crate) trait World {
    /// The block in a cell, or else the flat thing there.
    fn get(&self, cell: Cell) -> Option<Description>;
    /// Whether the cells are all inside the build and hold no block.
    fn is_free(&self, cells: CellBox) -> bool;
    /// Replaces whatever is in a cell with `block`, or removes it if `block` is `None`. An error says why the change
    /// was refused.
    fn change(&mut self, cell: Cell, block: Option<Description>) -> std::result::Result<(), String>;
    /// Passes a message on to the player.
    fn tell(&mut self, message: String);
}

pub(super) type SharedWorld = Rc<RefCell<dyn World>>;

/// A block as it is passed to or from a script.
#[derive(Clone, Debug)]
pub(crate) struct Description {
    pub kind: String,
    /// The colour of a block that is passed to a script. It is `None` for a block that comes from a script.
    pub rgb: Option<[u8; 3]>,
    /// The colour of a block that comes from a script, as the unparsed text that the script wrote.
    pub colour: Option<String>,
    pub orientation: Orientation,
    pub state: Option<String>,
    /// The cells of a block that is passed to a script. It is `None` for a block that comes from a script.
    pub cells: Option<CellBox>,
}

pub(super) fn vector(at: IVec3) -> Vector {
    Vector::new(at.x as f32, at.y as f32, at.z as f32)
}

/// A script's vector that stands for a cell or a size, rounded down to whole numbers.
struct IntVector(IVec3);

impl FromLua for IntVector {
    fn from_lua(value: Value, _: &Lua) -> Result<Self> {
        let Value::Vector(vector) = value else {
            return Err(Error::runtime(format!(
                "a place must be a vector, such as vec(1, 0, 2), and this is {}",
                value.type_name()
            )));
        };
        let at = Vec3::new(vector.x(), vector.y(), vector.z());
        let is_in_range = at.abs().cmplt(Vec3::splat(1e6)).all();
        is_in_range.then(|| Self(at.floor().as_ivec3())).ok_or_else(|| Error::runtime(format!("{at} is not a place")))
    }
}

/// Converts a script's string to valid UTF-8 of at most `MAX_TEXT_CHARS` characters.
fn limited_text(value: LuaString) -> String {
    let bytes = value.as_bytes();
    String::from_utf8_lossy(&bytes[..bytes.len().min(4 * MAX_TEXT_CHARS)]).chars().take(MAX_TEXT_CHARS).collect()
}

/// The arguments of `describe` in the prelude: kind, rgb, up, turns, mirrored, state, at and size.
///
/// The prelude makes a block's table from these values, because making the table in Rust takes three times as long.
pub(super) type Parts = (Option<String>, Option<u32>, u8, u8, bool, Option<String>, Option<Vector>, Option<Vector>);

impl Description {
    /// The values from which the prelude makes this block's table.
    pub(super) fn parts(self) -> Parts {
        let (turn, cells) = (self.orientation, self.cells.map(|cells| (vector(cells.min.0), vector(cells.size))));
        let (rgb, (at, size)) = (self.rgb.map(|[r, g, b]| u32::from_be_bytes([0, r, g, b])), cells.unzip());
        (Some(self.kind), rgb, turn.up() as u8 + 1, turn.turns(), turn.is_mirrored(), self.state, at, size)
    }
}

impl FromLua for Description {
    fn from_lua(value: Value, _: &Lua) -> Result<Self> {
        let Value::Table(table) = value else {
            return Err(Error::runtime("a block must be a table, such as { kind = \"cube\" }, or nil"));
        };
        let (mut kind, mut colour, mut state, mut up, mut turns, mut mirrored) = (None, None, None, Side::Up, 0, false);
        table.for_each(|field: LuaString, value: Value| {
            let wrong =
                |wanted: &str| Error::runtime(format!("a block's `{}` must be {wanted}", limited_text(field.clone())));
            let string = || value.as_string().cloned().map(limited_text).ok_or_else(|| wrong("a string"));
            match &*field.as_bytes() {
                b"kind" => kind = Some(string()?),
                b"colour" | b"color" => colour = Some(string()?),
                b"state" => state = Some(string()?),
                b"up" => {
                    let name = string()?;
                    up = Side::ALL[UP_NAMES
                        .iter()
                        .position(|&own| own == name)
                        .ok_or_else(|| wrong(&format!("one of {}", UP_NAMES.join(", "))))?];
                }
                b"turns" => {
                    let number = without_minus_zero(value).as_i64();
                    turns = number.ok_or_else(|| wrong("a whole number"))?.rem_euclid(4) as u8;
                }
                b"mirrored" => mirrored = value.as_boolean().ok_or_else(|| wrong("true or false"))?,
                b"at" | b"size" => {}
                _ => return Err(Error::runtime(format!("a block has no field `{}`", limited_text(field.clone())))),
            }
            Ok(())
        })?;
        let (kind, orientation) =
            (kind.ok_or_else(|| Error::runtime("a block needs a `kind`"))?, Orientation::new(up, turns));
        Ok(Self {
            kind,
            rgb: None,
            colour,
            state,
            orientation: if mirrored { orientation.mirrored() } else { orientation },
            cells: None,
        })
    }
}

/// The handle through which a script's functions reach the build.
#[derive(Clone)]
pub(super) struct Access {
    /// The build while a hook is running, and `None` at any other time.
    pub world: Rc<RefCell<Option<SharedWorld>>>,
    /// What the script has printed while no hook was running, which is from its top level.
    pub printed: Rc<RefCell<Vec<String>>>,
    pub meter: Rc<Meter>,
}

impl Access {
    /// Charges the meter for one call and runs `work` on the build. Fails if no hook is running.
    fn with_world<T>(&self, work: impl FnOnce(&mut dyn World) -> T) -> Result<T> {
        self.meter.spend(STEPS_PER_CALL)?;
        let world = self
            .world
            .borrow()
            .clone()
            .ok_or_else(|| Error::runtime("the build can only be reached from inside a hook"))?;
        Ok(work(&mut *world.borrow_mut()))
    }

    /// Passes a hook's message on to the player, or keeps one from the top level.
    fn tell(&self, message: String) -> Result<()> {
        if self.world.borrow().is_some() {
            return self.with_world(|world| world.tell(message));
        }
        let mut printed = self.printed.borrow_mut();
        if printed.len() < MAX_MESSAGES && !printed.contains(&message) {
            printed.push(message);
        }
        self.meter.spend(STEPS_PER_CALL)
    }

    /// Runs the prelude and adds the functions that reach the build. Returns the script's globals, and the prelude's
    /// function that calls a hook.
    pub(super) fn install(&self, lua: &Lua, prelude: Function) -> Result<(Table, Function)> {
        let access = self.clone();
        let read_block = move |_: &Lua, IntVector(at)| {
            access.with_world(|world| world.get(Cell(at)).map(Description::parts).unwrap_or_default())
        };
        let (globals, invoke): (Table, Function) = prelude.call((lua.create_function(read_block)?, UP_NAMES))?;

        let access = self.clone();
        let change = move |_: &Lua, (IntVector(at), block)| {
            access.with_world(|world| world.change(Cell(at), block))?.map_err(Error::runtime)
        };
        globals.set("change_block", lua.create_function(change)?)?;

        let access = self.clone();
        let is_free = move |_: &Lua, (IntVector(at), size): (IntVector, Option<IntVector>)| {
            let size = Some(size.map_or(IVec3::ONE, |size| size.0))
                .filter(|size| size.min_element() >= 1 && size.max_element() <= PARCEL);
            let size =
                size.ok_or_else(|| Error::runtime(format!("a size must be 1 to {PARCEL} cells on each axis")))?;
            access.with_world(|world| world.is_free(CellBox::new(Cell(at), size)))
        };
        globals.set("is_free", lua.create_function(is_free)?)?;

        let access = self.clone();
        globals.set("message", lua.create_function(move |_, words| access.tell(limited_text(words)))?)?;
        Ok((globals, invoke))
    }
}
