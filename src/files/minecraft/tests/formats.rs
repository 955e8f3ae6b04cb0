//! The four formats, and their limits.

use std::io::Write;

use fastnbt::{ByteArray, nbt};
use flate2::write::GzEncoder;

use super::super::Figures;
use super::*;
use crate::testing::placed;

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut file = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    file.write_all(bytes).unwrap();
    file.finish().unwrap()
}

#[test]
fn every_format_gives_the_same_build_packed_or_not() {
    let expected = build_from(&hut());
    for (index, file) in hut_in_every_format().into_iter().enumerate() {
        for document in [opened(&file), opened(&gzipped(&file))] {
            assert_eq!(Vec::from_iter(document.build.blocks()), Vec::from_iter(expected.blocks()), "format {index}");
            assert_eq!(
                (document.minecraft, document.warnings()),
                (Some(Figures { blocks: 16, size: [5, 3, 5] }), vec![])
            );
        }
    }
}

#[test]
fn a_file_opens_by_what_is_inside_whichever_of_the_extensions_it_has() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["Hut.schem", "Hut.SCHEMATIC", "Hut.nbt", "Hut.litematic"] {
        std::fs::write(folder.path().join(name), gzipped(&files::litematic(&hut()))).unwrap();
        let document = Document::load(&folder.path().join(name), &Packs::default()).unwrap();
        assert_eq!((&*document.name, document.build), ("Hut", build_from(&hut())));
    }
}

#[test]
fn indices_of_two_bytes_and_indices_that_straddle_words_are_read() {
    let states: Vec<_> =
        (0..300).map(|index| format!("{}[n={index}]", ["stone", "oak_planks", "bricks"][index % 3])).collect();
    let blocks: Vec<_> = (0..).zip(&states).map(|(index, state)| ([index % 20, 0, index / 20], &**state)).collect();
    let expected = opened(&files::structure(&blocks, false)).build;
    assert_eq!(expected.count(), 300);
    assert_eq!([build_from(&blocks), opened(&files::litematic(&blocks)).build], [expected.clone(), expected]);
}

#[test]
fn a_model_is_cropped_to_what_is_not_air() {
    let airs = ["cave_air", "void_air", "structure_void", "barrier", "light[level=3]"];
    let blocks: Vec<_> = (0..).zip(airs).map(|(x, air)| ([2 * x, 0, 0], air)).chain([([3, 4, 5], "stone")]).collect();
    assert_eq!(
        placed(&build_from(&blocks)),
        placed(&crate::testing::build_of([crate::testing::block("stone", [0; 3])]))
    );
    let unseen = opened(&files::sponge(&blocks[..5], 2));
    assert_eq!(unseen.minecraft, Some(Figures { blocks: 2, size: [0; 3] }));
    assert_eq!(unseen.warnings(), ["invisible blocks such as barriers were left out (2)"]);
}

#[test]
fn sizes_are_unsigned_and_a_build_may_be_a_kilometre_wide() {
    assert_eq!(build_from(&[([39_000, 0, 0], "stone"), ([40_023, 0, 0], "stone")]).extent().unwrap().size.x, 2048);
    let error = refusal(&files::sponge(&[([0, 0, 0], "stone"), ([1024, 0, 0], "stone")], 2));
    assert_eq!(error.to_string(), "it is 1025 × 1 × 1 blocks, and the limit is 1024 × 256 × 1024");
}

#[test]
fn names_from_before_the_flattening_read_as_the_present_ones() {
    let old = [
        "log[variant=spruce,axis=x]",
        "wool[color=silver]",
        "stonebrick[variant=stonebrick]",
        "wooden_slab[variant=birch,half=top]",
        "grass[snowy=false]",
    ];
    let new = ["spruce_log[axis=x]", "light_gray_wool", "stone_bricks", "birch_slab[type=top]", "grass_block"];
    let [old, new] = [old, new].map(|states| Vec::from_iter((0..).map(|x| [x, 0, 0]).zip(states)));
    assert_eq!(opened(&files::structure(&old, true)).build, build_from(&new));
}

