//! Fills in the pictures and names of builds, which are read on another thread, one build at a time.

use std::path::PathBuf;
use std::time::SystemTime;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};

use crate::files::{Plot, Preview, SAMPLES};
use crate::game::folders::Folders;
use crate::game::packs::InstalledPacks;
use crate::game::scene::to_image;
use crate::game::step::Step;
use crate::game::ui::widgets::{padded, shortened};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Thumbnails>().add_systems(Update, (read, fill_in).chain().in_set(Step::Show));
}

/// The build that a UI node shows. An image node gets the build's picture, and a text node gets its name.
#[derive(Component, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    File(PathBuf, Option<SystemTime>),
    Sample(usize),
    Plot(Plot),
}

/// A node of some width that gets a build's picture.
pub(super) fn framed_picture(subject: Subject, width: f32) -> impl Bundle {
    let aspect_ratio = Some(Preview::SIZE.x as f32 / Preview::SIZE.y as f32);
    (
        subject,
        ImageNode::new(bevy::image::TRANSPARENT_IMAGE_HANDLE).with_mode(NodeImageMode::Stretch),
        Node { width: px(width), aspect_ratio, padding: UiRect::ZERO, ..padded(default(), 8.0, 0.0) },
        BackgroundColor(Color::srgb(0.78, 0.87, 0.93)),
        Pickable::IGNORE,
    )
}

/// A text that shows at most this many characters of a name.
#[derive(Component)]
pub(super) struct Caption(pub usize);

#[derive(Resource, Default)]
pub(super) struct Thumbnails {
    /// The name and picture of each build that has been read. An unreadable file has `None`, and its error is reported
    /// only if the player opens it.
    known: HashMap<Subject, Option<(String, Handle<Image>)>>,
    reading: Option<(Subject, Task<Option<Preview>>)>,
}

impl Thumbnails {
    pub(super) fn name(&self, subject: &Subject) -> Option<&str> {
        self.known.get(subject)?.as_ref().map(|(name, _)| name.trim()).filter(|name| !name.is_empty())
    }

    /// Forgets everything that was read from files. A renamed build keeps its modification time and may keep its path,
    /// so its entry would otherwise look up to date.
    pub(super) fn forget_files(&mut self) {
        self.known.retain(|subject, _| matches!(subject, Subject::Sample(_)));
        self.reading = None;
    }
}

fn read(
    folders: Res<Folders>,
    installed: Res<InstalledPacks>,
    pictures: Query<(&Subject, &UiGlobalTransform), With<ImageNode>>,
    mut thumbnails: ResMut<Thumbnails>,
    mut images: ResMut<Assets<Image>>,
) {
    let Thumbnails { known, reading } = &mut *thumbnails;
    if let Some((subject, task)) = reading {
        let Some(preview) = check_ready(task) else { return };
        known.insert(
            subject.clone(),
            preview.map(|preview| (preview.name, images.add(to_image(Preview::SIZE, &preview.pixels)))),
        );
    }
    // Pictures that are scrolled into view are read first.
    let wanted = pictures.iter().filter(|(subject, _)| !known.contains_key(*subject));
    *reading = wanted.min_by_key(|(_, place)| place.translation.y.abs() as u32).map(|(subject, _)| {
        let (own, home, packs) = (subject.clone(), folders.0.clone(), installed.0.clone());
        let task = IoTaskPool::get().spawn(async move {
            match own {
                Subject::File(path, _) => home.preview(&path, &packs).ok(),
                Subject::Sample(index) => SAMPLES[index].preview().ok(),
                Subject::Plot(plot) => plot.preview().ok(),
            }
        });
        (subject.clone(), task)
    });
}

fn fill_in(
    thumbnails: Res<Thumbnails>,
    mut pictures: Query<(&Subject, &mut ImageNode)>,
    mut captions: Query<(&Subject, &Caption, &mut Text)>,
) {
    for (subject, picture) in &mut pictures {
        if let Some(Some((_, image))) = thumbnails.known.get(subject) {
            picture.map_unchanged(|picture| &mut picture.image).set_if_neq(image.clone());
        }
    }
    for (subject, &Caption(most), mut text) in &mut captions {
        thumbnails.name(subject).map(|name| text.set_if_neq(Text(shortened(name, most))));
    }
}
