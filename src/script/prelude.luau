-- Makes the globals that a script starts with. Whatever is not named here is out of its reach.
-- There is no pcall, so no broken limit can be caught.

local look, UPS = ...

local function describe(kind, rgb, up, turns, mirrored, state, at, size)
    return kind and {
        kind = kind, colour = string.format("#%06x", rgb), state = state, at = at, size = size,
        up = UPS[up], turns = turns, mirrored = mirrored,
    }
end

local function get_block(p)
    return describe(look(p))
end

local function invoke(hook, ...)
    local block = describe(...)
    hook(block.at, block)
end

-- These do all their work in one step, so they are kept from doing very much.
local function guard(library, name, work)
    local plain = library[name]
    library[name] = function(...)
        if work(...) > 1e8 then
            error(`it ran too long: {name} was given too much at once`, 0)
        end
        return plain(...)
    end
end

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
