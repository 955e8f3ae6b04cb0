-- Makes the globals that a script starts with. The Rust side adds the functions that reach the build, and a script
-- can reach nothing else. There is no pcall, so a script cannot catch the error that stops it at a limit.

local read_block, UP_NAMES = ...

-- Makes a block's table from the values that `Parts` in api.rs lists. An empty cell has no kind, and gives nil.
local function describe(kind, rgb, up, turns, mirrored, state, at, size)
    return kind and {
        kind = kind, colour = string.format("#%06x", rgb), state = state, at = at, size = size,
        up = UP_NAMES[up], turns = turns, mirrored = mirrored,
    }
end

local function get_block(p)
    return describe(read_block(p))
end

-- Calls a hook with a block's position and its table.
local function invoke(hook, ...)
    local block = describe(...)
    hook(block.at, block)
end

-- Wraps a library function so that it refuses a call whose estimated `cost` is too high. Some library functions can
-- do a great deal of work in what counts as one step, so the limit on steps would not stop them.
local function guard(library, name, cost)
    local original = library[name]
    library[name] = function(...)
        if cost(...) > 1e8 then
            error(`it ran too long: {name} was given too much at once`, 0)
        end
        return original(...)
    end
end

-- The most comparisons of bytes that a plain search for `wanted` in `text` can take.
local function comparisons(text, wanted)
    return #tostring(text) * #tostring(wanted)
end

guard(string, "find", comparisons)
guard(string, "split", comparisons)
guard(table, "move", function(_, first, last)
    return 10 * math.abs((tonumber(last) or 0) - (tonumber(first) or 0))
end)

local globals = {
    assert = assert, error = error, select = select, type = type, typeof = typeof, unpack = unpack,
    tonumber = tonumber, tostring = tostring, ipairs = ipairs, pairs = pairs, next = next,
    getmetatable = getmetatable, setmetatable = setmetatable,
    bit32 = bit32, math = math, string = string, table = table, utf8 = utf8, vector = vector,
    vec = vector.create, get_block = get_block,
}

function globals.print(...)
    local words = table.pack(...)
    for index = 1, words.n do
        words[index] = tostring(words[index])
    end
    globals.message(table.concat(words, " "))
end

return globals, invoke
