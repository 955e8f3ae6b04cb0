//! The functions through which a hook sees and changes a build.

use std::cell::RefCell;
use std::rc::Rc;

use glam::{IVec3, Vec3};
use mlua::{Error, FromLua, Function, Lua, LuaString, Result, Table, Value, Vector};

use super::Meter;
use crate::space::{Cell, CellBox, Orientation, PARCEL, Side};

/// What a call of one of these functions counts as.
const STEPS: u64 = 20;
const LONGEST_TEXT: usize = 200;
/// As a build's file names them, in the order of [`Side::ALL`].
const UPS: [&str; 6] = ["PosX", "NegX", "NegZ", "PosZ", "PosY", "NegY"];

/// A build, as far as a hook is concerned.
pub(crate) trait World {
    /// The block in a cell, or else the flat thing there.
    fn get(&self, cell: Cell) -> Option<Description>;
    fn is_free(&self, cells: CellBox) -> bool;
    /// Puts a block, or nothing, in the place of whatever is in a cell, or says why not.
    fn change(&mut self, cell: Cell, block: Option<Description>) -> std::result::Result<(), String>;
    fn tell(&mut self, message: String);
}

pub(super) type SharedWorld = Rc<RefCell<dyn World>>;

/// A block in a script's terms.
#[derive(Clone, Debug)]
pub(crate) struct Description {
    pub kind: String,
    /// Given to a script.
    pub rgb: Option<[u8; 3]>,
    /// Taken from one, as it wrote it.
    pub colour: Option<String>,
    pub orientation: Orientation,
    pub state: Option<String>,
    /// Given to a script, and never taken from one.
    pub cells: Option<CellBox>,
}

pub(super) fn vector(at: IVec3) -> Vector {
    Vector::new(at.x as f32, at.y as f32, at.z as f32)
}

/// A vector that a script means as a cell or a size.
struct Whole(IVec3);

impl FromLua for Whole {
    fn from_lua(value: Value, _: &Lua) -> Result<Self> {
        let Value::Vector(vector) = value else {
            return Err(Error::runtime(format!(
                "a place must be a vector, such as vec(1, 0, 2), and this is {}",
                value.type_name()
            )));
        };
        let at = Vec3::new(vector.x(), vector.y(), vector.z());
        let is_sane = at.abs().cmplt(Vec3::splat(1e6)).all();
        is_sane.then(|| Self(at.floor().as_ivec3())).ok_or_else(|| Error::runtime(format!("{at} is not a place")))
    }
}

fn text(value: LuaString) -> String {
    let bytes = value.as_bytes();
    String::from_utf8_lossy(&bytes[..bytes.len().min(4 * LONGEST_TEXT)]).chars().take(LONGEST_TEXT).collect()
}

/// What the prelude makes a block's table of. Making it from here would take three times as long.
pub(super) type Parts = (Option<String>, Option<u32>, u8, u8, bool, Option<String>, Option<Vector>, Option<Vector>);

impl Description {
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
            let wrong = |wanted: &str| Error::runtime(format!("a block's `{}` must be {wanted}", text(field.clone())));
            let string = || value.as_string().cloned().map(text).ok_or_else(|| wrong("a string"));
            match &*field.as_bytes() {
                b"kind" => kind = Some(string()?),
                b"colour" | b"color" => colour = Some(string()?),
                b"state" => state = Some(string()?),
                b"up" => {
                    let name = string()?;
                    up = Side::ALL[UPS
                        .iter()
                        .position(|&own| own == name)
                        .ok_or_else(|| wrong(&format!("one of {}", UPS.join(", "))))?];
                }
                b"turns" => turns = value.as_i64().ok_or_else(|| wrong("a whole number"))?.rem_euclid(4) as u8,
                b"mirrored" => mirrored = value.as_boolean().ok_or_else(|| wrong("true or false"))?,
                b"at" | b"size" => {}
                _ => return Err(Error::runtime(format!("a block has no field `{}`", text(field.clone())))),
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

/// The build, for as long as a hook is running.
#[derive(Clone)]
pub(super) struct Access {
    pub world: Rc<RefCell<Option<SharedWorld>>>,
    pub meter: Rc<Meter>,
}

impl Access {
    fn with<T>(&self, work: impl FnOnce(&mut dyn World) -> T) -> Result<T> {
        self.meter.spend(STEPS)?;
        let world = self
            .world
            .borrow()
            .clone()
            .ok_or_else(|| Error::runtime("the build can only be reached from inside a hook"))?;
        Ok(work(&mut *world.borrow_mut()))
    }

    /// Runs the prelude, and gives the script's globals and the function that calls a hook.
    pub(super) fn install(&self, lua: &Lua, prelude: Function) -> Result<(Table, Function)> {
        let access = self.clone();
        let look = move |_: &Lua, Whole(at)| {
            access.with(|world| world.get(Cell(at)).map(Description::parts).unwrap_or_default())
        };
        let (globals, invoke): (Table, Function) = prelude.call((lua.create_function(look)?, UPS))?;

        let access = self.clone();
        let change = move |_: &Lua, (Whole(at), block)| {
            access.with(|world| world.change(Cell(at), block))?.map_err(Error::runtime)
        };
        globals.set("change_block", lua.create_function(change)?)?;

        let access = self.clone();
        let is_free = move |_: &Lua, (Whole(at), size): (Whole, Option<Whole>)| {
            let size = Some(size.map_or(IVec3::ONE, |size| size.0))
                .filter(|size| size.min_element() >= 1 && size.max_element() <= PARCEL);
            let size =
                size.ok_or_else(|| Error::runtime(format!("a size must be 1 to {PARCEL} cells on each axis")))?;
            access.with(|world| world.is_free(CellBox::new(Cell(at), size)))
        };
        globals.set("is_free", lua.create_function(is_free)?)?;

        let access = self.clone();
        globals.set(
            "message",
            lua.create_function(move |_, words: LuaString| access.with(|world| world.tell(text(words))))?,
        )?;
        Ok((globals, invoke))
    }
}
