//! Listing and reading items.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::Path;
use axum::response::IntoResponse;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::contents::{ItemDetails, ItemParts};
use super::describe::LibraryItem;
use crate::admin::{List, OwnerLibrary, Page, Query};
use crate::content::{Entry, Kind};
use crate::http::{ApiResult, Routes};
use crate::library::{Links, search_words};
use crate::store::library::{ItemFilter, ItemOrder, ItemPage};
use crate::words::Language;

/// Returns the routes that list and show items.
pub fn router() -> Routes {
    Routes::new().routes(routes!(items)).routes(routes!(item)).routes(routes!(entries)).routes(routes!(link))
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(default)]
struct LibraryQuery {
    /// Words in the id, name, creator, tags or file name.
    q: String,
    kind: Option<Kind>,
    /// Only the chats of this profile.
    profile: Option<String>,
    #[param(inline)]
    sort: ItemOrder,
    /// How many to pass over.
    offset: u32,
    /// Without it, all are given.
    limit: Option<u32>,
}

/// Some of the items that match.
#[derive(Serialize, ToSchema)]
struct LibraryListing {
    /// Always `list`.
    object: &'static str,
    data: Vec<LibraryItem>,
    /// How many match in all.
    total: u32,
    /// How many of each kind match, whichever `kind` was asked for.
    kinds: BTreeMap<String, u32>,
}

/// Lists the items, newest first.
#[utoipa::path(
    get, path = "/library", tag = "library",
    params(LibraryQuery, ("player" = Option<String>, Query, description = "For the admin: the player whose library to list")),
    responses((status = OK, body = LibraryListing)),
)]
async fn items(
    OwnerLibrary(library): OwnerLibrary,
    language: Language,
    Query(search): Query<LibraryQuery>,
) -> ApiResult {
    let LibraryQuery { q, kind, profile, sort, offset, limit } = search;
    let filter = ItemFilter { kind, words: search_words(&q), profile, order: sort, offset, limit };
    let ItemPage { items, counts } = library.items(&filter).await?;
    let total = match kind {
        Some(kind) => counts.get(kind.as_str()).copied().unwrap_or(0),
        None => counts.values().sum(),
    };
    let links = library.links_of(&Vec::from_iter(&items)).await?;
    Ok(tokio::task::block_in_place(|| {
        let data = items.into_iter().map(|item| LibraryItem::of(&item, &links, language)).collect();
        Json(LibraryListing { object: "list", data, total, kinds: counts }).into_response()
    }))
}

/// An item with what it holds.
#[derive(Serialize, ToSchema)]
struct LibraryItemInFull {
    #[serde(flatten)]
    item: LibraryItem,
    details: ItemDetails,
    parts: ItemParts,
    /// The names of the profiles that use it.
    profiles: Vec<String>,
}

/// Shows an item.
#[utoipa::path(
    get, path = "/library/{id}", tag = "library",
    params(("player" = Option<String>, Query, description = "For the admin: the player whose item it is")),
    responses((status = OK, body = LibraryItemInFull)),
)]
async fn item(
    OwnerLibrary(library): OwnerLibrary,
    language: Language,
    Path(id): Path<String>,
) -> ApiResult<Json<LibraryItemInFull>> {
    let item = library.item(&id).await?;
    let content = library.content(&item).await?;
    Ok(Json(LibraryItemInFull {
        item: LibraryItem::read(&item, &library, language).await?,
        details: ItemDetails::from(&content),
        parts: ItemParts::from(&content),
        profiles: library.profiles_using(&item).await?,
    }))
}

/// Lists the lore of a book, or the lore that a card plays.
#[utoipa::path(
    get, path = "/library/{id}/entries", tag = "library", params(Page),
    responses((status = OK, body = inline(List<Entry>))),
)]
async fn entries(
    OwnerLibrary(library): OwnerLibrary,
    Path(id): Path<String>,
    Query(page): Query<Page>,
) -> ApiResult<Json<List<Entry>>> {
    let item = library.item(&id).await?;
    let linked = library.linked_book(&item).await?.filter(|_| item.summary.kind == Kind::Card);
    let content = library.content(&linked.unwrap_or(item)).await?;
    let (offset, limit) = page.bounds();
    let entries = content.book().into_iter().flat_map(|book| &book.entries);
    Ok(Json(entries.skip(offset as usize).take(limit as usize).cloned().collect()))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct LinkQuery {
    /// As a card or a persona has it.
    name: String,
}

/// What a link leads to.
#[derive(Serialize, ToSchema)]
struct FollowedLink {
    /// Null if the library has none of that name.
    #[schema(required)]
    book: Option<LibraryItem>,
}

/// Gives the book that a link with this name would lead to.
#[utoipa::path(get, path = "/link", tag = "library", params(LinkQuery), responses((status = OK, body = FollowedLink)))]
async fn link(
    OwnerLibrary(library): OwnerLibrary,
    language: Language,
    Query(LinkQuery { name }): Query<LinkQuery>,
) -> ApiResult<Json<FollowedLink>> {
    let book = library.linked(Kind::Book, &name).await?;
    Ok(Json(FollowedLink { book: book.map(|book| LibraryItem::of(&book, &Links::default(), language)) }))
}
