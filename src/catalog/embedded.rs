//! The packs that a build carries with it.

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::kind::Origin;
use super::pack::{InvalidKind, MAX_KINDS, Pack, check_hooks};
use super::picture::PictureDecoder;
use super::schema::KindSpec;
use super::{Kind, Picture};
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
    /// Groups kinds into packs for saving. Each picture is encoded once for each pack that has it.
    pub(crate) fn gather(kinds: &[&Kind]) -> Vec<Self> {
        let encoded = |(name, picture): (&str, &Picture)| (name.to_owned(), BASE64_STANDARD.encode(&picture.png));
        let pack = |plan: PackPlan| Self {
            kinds: plan.kinds.iter().map(|kind| kind.spec.clone()).collect(),
            pictures: plan.pictures.into_iter().map(encoded).collect(),
            script: plan.script.cloned(),
        };
        PackPlan::for_kinds(kinds).into_iter().map(pack).collect()
    }

    /// Compiles the kinds in all of a build's packs.
    pub(crate) fn open(packs: &[Self]) -> Result<Vec<Arc<Kind>>, String> {
        let mut decoder = PictureDecoder::default();
        let mut kinds = Vec::new();
        for pack in packs {
            let mut read = |name: &str| {
                let encoded = pack.pictures.get(name).ok_or("the build does not hold it")?;
                BASE64_STANDARD.decode(encoded).map_err(|error| format!("it is not base64 ({error})"))
            };
            let script = pack.script.clone().map(Arc::new);
            let opened = check_hooks(&pack.kinds, |_| script.is_some())
                .and_then(|()| Pack::compile(&pack.kinds, &Origin::Pack, script.as_ref(), &mut read, &mut decoder));
            kinds.extend(opened.map_err(|InvalidKind { cause, .. }| format!("embedded {cause}"))?.kinds);
        }
        Ok(kinds)
    }
}

/// What one embedded pack will hold.
#[derive(Default)]
pub(super) struct PackPlan<'a> {
    kinds: Vec<&'a Kind>,
    pub pictures: BTreeMap<&'a str, &'a Picture>,
    pub script: Option<&'a Script>,
}

/// A kind is offered to at most this many packs before it starts a new one. Otherwise thousands of kinds that each
/// have their own "top.png" would take quadratic time.
const PACKS_TRIED: usize = 16;

impl<'a> PackPlan<'a> {
    /// Kinds share a pack unless the pack is full, their scripts differ, or they use one name for different pictures.
    pub(super) fn for_kinds(kinds: &[&'a Kind]) -> Vec<Self> {
        let mut plans: Vec<Self> = Vec::new();
        let mut plans_by_script = FxHashMap::<_, Vec<usize>>::default();
        for &kind in kinds {
            let script = kind.script.as_deref();
            let candidates = plans_by_script.entry(script.map(Script::hash)).or_default();
            let mut latest = candidates[candidates.len().saturating_sub(PACKS_TRIED)..].iter().copied();
            let index = latest.find(|&index| plans[index].can_take(kind)).unwrap_or(plans.len());
            if index == plans.len() {
                candidates.push(index);
                plans.push(Self { script, ..Self::default() });
            }
            plans[index].kinds.push(kind);
            plans[index].pictures.extend(kind.pictures.iter().map(|(name, picture)| (&**name, &**picture)));
        }
        plans
    }

    fn can_take(&self, kind: &Kind) -> bool {
        self.kinds.len() < MAX_KINDS
            && kind.pictures.iter().all(|(name, own)| self.pictures.get(&**name).is_none_or(|known| **known == **own))
    }
}