#[test]
fn every_numbered_block_is_known_and_a_mods_number_is_named() {
    let numbers = (1..=255).filter(|number| ![253, 254].contains(number));
    let blocks: Vec<_> =
        numbers.flat_map(|number| (0..16).map(move |data| ([number.into(), 0, data.into()], number, data))).collect();
    let remark = opened(&files::mcedit(&blocks)).import_remark.unwrap();
    assert!(!remark.contains("plain cubes"), "{remark}");
    let remark = opened(&files::mcedit(&[([0, 0, 0], 0x301, 0), ([1, 0, 0], 0xa01, 0)])).import_remark.unwrap();
    assert!(remark.ends_with("number_2561, number_769"), "{remark}");
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let whole = files::sponge(&hut(), 2);
    let sponge = |width: i16, data: Vec<i8>| {
        let (one, palette) = (1_i16, nbt!({"minecraft:stone": 0}));
        files::bytes(
            &nbt!({"Width": width, "Height": one, "Length": one, "Palette": palette, "BlockData": ByteArray::new(data)}),
        )
    };
    for (file, cause) in [
        (Vec::new(), "not a schematic"),
        (gzipped(b"(version: 1)"), "not a schematic"),
        (files::bytes(&nbt!({"Data": {"LevelName": "World"}})), "not a Sponge or MCEdit schematic"),
        (whole[..whole.len() - 9].to_vec(), "cut short"),
        (gzipped(&whole)[..99].to_vec(), "cut short"),
        (files::sponge(&hut(), 4), "version 4"),
        (sponge(-1, vec![0; 9]), "fewer blocks than its size says"),
        (sponge(1, vec![5]), "not in the palette"),
        (sponge(1, vec![-1; 9]), "damaged"),
    ] {
        assert!(refusal(&file).to_string().contains(cause), "{cause}: {}", refusal(&file));
    }
}

#[test]
fn a_misnamed_schematic_and_one_from_the_bedrock_edition_are_told_what_they_are() {
    let (folder, bedrock) = (tempfile::tempdir().unwrap(), b"\x0a\0\0\x03\x0e\0format_version\x01\0\0\0\0".to_vec());
    for (name, file, cause) in [
        ("hut.gz", gzipped(&files::sponge(&hut(), 3)), "end its name with .schem"),
        ("hut.mcstructure", bedrock.clone(), "Bedrock Edition"),
        ("hut.nbt", bedrock, "Bedrock Edition"),
    ] {
        std::fs::write(folder.path().join(name), file).unwrap();
        let error = Document::load(&folder.path().join(name), &Packs::default()).unwrap_err().to_string();
        assert!(error.contains(cause), "{name}: {error}");
    }
}

#[test]
fn past_a_limit_comes_a_refusal() {
    let bomb = [gzipped(&[10, 0, 0, 7, 0, 0, 127, 0, 0, 0]), gzipped(&vec![0; 1 << 20]).repeat(300)].concat();
    assert_eq!(refusal(&bomb), SchematicError::TooLargeUnpacked);
    assert_eq!(refusal(&[10, 0, 0].repeat(100_000)), SchematicError::TooDeep);
    assert_eq!(
        refusal(&[&[10, 0, 0, 9, 0, 0][..], &[9, 0, 0, 0, 1].repeat(100_000)].concat()),
        SchematicError::TooDeep
    );
    assert!(refusal(&[10, 0, 0, 9, 0, 0, 0, 127, 255, 255, 255, 0]).to_string().contains("items of no type"));
    let palette = [&b"\x0a\0\0\x09\0\x07palette\x0a\0\x20\0\0"[..], &vec![0; 0x20_0001]].concat();
    assert_eq!(refusal(&palette), SchematicError::TooManyStates);

    let scattered = (0..9000)
        .map(|index| nbt!({"pos": vec![index % 64 * 16, index / 4096 * 16, index / 64 % 64 * 16], "state": 0}));
    let file = files::bytes(&nbt!({"palette": [{"Name": "stone"}], "blocks": Vec::from_iter(scattered)}));
    assert_eq!(refusal(&file), crate::build::Refusal::TooSpreadOut.into());
}
