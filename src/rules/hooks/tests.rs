use proptest::prelude::*;

use super::*;
use crate::catalog::Pack;
use crate::edit::{Change, Edit, Editor, Layout, Shape};
use crate::files::{Document, Packs};
use crate::rules::joins;
use crate::space::Cell;
use crate::testing::{block, editor_of, placed, seeded};

const HURDLE: &str = include_str!("../../../examples/packs/hurdle/hurdle.lua");
const ALL_HOOKS: &str = r#"define_kind { name = "charm", on_place = "placed", on_remove = "removed", on_use = "used", on_neighbour = "nudged" }"#;

fn pack(source: &str) -> Result<Pack, String> {
    Pack::parse("mine", r#"(version: 1, script: "magic.lua")"#, &mut |_| Ok(source.into()))
        .map_err(|fault| fault.to_string())
}

fn with_script(mut editor: Editor, source: &str) -> Editor {
    editor.apply(Edit::UpdateKinds(pack(source).unwrap().kinds)).unwrap();
    editor
}

fn own(editor: &Editor, name: &str, at: [i32; 3]) -> Block {
    Block { kind: editor.build().catalog().find(name).unwrap(), ..block("voxel", at) }
}

fn at_cell(editor: &Editor, at: [i32; 3]) -> Block {
    editor.build().block_at(Cell(at.into())).unwrap()
}

/// Places a block whose `on_place` has this body, on line 3 of its script.
fn place_with(editor: &mut Editor, body: &str) -> Result<Change, Refusal> {
    let source = format!(
        "define_kind {{ name = 'charm', on_place = 'placed' }}\nfunction placed(p, block) change_block(vec(9, 0, 9), {{ kind = 'cube' }})\n{body}\nend"
    );
    editor.apply(Edit::UpdateKinds(pack(&source).unwrap().kinds)).unwrap();
    editor.apply(Edit::Place(own(editor, "charm", [4, 0, 4])))
}

fn use_at(editor: &mut Editor, at: [i32; 3]) -> Vec<String> {
    editor.apply(Edit::Use(at_cell(editor, at))).unwrap().messages().map(str::to_owned).collect()
}

#[test]
fn a_hooks_changes_are_part_of_the_same_step_and_fire_no_further_hooks() {
    let mut editor = editor_of(false, "");
    place_with(&mut editor, "change_block(p + vec(1, 0, 0) * 2, block)").unwrap();
    assert_eq!(placed(editor.build()), ["charm 4 0 4", "charm 6 0 4", "cube 9 0 9"]);
    editor.undo();
    assert_eq!((editor.build().count(), editor.undo()), (0, None));
}

#[test]
fn a_script_sees_and_sets_kind_colour_orientation_and_state() {
    let mut editor =
        editor_of(false, r##"(kind: "door", at: (0, 0, 0), turns: 1, mirrored: true, colour: "#123456")"##);
    let body = "local d = get_block(vec(0, 3.5, 1)) message(`{d.kind} {d.colour} {d.up} {d.turns} {d.mirrored} {d.state} {d.at} {d.size}`)
        d.state = 'open' change_block(d.at, d) change_block(vec(0, 9, 0), { kind = 'Plank', up = 'NegX', turns = -1, color = 'abc' })";
    let change = place_with(&mut editor, body).unwrap();
    assert_eq!(change.messages().collect::<Vec<_>>(), ["door #123456 PosY 1 true shut 0, 0, 0 1, 4, 2"]);
    let text = Document::new(editor.build().clone()).to_ron().unwrap();
    assert!(text.contains(r##"turns: 1, mirrored: true, colour: "#123456", state: "open""##), "{text}");
    assert!(text.contains(r##"up: NegX, turns: 3, colour: "#aabbcc""##), "{text}");
}

#[test]
fn an_error_or_a_broken_limit_names_pack_line_and_cause_and_leaves_the_build_unchanged() {
    for (body, cause) in [
        ("while true do end", "ran too long"),
        ("local t = {} while true do table.insert(t, string.rep('x', 1e6) .. #t) end", "32 MiB of memory"),
        ("local function f() return 1 + f() end f()", "calls go too deep"),
        ("local function f() return string.gsub('a', 'a', f) end f()", "calls go too deep"),
        ("io.open('/etc/passwd')", "a script has no io"),
        ("os.clock()", "a script has no io"),
        ("require('./other')", "attempt to call a nil value"),
        ("loadstring('return 1')()", "attempt to call a nil value"),
        ("pcall(function() while true do end end)", "attempt to call a nil value"),
        ("string.find(string.rep('a', 4e6), string.rep('a', 2e6) .. 'b', 1, true)", "ran too long"),
        ("string.rep('a', 60):match(string.rep('a*', 30) .. 'b')", "ran too long"),
        ("table.move({}, 1, 2e9, 2)", "ran too long"),
        ("local s = string.rep('a', 4e6) while true do utf8.len(s) end", "ran too long"),
        ("string.rep = nil", "readonly"),
        ("for i = 1, 20000 do change_block(p, nil) end", "more than the limit of 10016 blocks"),
        ("change_block(vec(8, 0, 8), { kind = 'cube' })", "the cube at (8, 0, 8) would overlap the cube at (9, 0, 9)"),
        ("change_block(vec(0, -1, 0), { kind = 'cube' })", "underground"),
        ("change_block(p, { kind = 'fence', up = 'PosX' })", "upright"),
        ("change_block(p, { kind = 'moat' })", "no kind called \"moat\""),
        ("change_block(p, { kind = 'cube', colur = 'fff' })", "no field `colur`"),
        ("get_block(vec(0 / 0, 0, 0))", "is not a place"),
        ("get_block(3)", "must be a vector"),
        ("error('mine')", "mine"),
        ("error({})", "table"),
    ] {
        let mut editor = editor_of(false, "");
        let told = place_with(&mut editor, body).unwrap_err().to_string();
        assert!(told.starts_with("pack \"mine\", magic.lua line 3: ") && told.contains(cause), "{body}: {told}");
        assert_eq!((editor.build().count(), editor.undo()), (0, None), "{body}");
    }
}

#[test]
fn a_script_has_no_globals_but_the_documented_ones() {
    let others = "_G os io debug coroutine buffer require loadstring load dofile getfenv setfenv collectgarbage gcinfo newproxy pcall xpcall";
    let body = others.split(' ').map(|name| format!("assert({name} == nil, '{name}')")).collect::<Vec<_>>().join(" ");
    place_with(&mut editor_of(false, ""), &body).unwrap();
}

#[test]
fn a_bad_script_is_refused_with_its_pack() {
    let bomb = "local a = table.create(9000, 'East') local b = table.create(9000, a)\ndefine_kind { name = 'x', joins = { to = {}, cases = { { when = b, boxes = {} } } } }";
    for (source, expected) in [
        ("\nlocal = 3", "magic.lua line 2: Expected identifier"),
        ("\u{1b}\u{6}bytecode", "magic.lua line 1"),
        ("\nwhile true do end", "line 2: it ran too long"),
        ("\nget_block(vec(0, 0, 0))", "line 2: the build can only be reached from inside a hook"),
        ("\ndefine_kind { name = 'x', sise = 3 }", "line 2: unknown field `sise`"),
        ("\ndefine_kind { name = 'x', size = vec(99, 1, 1) }", "line 2: kind \"x\": `size` must be"),
        (
            "\ndefine_kind { name = 'x', on_use = 'nope' }",
            "line 2: kind \"x\": the pack's script has no function called \"nope\"",
        ),
        ("local t = {} t.boxes = { t }\ndefine_kind(t)", "line 2: this kind's tables are nested too deeply"),
        (bomb, "line 2: it ran too long"),
        (&"(".repeat(100_000), "magic.lua line 1"),
        (&"-".repeat(300_000), "longer than the limit"),
    ] {
        let told = pack(source).unwrap_err();
        assert!(told.contains(expected), "{told}");
    }
}

#[test]
fn hooks_run_in_their_order_on_the_players_edits_only() {
    // Each call leaves the next voxel of a row, coloured by the hook and by where its block is.
    let record =
        "local function record(hook) return function(p) local x = 0 while get_block(vec(x, 9, 0)) do x += 1 end
        change_block(vec(x, 9, 0), { kind = 'voxel', colour = string.format('%x%x%x', hook, p.y, p.x) }) end end
        removed, placed, used, nudged = record(1), record(2), record(3), record(4)";
    let mut editor =
        with_script(editor_of(false, r#"(kind: "knight", at: (7, 0, 0))"#), &format!("{ALL_HOOKS}\n{record}"));
    let mut known = 0;
    let mut heard = |editor: &Editor| {
        let row = (0..32).filter_map(|x| editor.build().block_at(Cell::new(x, 9, 0)));
        let all: Vec<_> = row.map(|voxel| voxel.colour.0.map(|level| level / 17)).collect();
        all[std::mem::replace(&mut known, all.len())..].to_vec()
    };
    editor.apply(Edit::Lay(Layout::new(Shape::Line, own(&editor, "charm", [5, 0, 0]), Cell::new(4, 0, 0)))).unwrap();
    assert_eq!(heard(&editor), [[2, 0, 4], [2, 0, 5], [4, 0, 4], [4, 0, 5]]);
    let charm = at_cell(&editor, [4, 0, 0]);
    editor.apply(Edit::Move(charm, charm.moved_to(Cell::new(1, 2, 0)))).unwrap();
    assert_eq!(heard(&editor), [[1, 0, 4], [2, 2, 1], [4, 0, 5]]);
    use_at(&mut editor, [5, 0, 0]);
    assert_eq!(heard(&editor), [[3, 0, 5]]);

    let charm = at_cell(&editor, [5, 0, 0]);
    editor.apply(Edit::Move(charm, Block { colour: crate::catalog::Colour::hex(0), ..charm })).unwrap();
    editor.apply(Edit::Step(at_cell(&editor, [7, 0, 0]), Cell::new(6, 0, 0))).unwrap();
    while editor.undo().is_some() {}
    while editor.redo().is_some() {}
    let reopened =
        Document::from_ron(&Document::new(editor.build().clone()).to_ron().unwrap(), &Packs::default()).unwrap();
    assert_eq!(
        heard(&Editor::new(reopened.build)),
        [[0; 3]; 0],
        "not for paint, a knight's step, undo, redo or a load"
    );
}

#[test]
fn a_block_whose_hooks_fail_can_still_be_removed() {
    let source = format!(
        "{ALL_HOOKS} function placed() end used = placed function removed() error('no') end function nudged() assert(not get_block(vec(0, 5, 0))) end"
    );
    let mut editor = with_script(editor_of(false, ""), &source);
    for at in [[1, 0, 0], [2, 0, 0]] {
        editor.apply(Edit::Place(own(&editor, "charm", at))).unwrap();
    }
    editor.apply(Edit::Place(block("voxel", [0, 5, 0]))).unwrap();
    assert!(editor.apply(Edit::Place(block("voxel", [0, 0, 0]))).is_err());
    let change = editor.apply(Edit::Remove(at_cell(&editor, [1, 0, 0]))).unwrap();
    assert_eq!(
        (placed(editor.build()).len(), change.effects().hook_failure.as_deref()),
        (2, Some("pack \"mine\", magic.lua line 1: no"))
    );
}

#[test]
fn a_build_embeds_a_script_with_all_its_kinds_and_so_does_a_stamp() {
    let mut editor = with_script(editor_of(false, ""), HURDLE);
    editor.apply(Edit::Place(own(&editor, "hurdle", [4, 0, 4]))).unwrap();
    let text = Document::new(editor.build().clone()).to_ron().unwrap();
    let reopened = Document::from_ron(&text, &Packs::default()).unwrap();
    assert_eq!(reopened.to_ron().unwrap(), text);

    let mut pasted = editor_of(false, "");
    let group = pasted.adopt(&reopened.build).unwrap().unwrap();
    pasted.apply(Edit::PlaceGroup(group)).unwrap();
    for mut stranger in [Editor::new(reopened.build), pasted] {
        stranger.apply(Edit::Place(own(&stranger, "hurdle", [5, 0, 4]))).unwrap();
        assert_eq!(placed(stranger.build()), ["hurdle-1 4 0 4", "hurdle-2 5 0 4"]);
    }
}

#[test]
fn a_bulk_edit_and_a_fall_run_the_hooks_of_every_block() {
    let mut editor = with_script(editor_of(false, ""), HURDLE);
    editor.apply(Edit::Lay(Layout::new(Shape::Box, own(&editor, "hurdle", [0, 0, 0]), Cell::new(19, 0, 19)))).unwrap();
    editor.apply(Edit::Place(own(&editor, "hurdle", [21, 6, 5]))).unwrap();
    editor.apply(Edit::Place(own(&editor, "hurdle", [22, 0, 5]))).unwrap();
    editor.apply(Edit::Gravity(true)).unwrap();
    let names = placed(editor.build());
    assert!(
        names.iter().filter(|name| name.starts_with("hurdle-15 ")).count() == 18 * 18
            && names.contains(&"hurdle-1 21 0 5".to_owned())
    );
}

#[test]
fn a_sapling_grows_a_tree_or_says_that_it_has_no_room() {
    let mut editor = editor_of(true, r#"(kind: "sapling", at: (9, 0, 9)), (kind: "sapling", at: (0, 0, 0))"#);
    assert_eq!(
        (use_at(&mut editor, [0, 0, 0]), editor.undo()),
        (vec!["The sapling needs more room to grow".to_owned()], None)
    );
    use_at(&mut editor, [9, 0, 9]);
    let grown = placed(editor.build());
    assert!(grown[1] == "log 9 0 9" && editor.build().extent().unwrap().size.y >= 9, "{grown:?}");
    editor.undo();
    use_at(&mut editor, [9, 0, 9]);
    assert_eq!(placed(editor.build()), grown, "the same place grows the same tree");
}

#[test]
fn a_lever_raises_a_portcullis_for_a_knight_and_lowers_it_again() {
    for turns in 0..4 {
        let entries = format!(
            r#"(kind: "lever", at: (1, 0, 1)), (kind: "portcullis", at: (5, 0, 5), turns: {turns}), (kind: "cube", at: (5, 5, 5))"#
        );
        let mut editor = editor_of(true, &entries);
        let (before, gateway) = (placed(editor.build()), if turns % 2 == 0 { [7, 0, 5] } else { [5, 0, 7] });
        use_at(&mut editor, [1, 0, 1]);
        editor.apply(Edit::Place(block("knight", gateway))).unwrap();
        assert_eq!(use_at(&mut editor, [1, 0, 1]), ["Something is in the way of the portcullis"]);
        editor.undo();
        editor.undo();
        use_at(&mut editor, [1, 0, 1]);
        assert_eq!(placed(editor.build()), before);
    }
}

#[test]
fn a_raised_portcullis_that_is_carried_by_its_top_arrives_whole() {
    let mut editor = editor_of(false, r#"(kind: "lever", at: (1, 0, 1)), (kind: "portcullis", at: (5, 0, 5))"#);
    use_at(&mut editor, [1, 0, 1]);
    let top = at_cell(&editor, [5, 4, 5]);
    editor.apply(Edit::Move(top, top.moved_to(Cell::new(5, 0, 9)))).unwrap();
    assert_eq!(placed(editor.build()), ["lever 1 0 1", "portcullis 5 0 9"]);
}

#[test]
fn seeds_lay_out_a_stair_that_a_knight_can_climb_and_a_path() {
    let mut editor = editor_of(
        true,
        r#"(kind: "knight", at: (0, 0, 0)), (kind: "stair-seed", at: (9, 0, 9)), (kind: "path-seed", at: (20, 0, 28))"#,
    );
    use_at(&mut editor, [9, 0, 9]);
    assert!(crate::rules::knight::route(editor.build(), at_cell(&editor, [0, 0, 0]), Cell::new(9, 16, 9)).is_some());
    use_at(&mut editor, [20, 0, 28]);
    assert_eq!(placed(editor.build()).iter().filter(|name| name.starts_with("paving")).count(), 10);
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn the_lua_fence_joins_as_the_built_in_one_does_whatever_the_order(toggles in prop::collection::vec([0..4, 0..3, 0..4], 0..50)) {
        let (mut scripted, mut built_in) = (with_script(editor_of(false, ""), HURDLE), editor_of(false, ""));
        for at in toggles {
            let toggle = |editor: &mut Editor, name| {
                let edit = editor.build().block_at(Cell(at.into())).map_or(Edit::Place(own(editor, name, at)), Edit::Remove);
                editor.apply(edit).is_ok()
            };
            prop_assert_eq!(toggle(&mut scripted, "hurdle"), toggle(&mut built_in, "fence"));
            let by_name = |block: Block| (block.at, scripted.build().catalog()[block.kind].name().trim_start_matches("hurdle").trim_start_matches('-').parse().unwrap_or(0));
            let expected: Vec<_> = built_in.build().blocks().map(|fence| (fence.at, joins(built_in.build(), fence).bits())).collect();
            prop_assert_eq!(scripted.build().blocks().map(by_name).collect::<Vec<_>>(), expected);
        }
    }
}

#[test]
fn minus_zero_is_a_whole_number() {
    let source = "define_kind { name = 'x', weight = -0, boxes = { { from = -vec(0, 0, 0), to = { 16, 16, 16 } } } }";
    assert_eq!(pack(source).unwrap().kinds[0].weight(), 0);
    let mut editor = editor_of(false, "");
    place_with(&mut editor, "change_block(-vec(0, 0, 0), { kind = 'bar', turns = -block.turns })").unwrap();
    assert_eq!(placed(editor.build())[0], "bar 0 0 0");
}

#[test]
fn a_list_keeps_every_item_in_order_wherever_its_numbers_begin_and_whatever_its_gaps() {
    let faces_with = |boxes: &str| {
        let step = "local function step(i) return { from = vec(5 * i, 0, 0), to = vec(5 * i + 4, 5 * i + 5, 16) } end";
        pack(&format!("{step} define_kind {{ name = 'x', boxes = {boxes} }}"))
            .map(|pack| format!("{:?}", pack.kinds[0].showcase()))
    };
    let clean = faces_with("{ step(0), step(1), step(2) }").unwrap();
    assert_ne!(faces_with("{ step(1), step(2) }").unwrap(), clean);
    for boxes in [
        "{ [0] = step(0), step(1), step(2) }",
        "{ step(0), nil, step(1), nil, nil, step(2) }",
        "{ [-3] = step(0), [0.5] = step(1), [90] = step(2) }",
        "table.pack(step(0), step(1), step(2))",
    ] {
        assert_eq!(faces_with(boxes).unwrap(), clean, "{boxes}");
    }
    assert!(faces_with("{ step(0), top = step(1) }").unwrap_err().contains("a list of items and a field, `top`"));
}

#[test]
fn what_the_top_level_prints_is_told_once_when_the_pack_is_read() {
    let source = "print('hello', 1) define_kind { name = 'charm', on_use = 'used' } function used() print('used') end";
    let mut packs = Packs::default();
    packs.insert("mine", r#"(version: 1, script: "magic.lua")"#, &[("magic.lua", source.as_bytes())]).unwrap();
    assert_eq!(
        (packs.take_messages(), packs.take_messages()),
        (vec![r#"pack "mine" says: hello 1"#.to_owned()], vec![])
    );

    let mut editor = with_script(editor_of(false, ""), source);
    editor.apply(Edit::Place(own(&editor, "charm", [4, 0, 4]))).unwrap();
    assert_eq!(use_at(&mut editor, [4, 0, 4]), ["used"]);
}
