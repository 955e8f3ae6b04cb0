-- The hooks of the built-in kinds. docs/scripts.md describes what they may call.

local UP = vec(0, 1, 0)

-- The way that a block's south side faces, for each number of turns.
local FACING = { [0] = vec(0, 0, 1), vec(1, 0, 0), vec(0, 0, -1), vec(-1, 0, 0) }

local function any_of(choices)
    return choices[math.random(#choices)]
end

-- A sapling grows into a round tree or a fir, as tall as chance has it.
function grow_tree(p, sapling)
    local is_fir = math.random(3) == 1
    local logs = if is_fir then math.random(1, 2) else math.random(2, 3)
    local crown = p + vec(-2, 2 * logs, -2)
    if not is_free(p + UP, vec(1, 2 * logs - 1, 1)) or not is_free(crown, vec(5, if is_fir then 7 else 5, 5)) then
        message("The sapling needs more room to grow")
        return
    end
    for log = 0, logs - 1 do
        change_block(p + UP * 2 * log, { kind = "log" })
    end
    change_block(crown, if is_fir then { kind = "fir" } else { kind = "treetop", colour = sapling.colour })
end

-- A raised portcullis is two posts and a top, so that the cells between them are free to walk through.
local function across(gate)
    return if gate.turns % 2 == 0 then vec(1, 0, 0) else vec(0, 0, 1)
end

local function is_at(p, kind)
    local block = get_block(p)
    return block ~= nil and block.kind == kind and block.at == p
end

local function raise(gate)
    local function part(kind)
        return { kind = kind, colour = gate.colour, turns = gate.turns }
    end
    change_block(gate.at, part("portcullis-post"))
    change_block(gate.at + across(gate) * 4, part("portcullis-post"))
    change_block(gate.at + UP * 4, part("portcullis-top"))
end

local function lower(top)
    local foot, step = top.at - UP * 4, across(top)
    for _, p in { foot, foot + step * 4 } do
        if not is_at(p, "portcullis-post") then
            message("The portcullis has lost a post")
            return
        end
    end
    if not is_free(foot + step, vec(1, 4, 1) + step * 2) then
        message("Something is in the way of the portcullis")
        return
    end
    change_block(top.at, nil)
    change_block(foot + step * 4, nil)
    change_block(foot, { kind = "portcullis", colour = top.colour, turns = top.turns })
end

-- The posts go with the top. Put down alone, it is a shut portcullis again where there is room.
function take_posts(p, top)
    for _, foot in { p - UP * 4, p - UP * 4 + across(top) * 4 } do
        local above = get_block(foot + UP * 4)
        if is_at(foot, "portcullis-post") and not (above and above.kind == "portcullis-top") then
            change_block(foot, nil)
        end
    end
end

function shut_alone(p, top)
    if not is_at(p - UP * 4, "portcullis-post") and is_free(p + UP, vec(1, 4, 1) + across(top) * 4) then
        change_block(p, { kind = "portcullis", colour = top.colour, turns = top.turns })
    end
end

local REACH = 10

function pull_lever(p, lever)
    local gates = {}
    for y = -REACH, REACH do
        for z = -REACH, REACH do
            for x = -REACH, REACH do
                local block = get_block(p + vec(x, y, z))
                if block and (block.kind == "portcullis" or block.kind == "portcullis-top") then
                    gates[block.at] = block
                end
            end
        end
    end
    if next(gates) == nil then
        message("There is no portcullis within 5 m of the lever")
    end
    for _, gate in gates do
        if gate.kind == "portcullis" then raise(gate) else lower(gate) end
    end
end

local RING = { vec(0, 0, 2), vec(2, 0, 2), vec(2, 0, 0), vec(2, 0, -2), vec(0, 0, -2), vec(-2, 0, -2), vec(-2, 0, 0), vec(-2, 0, 2) }
local RAINBOW = { "#d9684c", "#ee9a4d", "#f0c75e", "#a9c46c", "#58aaa0", "#5f9fc9", "#9a7fbd", "#eba0a6" }

-- Two turns of steps around a column, or as many as there is room for.
function grow_stair(p, seed)
    change_block(p, nil)
    local steps = 0
    while steps < 16 and is_free(p + vec(-2, steps, -2), vec(6, 2, 6)) do
        steps += 2
    end
    if steps < 4 then
        change_block(p, seed)
        message("The stair needs a clear space of 3 by 3 m")
        return
    end
    for step = 1, steps do
        local place = (step - 1 + 2 * seed.turns) % #RING + 1
        local at, colour = p + RING[place], RAINBOW[place]
        if step == 1 then
            change_block(at, { kind = "bar", colour = colour })
            change_block(at + vec(0, 0, 1), { kind = "bar", colour = colour })
        else
            change_block(at + UP * (step - 2), { kind = "cube", colour = colour })
        end
        if step % 2 == 0 then
            change_block(p + UP * (step - 2), { kind = "stone" })
        end
    end
end

-- A path winds away from the seed until it meets something, with flowers along it.
function grow_path(p, seed)
    local ahead, aside, size = -FACING[seed.turns], FACING[(seed.turns + 1) % 4], vec(2, 1, 2)
    local function is_floor(at)
        return is_free(at, size) and not is_free(at - UP)
    end
    change_block(p, nil)
    local stones, at = {}, p
    while #stones < 10 and is_floor(at) do
        change_block(at, { kind = "paving" })
        table.insert(stones, at)
        local bend = aside * math.random(-1, 1)
        at += ahead * 2 + if is_floor(at + ahead * 2 + bend) then bend else vector.zero
    end
    if #stones == 0 then
        change_block(p, seed)
        message("The path has no room to start")
    end
    for _, stone in stones do
        local bed = stone + vector.abs(aside) * any_of({ -1, 2 })
        if is_free(bed) and not is_free(bed - UP) then
            change_block(bed, { kind = "flowers", colour = any_of(RAINBOW) })
        end
    end
end
