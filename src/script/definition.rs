//! Prepares the table that a script gives to `define_kind`, so that serde reads all of it and reads it as it was meant.

use mlua::{Error, Lua, Result, Table, Value};

use super::Meter;

/// How deeply the tables given to `define_kind` may nest. No valid kind nests this deeply.
const MAX_DEPTH: u32 = 12;

/// Copies a definition. Each vector becomes a list of three numbers, minus zero becomes zero, and each list is
/// numbered from 1 with no gaps.
///
/// The meter is charged for everything that is copied. A table can refer to another table many times at no cost to the
/// script, so the copy may be far larger than the original.
pub(super) fn normalised(lua: &Lua, definition: Value, meter: &Meter) -> Result<Value> {
    copy(lua, definition, meter, MAX_DEPTH)
}

fn copy(lua: &Lua, value: Value, meter: &Meter, depth: u32) -> Result<Value> {
    meter.spend(4 + value.as_string().map_or(0, |text| text.as_bytes().len() as u64 / 8))?;
    match value {
        Value::Vector(vector) => lua.pack([vector.x(), vector.y(), vector.z()].map(|number| number + 0.0)),
        Value::Table(table) => {
            let depth =
                depth.checked_sub(1).ok_or_else(|| Error::runtime("this kind's tables are nested too deeply"))?;
            copy_table(lua, &table, meter, depth).map(Value::Table)
        }
        other => Ok(without_minus_zero(other)),
    }
}

/// Serde reads a list only from index 1 to its first gap, so the items are put there in the order of their indices.
fn copy_table(lua: &Lua, table: &Table, meter: &Meter, depth: u32) -> Result<Table> {
    let (mut items, mut fields) = (Vec::new(), Vec::new());
    table.for_each(|key: Value, value: Value| {
        let (key, value) = (copy(lua, key, meter, depth)?, copy(lua, value, meter, depth)?);
        match key {
            Value::Integer(index) => items.push((index as f64, value)),
            Value::Number(index) => items.push((index, value)),
            name => fields.push((name, value)),
        }
        Ok(())
    })?;
    if items.is_empty() {
        return lua.create_table_from(fields);
    }
    // `table.pack` puts the length of its list in the field `n`.
    if let Some(name) = fields.iter().filter_map(|(name, _)| name.to_string().ok()).find(|name| name != "n") {
        return Err(Error::runtime(format!("a table has both a list of items and a field, `{name}`")));
    }
    items.sort_by(|(first, _), (second, _)| first.total_cmp(second));
    lua.create_sequence_from(items.into_iter().map(|(_, value)| value))
}

/// Negating zero gives minus zero, which mlua does not take for a whole number.
pub(super) fn without_minus_zero(value: Value) -> Value {
    if value.as_number() == Some(0.0) { Value::Integer(0) } else { value }
}
