//! The names of what a profile plays, so that a list need not ask for each.

use serde::Serialize;
use utoipa::ToSchema;

use crate::content::Profile;
use crate::http::ApiResult;
use crate::library::{Library, LibraryError};

/// What a list shows of the items that a profile plays. One that has left the library is left out.
#[derive(Serialize, ToSchema)]
pub struct ProfileItems {
    /// Its card, or its members.
    cards: Vec<ProfileItem>,
    #[schema(required)]
    preset: Option<ProfileItem>,
}

#[derive(Serialize, ToSchema)]
struct ProfileItem {
    id: String,
    name: String,
    has_portrait: bool,
}

impl ProfileItems {
    /// Looks up the items of a profile.
    pub async fn of(profile: &Profile, library: &Library) -> ApiResult<Self> {
        let members = profile.settings.members.iter().map(|member| &member.card);
        let ids: Vec<_> = profile.card.iter().chain(members).collect();
        let mut items = Self { cards: Vec::new(), preset: None };
        for id in ids {
            items.cards.extend(ProfileItem::find(id, library).await?);
        }
        if let Some(id) = &profile.preset {
            items.preset = ProfileItem::find(id, library).await?;
        }
        Ok(items)
    }
}

impl ProfileItem {
    async fn find(id: &str, library: &Library) -> ApiResult<Option<Self>> {
        match library.item(id).await {
            Ok(item) => Ok(Some(Self { has_portrait: item.has_portrait(), id: item.id, name: item.summary.name })),
            Err(LibraryError::NotFound(_)) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }
}
