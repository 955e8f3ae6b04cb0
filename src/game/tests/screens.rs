use KeyCode::*;
use bevy::ui_widgets::Scrollbar;

use super::*;

#[test]
fn text_that_is_hidden_does_not_count_as_shown() {
    let mut game = Game::with("");
    assert!(game.key(F3).shows("parcels in use"));
    assert!(!game.key(F3).shows("parcels in use"), "its panel is invisible");
    assert!(!game.key(KeyB).shows("No block has that name"), "its node is not displayed");
    assert!(game.type_in("zzz").shows("No block has that name"));
}

#[test]
fn a_line_break_that_is_pasted_into_a_field_does_not_hide_its_text() {
    use bevy::text::{EditableText, TextEdit};

    let mut game = Game::with("");
    let world = game.key(Escape).choose("Save as…").app.world_mut();
    world.query::<&mut EditableText>().single_mut(world).unwrap().queue_edit(TextEdit::Insert("My\nyard\r\n".into()));
    let world = game.frames(4).app.world_mut();
    assert_eq!(world.query::<&EditableText>().single(world).unwrap().value().to_string(), "My yard");
}

#[test]
fn a_list_has_a_scrollbar_for_as_long_as_it_overflows() {
    let bars = |game: &mut Game| {
        let world = game.frames(5).app.world_mut();
        let mut bars = world.query::<(&Scrollbar, &Node, &ChildOf)>();
        bars.iter(world).filter(|(bar, node, parent)| node.display != Display::None && bar.target == parent.0).count()
    };
    let mut game = Game::with("");
    let with_all_kinds = bars(game.key(KeyB));
    assert_eq!(bars(game.type_in("ladder")) + 1, with_all_kinds);
}
