//! Invites as people pass them on, and the keys that keep them good.

use proptest::prelude::*;

use super::super::keys::HostKeys;
use super::*;
use crate::files::Home;
use crate::testing::seeded;

const FROZEN: &str = include_str!("../../../tests/frozen/together-1/invite.txt");

fn frozen_keys() -> (tempfile::TempDir, Home, HostKeys) {
    let folder = tempfile::tempdir().unwrap();
    let (home, build) = (Home::at(folder.path()), folder.path().join("yard.ron"));
    crate::files::write_atomically(&home.keys_of(&build), include_bytes!("../../../tests/frozen/together-1/host.ron"))
        .unwrap();
    let keys = HostKeys::load(&home, &build).unwrap();
    (folder, home, keys)
}

#[test]
fn version_1_keys_still_give_their_invite_their_bans_and_their_roles() {
    let (_folder, home, keys) = frozen_keys();
    let invite = Invite {
        host: keys.secret_key().public(),
        token: keys.token(Role::Build),
        addresses: vec![([192, 0, 2, 7], keys.port).into()],
        relay: Some("https://relay.example.org".parse().unwrap()),
    };
    assert_eq!(invite.to_string(), FROZEN.trim());
    assert_eq!(keys.role_for(FROZEN.parse::<Invite>().unwrap().token), Some(Role::Build));

    std::fs::write(home.keys().join("player.ron"), include_bytes!("../../../tests/frozen/together-1/player.ron"))
        .unwrap();
    let profile = Profile::load(&home).unwrap();
    assert_eq!((profile.name(), keys.roles.get(&profile.identity_for(invite.host))), ("Ann", Some(&Role::Look)));
    assert_eq!(Vec::from_iter(keys.banned.values()), ["Vandal"]);
}

#[cfg(unix)]
#[test]
fn only_their_owner_can_read_the_keys() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path());
    HostKeys::load(&home, "yard.ron".as_ref()).unwrap().save().unwrap();
    Profile::default().save(&home).unwrap();
    let modes =
        home.keys().read_dir().unwrap().map(|file| file.unwrap().metadata().unwrap().permissions().mode() & 0o777);
    assert_eq!(Vec::from_iter(modes), [0o600; 2]);
}

#[test]
fn an_invite_is_found_however_it_was_pasted() {
    let (line, invite) = (FROZEN.trim(), FROZEN.parse::<Invite>().unwrap());
    let wrapped = format!("{}\r\n> {}", &line[..60], &line[60..]);
    for pasted in [
        format!("  {line}\r\n"),
        format!("\"{line}\""),
        format!("\u{feff}“{line}”."),
        format!("Come and see: `{line}` at eight"),
        line.to_uppercase(),
        wrapped,
    ] {
        assert_eq!(pasted.parse(), Ok(invite.clone()), "{pasted}");
    }
    assert_eq!("yard.ron".parse::<Invite>(), Err(InviteError::NotAnInvite));
    assert!(Invite::is_meant_by(&format!(" '{line}'.")) && !Invite::is_meant_by("blockyard:old.ron"));
    assert!(!format!("{invite:?}").contains("token"));
}

#[test]
fn an_invite_of_a_later_version_is_told_from_a_mistyped_one() {
    let bytes = [&[2, 7, 7][..], &crc32fast::hash(&[2, 7, 7]).to_le_bytes()].concat();
    assert_eq!(
        format!("blockyard:{}", data_encoding::BASE32_NOPAD.encode(&bytes)).parse::<Invite>(),
        Err(InviteError::Newer)
    );
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_wrong_letter_or_a_missing_end_is_called_mistyped(place in 10..FROZEN.trim().len(), letter in "[a-z0-9]") {
        let mut line = FROZEN.trim().to_owned();
        prop_assert_eq!(line[..place].parse::<Invite>(), Err(InviteError::Mistyped));
        line.replace_range(place..=place, &letter);
        prop_assert!(line == FROZEN.trim() || line.parse::<Invite>() == Err(InviteError::Mistyped));
    }
}
