//! The packs that a build carries with it.

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::Kind;
use super::kind::Origin;
use super::pack::{Flaw, MAX_KINDS, Pack, check_hooks};
use super::picture::PixelBudget;
use super::schema::KindSpec;
use crate::script::Script;

/// Custom kinds, their pictures and their script, as a build's file holds them.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename = "Pack", deny_unknown_fields)]
pub(crate) struct EmbeddedPack {
    kinds: Vec<KindSpec>,
    /// PNG files in base64, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pictures: BTreeMap<String, String>,
    /// The pack's script. It does not run until one of its hooks is called, so the kinds that it defines are saved in
    /// `kinds` too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    script: Option<Script>,
}

impl EmbeddedPack {
    /// Groups kinds into packs for saving. Kinds share a pack unless the pack is full, their scripts differ, or they
    /// use one name for different pictures.
    ///
    /// This fails if the pictures are too large for [`open`](Self::open), so that no build is saved that cannot be
    /// opened.
    pub(crate) fn gather(kinds: &[&Kind]) -> Result<Vec<Self>, String> {
        let mut budget = PixelBudget::default();
        let mut packs: Vec<Self> = Vec::new();
        for kind in kinds {
            let encoded =
                kind.pictures.iter().map(|(name, picture)| (name.clone(), BASE64_STANDARD.encode(&picture.png)));
            let pictures: Vec<_> = encoded.collect();
            let can_share = |pack: &Self| {
                pack.kinds.len() < MAX_KINDS
                    && pack.script.as_ref() == kind.script.as_deref()
                    && pictures.iter().all(|(name, png)| pack.pictures.get(name).is_none_or(|known| known == png))
            };
            let index = packs.iter().position(can_share).unwrap_or_else(|| {
                packs.push(Self { script: kind.script.as_deref().cloned(), ..Self::default() });
                packs.len() - 1
            });
            for (_, picture) in kind.pictures.iter().filter(|(name, _)| !packs[index].pictures.contains_key(*name)) {
                budget.spend(picture.width, picture.height).map_err(|error| error.to_string())?;
            }
            packs[index].kinds.push(kind.spec.clone());
            packs[index].pictures.extend(pictures);
        }
        Ok(packs)
    }

    /// Compiles the kinds in all of a build's packs.
    pub(crate) fn open(packs: &[Self]) -> Result<Vec<Arc<Kind>>, String> {
        let mut budget = PixelBudget::default();
        let mut kinds = Vec::new();
        for pack in packs {
            let mut read = |name: &str| {
                let encoded = pack.pictures.get(name).ok_or("the build does not hold it")?;
                BASE64_STANDARD.decode(encoded).map_err(|error| format!("it is not base64 ({error})"))
            };
            let script = pack.script.clone().map(Arc::new);
            let opened = check_hooks(&pack.kinds, |_| script.is_some())
                .and_then(|()| Pack::compile(&pack.kinds, &Origin::Pack, script.as_ref(), &mut read, &mut budget));
            kinds.extend(opened.map_err(|Flaw { cause, .. }| format!("embedded {cause}"))?.kinds);
        }
        Ok(kinds)
    }
}
