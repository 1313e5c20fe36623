//! Where in a profile a library item stands. Stored for deleted items, so its names never change.

use serde::{Deserialize, Serialize};

use super::profile::IdList;
use super::{Kind, Member, PersonaChoice, ProfilePatch};

/// One place of an item in a profile or in the defaults.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Placement {
    /// At this index in the list for its kind.
    #[serde(rename = "listed")]
    Listed(usize),
    /// As the preset or the persona.
    #[serde(rename = "chosen")]
    Chosen,
    /// At this index among a group's members.
    #[serde(rename = "member")]
    Member(usize, Member),
    /// In `without`.
    #[serde(rename = "left_out")]
    LeftOut,
}

impl ProfilePatch {
    /// Returns the places that [`Self::without_item`] takes an item out of.
    pub fn placements_of(&self, id: &str) -> Vec<Placement> {
        let mut placements = Vec::new();
        let mut lists = [&self.books, &self.regex, &self.scripts].into_iter().flatten();
        placements.extend(lists.find_map(|list| list.iter().position(|own| own == id)).map(Placement::Listed));
        if self.has_preset(id) || self.has_persona(id) {
            placements.push(Placement::Chosen);
        }
        if !self.needs_card(id) {
            let member = self.members().iter().enumerate().find(|(_, member)| member.card == id);
            placements.extend(member.map(|(index, member)| Placement::Member(index, member.clone())));
        }
        if self.without.iter().any(|own| own == id) {
            placements.push(Placement::LeftOut);
        }
        placements
    }

    /// Puts an item in a place. Returns `false` if it is there already, or another has been chosen for it.
    pub fn place(&mut self, id: &str, kind: Kind, placement: &Placement) -> bool {
        match (placement, kind) {
            (Placement::Listed(index), Kind::Book) => insert(&mut self.books, *index, id),
            (Placement::Listed(index), Kind::Regex) => insert(&mut self.regex, *index, id),
            (Placement::Listed(index), Kind::Script) => insert(&mut self.scripts, *index, id),
            (Placement::Chosen, Kind::Preset) if self.preset.is_none() => {
                self.preset = Some(Some(id.into()));
                true
            }
            (Placement::Chosen, Kind::Persona) if self.persona.is_none() => {
                self.persona = Some(PersonaChoice::Library(id.into()));
                true
            }
            (Placement::Member(index, member), Kind::Card) if self.card.is_none() && !self.has_member(id) => {
                let members = self.settings.members.get_or_insert_default();
                members.insert(members.len().min(*index), Member { card: id.into(), ..member.clone() });
                true
            }
            (Placement::LeftOut, _) if self.without.iter().all(|own| own != id) => {
                self.without.push(id.into());
                true
            }
            _ => false,
        }
    }

    /// Returns every library id that the fields name, to be changed in place.
    pub fn ids_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let persona = match &mut self.persona {
            Some(PersonaChoice::Library(id)) => Some(id),
            _ => None,
        };
        let single = [self.card.as_mut(), self.preset.as_mut().and_then(Option::as_mut), persona];
        let lists = [&mut self.books, &mut self.regex, &mut self.scripts].into_iter().flatten().flatten();
        let members = self.settings.members.iter_mut().flatten().map(|member| &mut member.card);
        single.into_iter().flatten().chain(lists).chain(members).chain(&mut self.without)
    }
}

fn insert(list: &mut IdList, index: usize, id: &str) -> bool {
    let ids = list.get_or_insert_default();
    let is_missing = ids.iter().all(|own| own != id);
    if is_missing {
        ids.insert(ids.len().min(index), id.into());
    }
    is_missing
}
