//! Applies the rules of the player's packs, and then the game's own, to choose what a Minecraft block becomes.

use std::sync::LazyLock;

use glam::IVec3;
use wildmatch::WildMatch;

use super::METRE;
use super::state::BlockState;
use crate::catalog::{Catalog, Colour, KindId, MinecraftRules, Placement, ShapeRule};
use crate::text::{self, folded};

static BUILT_IN: LazyLock<MinecraftRules> = LazyLock::new(|| {
    text::parse(include_str!("../../../assets/minecraft/rules.ron")).expect("the built-in rules are valid")
});

/// The kind of a block that has no rule, or whose rule names no kind.
pub(super) const PLAIN_CUBE: &str = "cube";
const UNKNOWN_COLOUR: Colour = Colour::hex(0xcfc8bb);

/// What one block state becomes.
#[derive(Clone, Debug)]
pub(super) struct Target {
    pub state: BlockState,
    pub placement: Placement,
    pub kind: KindId,
    /// The kind for half a door or a bed.
    pub alone: KindId,
    pub colour: Colour,
    pub lack: Option<Lack>,
}

/// Why a block had to become a plain cube.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Lack {
    Rule,
    /// Its rule names this kind, which is not installed or is too large.
    Kind(String),
}

pub(super) struct Mapping<'a> {
    /// Each rule with its patterns. The first that matches counts.
    shapes: Vec<(&'a ShapeRule, Vec<WildMatch>)>,
    /// Each material rule's words with an underscore before and after, its material and its colour.
    materials: Vec<(String, Option<&'a str>, Option<Colour>)>,
}

/// The most cells that a kind may take if it is placed in some way.
fn room_for(placement: Placement) -> IVec3 {
    match placement {
        Placement::Door => IVec3::new(METRE, 2 * METRE, METRE),
        Placement::Bed => IVec3::new(METRE, METRE, 2 * METRE),
        Placement::Post => IVec3::new(1, METRE, 1),
        _ => IVec3::splat(METRE),
    }
}

impl<'a> Mapping<'a> {
    pub(super) fn new(of_packs: impl Iterator<Item = &'a MinecraftRules>) -> Self {
        let all: Vec<_> = of_packs.chain([&*BUILT_IN]).collect();
        let with_patterns =
            |rule: &'a ShapeRule| (rule, rule.names.iter().map(|name| WildMatch::new(&folded(name))).collect());
        let materials = all.iter().flat_map(|rules| &rules.materials).flat_map(|rule| {
            rule.words.iter().map(|words| (format!("_{}_", folded(words)), rule.material.as_deref(), rule.colour))
        });
        Self {
            shapes: all.iter().flat_map(|rules| &rules.shapes).map(with_patterns).collect(),
            materials: materials.collect(),
        }
    }

    /// A pattern is held against the name with its namespace too, so that a rule can be for one mod.
    fn shape_of(&self, state: &BlockState) -> Option<&'a ShapeRule> {
        let (short_name, full_name) = (state.short_name(), state.name.to_lowercase());
        let is_named = |pattern: &WildMatch| {
            pattern.matches(if pattern.pattern_chars().contains(&':') { &full_name } else { &short_name })
        };
        let holds =
            |(key, value): (&String, &String)| state.get(key).is_some_and(|own| WildMatch::new(value).matches(own));
        let found =
            self.shapes.iter().find(|(rule, patterns)| rule.when.iter().all(holds) && patterns.iter().any(is_named));
        found.map(|&(rule, _)| rule)
    }

    pub(super) fn placement_of(&self, state: &BlockState) -> Placement {
        self.shape_of(state).map(|rule| rule.place).unwrap_or_default()
    }

    pub(super) fn target(&self, state: BlockState, catalog: &Catalog) -> Target {
        let words = format!("_{}_", state.short_name());
        let mut matching = self.materials.iter().filter(|(own, ..)| words.contains(own));
        let (material, colour) = (matching.clone().find_map(|rule| rule.1), matching.find_map(|rule| rule.2));
        let cube = catalog.find(PLAIN_CUBE).expect("it is built in");
        let plain = |lack, state| {
            let colour = colour.unwrap_or(UNKNOWN_COLOUR);
            Target { state, placement: Placement::Fill, kind: cube, alone: cube, colour, lack: Some(lack) }
        };
        let Some(rule) = self.shape_of(&state) else { return plain(Lack::Rule, state) };

        let fitting = |name: Option<&String>, placement| {
            let name = name.map_or(PLAIN_CUBE, String::as_str);
            let fits =
                |&id: &KindId| catalog[id].size().cmple(room_for(placement)).all() && catalog[id].parts().is_empty();
            catalog.find(&folded(name)).filter(fits).ok_or_else(|| Lack::Kind(name.to_owned()))
        };
        let of_its_material =
            material.and_then(|material| rule.by_material.iter().find(|(own, _)| folded(own) == folded(material)));
        let name = of_its_material.map(|(_, kind)| kind).or(rule.kind.as_ref());
        match (fitting(name, rule.place), fitting(rule.alone.as_ref(), Placement::Fixture)) {
            (Ok(kind), Ok(alone)) => {
                let colour = rule.colour.or(colour).unwrap_or(catalog[kind].colour());
                Target { state, placement: rule.place, kind, alone, colour, lack: None }
            }
            (Err(lack), _) | (_, Err(lack)) => plain(lack, state),
        }
    }
}
