-- Each side's bit, the step to the neighbour there, and the corners of a rail that reaches it.
local SIDES = {
    { bit = 1, step = vec(1, 0, 0), from = vec(10, 0, 7), to = vec(16, 4, 9) },
    { bit = 2, step = vec(-1, 0, 0), from = vec(0, 0, 7), to = vec(6, 4, 9) },
    { bit = 4, step = vec(0, 0, -1), from = vec(7, 0, 0), to = vec(9, 4, 6) },
    { bit = 8, step = vec(0, 0, 1), from = vec(7, 0, 10), to = vec(9, 4, 16) },
}

local function name(joins)
    return if joins == 0 then "hurdle" else `hurdle-{joins}`
end

-- One kind for each set of joined sides. The browser shows only the lone post.
local is_hurdle = {}
for joins = 0, 15 do
    local boxes = { { from = vec(6, 0, 6), to = vec(10, 32, 10) } }
    for _, side in SIDES do
        if bit32.btest(joins, side.bit) then
            for _, height in { vec(0, 8, 0), vec(0, 21, 0) } do
                table.insert(boxes, { from = side.from + height, to = side.to + height })
            end
        end
    end
    is_hurdle[name(joins)] = true
    define_kind {
        name = name(joins), unlisted = joins > 0,
        size = vec(1, 2, 1), upright = true, colour = "#f6f1e7", texture = "wood", boxes = boxes,
        on_place = "join_around", on_remove = "join_around",
    }
end

-- The hurdle whose corner is exactly at p, if there is one.
local function hurdle_at(p)
    local block = get_block(p)
    return if block and is_hurdle[block.kind] and block.at == p then block else nil
end

local function join(p)
    local hurdle = hurdle_at(p)
    if hurdle then
        local joins = 0
        for _, side in SIDES do
            if hurdle_at(p + side.step) then
                joins += side.bit
            end
        end
        if hurdle.kind ~= name(joins) then
            change_block(p, { kind = name(joins), colour = hurdle.colour })
        end
    end
end

function join_around(p)
    join(p)
    for _, side in SIDES do
        join(p + side.step)
    end
end
