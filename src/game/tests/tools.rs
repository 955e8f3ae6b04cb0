use KeyCode::*;

use super::*;
use crate::catalog::Colour;
use crate::game::scene::Sections;

/// An L of two cubes and a wedge, in front of the player.
const HUT: &str = r#"(kind: "cube", at: (12, 0, 8), repeat: (2, 1, 1)), (kind: "wedge", at: (12, 0, 10))"#;
const ON_THE_HUT: [f32; 3] = [7.5, 0.5, 5.0];

impl Game {
    pub(super) fn take(&mut self, tool: &str) -> &mut Self {
        self.key(KeyX).choose(tool)
    }

    pub(super) fn button(&mut self, state: ButtonState) -> &mut Self {
        self.send(MouseButtonInput { button: MouseButton::Left, state, window: self.window }).frames(2)
    }

    pub(super) fn drag(&mut self, from: [f32; 3], to: [f32; 3]) -> &mut Self {
        self.look_at(from).button(ButtonState::Pressed).look_at(to).frames(2)
    }

    pub(super) fn let_go(&mut self) -> &mut Self {
        self.button(ButtonState::Released)
    }

    pub(super) fn drawn(&self) -> Vec<Block> {
        self.get::<Sections>().drawn().blocks().collect()
    }

    pub(super) fn with_the_hut_selected() -> Self {
        let mut game = Self::with(HUT);
        game.take("Select").look_at(ON_THE_HUT).key(KeyE);
        game
    }

    pub(super) fn menu(&mut self, label: &str) -> &mut Self {
        self.mouse(MouseButton::Right).frames(1).choose(label)
    }
}

#[test]
fn a_wall_is_shown_while_it_is_dragged_and_is_one_step_that_says_how_many() {
    let mut game = Game::with("");
    game.key(Digit2).take("Wall").drag([5.25, 0.0, 5.25], [9.75, 0.0, 5.25]);
    assert_eq!((game.drawn().len(), game.placed().len()), (40, 0));
    assert!(game.wheel(-1.0).frames(2).shows("lay 30 blocks"));
    assert!(game.let_go().placed().len() == 30 && game.was_told("Laid 30 blocks"));
    assert_eq!((game.shortcut(KeyZ).placed(), game.drawn()), (vec![], vec![]));
}

#[test]
fn two_clicks_do_for_a_drag_and_a_right_click_cancels() {
    let mut game = Game::with("");
    game.take("Box").look_at([5.0, 0.0, 5.0]).click().look_at([7.0, 0.0, 3.0]).frames(1);
    assert_eq!((game.drawn().len(), game.mouse(MouseButton::Right).drawn().len()), (9, 0));
    assert_eq!(game.key(Digit7).take("Line").click().look_at([10.0, 0.0, 3.1]).click().placed()[0].0, "fence");
}

#[test]
fn the_line_tool_works_from_the_orbit_view_where_its_wheel_does_not_zoom() {
    let mut game = Game::orbiting("");
    game.take("Line").point_at([3.0, 0.0, 7.0]).button(ButtonState::Pressed).point_at([11.0, 0.0, 7.0]);
    assert_eq!(game.wheel(1.0).wheel(-1.0).wheel(-1.0).wheel(1.0).let_go().placed().len(), 5);
}

#[test]
fn a_stroke_of_the_brush_in_a_typed_colour_is_one_step() {
    let mut game = Game::with(r#"(kind: "voxel", at: (12, 0, 10), repeat: (8, 2, 1))"#);
    let (before, teal) = (game.blocks(), Colour::hex(0x12ab9c));
    let teal_among = |blocks: Vec<Block>| blocks.iter().filter(|block| block.colour == teal).count();
    game.take("Brush").key(KeyG).type_in("12aB9c").key(Enter).frames(2).drag([6.25, 0.25, 5.5], [8.25, 0.25, 5.5]);
    assert_eq!((teal_among(game.drawn()), teal_among(game.blocks())), (5, 0));
    assert!(teal_among(game.let_go().blocks()) == 5 && game.was_told("Painted 5 blocks"));
    assert_eq!(game.shortcut(KeyZ).blocks(), before);
}

#[test]
fn a_box_drawn_on_the_ground_selects_what_stands_in_it_to_fill_replace_and_delete() {
    let mut game = Game::with(HUT);
    game.key(Digit2).take("Select").drag([5.75, 0.0, 6.25], [8.75, 0.0, 4.25]).let_go();
    assert!(game.shows("3 blocks") && game.menu("Fill with voxel").was_told("Laid 46 blocks"));
    assert!(game.mouse(MouseButton::Right).key(Digit1).choose("Replace wedge with cube").was_told("Replaced 1 block"));
    assert!(game.key(Delete).was_told("Removed 49 blocks") && game.placed().is_empty());
    assert!(game.key(Delete).was_told("no blocks in the selection"));
    assert_eq!(game.shortcut(KeyZ).shortcut(KeyZ).shortcut(KeyZ).placed().len(), 3);
}

#[test]
fn a_selection_is_moved_as_a_block_is_with_a_turn_and_a_mirror() {
    let mut game = Game::with_the_hut_selected();
    let before = game.blocks();
    game.menu("Move").key(KeyM).look_at([11.0, 0.0, 4.0]).click();
    assert_eq!(game.placed(), [placed("cube", [20, 0, 6]), placed("cube", [22, 0, 6]), placed("wedge", [22, 0, 8])]);
    assert!(game.was_told("Moved 3 blocks") && game.blocks()[2].orientation.is_mirrored());
    assert_eq!(game.shortcut(KeyZ).blocks(), before);
}

#[test]
fn what_is_cut_can_be_pasted_into_another_build() {
    let mut game = Game::with_the_hut_selected();
    assert_eq!(game.shortcut(KeyX).placed(), []);
    game.key(Escape).choose("New…").choose("Width +").choose("Start").choose("Discard").wait_for_disk();
    game.shortcut(KeyV).key(KeyR).look_at([8.0, 0.0, 4.0]).click();
    assert_eq!(game.placed(), [placed("cube", [14, 0, 6]), placed("cube", [14, 0, 8]), placed("wedge", [16, 0, 8])]);
    assert_eq!(game.build().size(), IVec3::new(2, 1, 1));
}

#[test]
fn pasted_houses_keep_to_their_lattice() {
    let mut game = Game::with(r#"(kind: "house", at: (12, 0, 4)), (kind: "voxel", at: (11, 0, 4))"#);
    game.take("Select")
        .look_at([7.0, 1.0, 4.0])
        .key(KeyE)
        .shortcut(KeyC)
        .shortcut(KeyV)
        .look_at([12.1, 0.0, 5.6])
        .click();
    assert!(game.placed().contains(&placed("house", [24, 0, 8])), "{:?}", game.placed());
}

#[test]
fn a_stamp_is_kept_for_other_builds_and_its_name_is_text() {
    let mut game = Game::with_the_hut_selected();
    game.menu("Keep as a stamp…").type_in("../hut").key(Enter).until_told("Kept the stamp");
    let mut game = game.restart();
    game.take("Stamps…").choose("hut").wait_for_disk().look_at([11.0, 0.0, 4.0]).click();
    assert!(game.placed().len() == 6 && game.home.path().join("stamps/hut.ron").exists());
}

#[test]
fn with_the_mirror_up_both_sides_are_built_and_removed_in_one_step() {
    let mut game = Game::with("");
    game.take("Mirror").look_at([8.2, 0.0, 4.0]).click().key(Digit1).look_at([6.0, 0.0, 5.0]).click();
    assert_eq!(game.placed(), [placed("cube", [11, 0, 9]), placed("cube", [19, 0, 9])]);
    assert_eq!(game.look_at([6.0, 0.5, 5.0]).mouse(MouseButton::Right).placed(), []);
    assert_eq!(game.shortcut(KeyZ).placed().len(), 2);
    assert_eq!(game.take("Mirror").mouse(MouseButton::Right).mouse(MouseButton::Right).placed().len(), 1);
}

#[test]
fn growing_west_takes_the_player_along_with_the_blocks_and_can_be_undone() {
    let mut game = Game::with(HUT);
    game.key(Digit3).key(Escape).choose("Grow the yard…").choose("West").choose("Up").choose("Done");
    assert_eq!((game.placed()[0].clone(), game.feet().x), (placed("cube", [44, 0, 8]), 24.0));
    assert_eq!(
        (game.drawn(), game.held_kind(), game.build().size()),
        (game.blocks(), Some("plank"), IVec3::new(2, 2, 1))
    );
    assert_eq!(game.shortcut(KeyZ).shortcut(KeyZ).feet().x, 8.0);
}

#[test]
fn an_export_can_be_opened_or_taken_in_hand_and_is_never_saved_over() {
    let mut game = Game::with(HUT);
    game.key(Escape).choose("Export…").choose("MagicaVoxel (.vox)").until_told("plain cells for 1 block");
    game.key(Escape).choose("Export…").choose("glTF (.glb)").until_told("yard.glb");
    let (window, path_buf) = (game.window, game.home.path().join("exports/yard.vox"));
    let bytes = std::fs::read(&path_buf).unwrap();

    game.take("Stamps…").send(FileDragAndDrop::DroppedFile { window, path_buf: path_buf.clone() }).wait_for_disk();
    assert_eq!(game.held_kind(), Some("voxel"));
    game.shortcut(KeyO)
        .choose("Other files…")
        .type_in(path_buf.parent().unwrap().to_str().unwrap())
        .key(Enter)
        .frames(2)
        .choose("yard.vox")
        .wait_for_disk();
    assert_eq!(game.placed().len(), 24);
    game.key(Digit1).click().shortcut(KeyS).until_told("Saved yard.ron");
    assert_eq!(std::fs::read(&path_buf).unwrap(), bytes);
}

#[test]
fn a_large_build_is_meshed_nearest_first() {
    let mut game = Game::with("");
    let (window, path_buf) = (game.window, game.home.path().join("wide.ron"));
    std::fs::write(
        &path_buf,
        r#"(version: 1, parcels: (16, 1, 16), blocks: [(kind: "voxel", at: (0, 9, 0), repeat: (512, 1, 512))])"#,
    )
    .unwrap();
    game.send(FileDragAndDrop::DroppedFile { window, path_buf })
        .until("it opens", |game| game.get::<Sections>().pending() > 0);
    let nearest = game.get::<Sections>().queue().waiting().map(|section| section.origin().0.length_squared()).min();
    assert!(nearest > Some((6 * 32_i32).pow(2)), "{nearest:?}");
}
