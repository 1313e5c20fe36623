//! The ledger, as JSON and as CSV.

use axum::Json;
use axum::response::IntoResponse;
use jiff::ToSpan;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::visitor::OwnerQuery;
use super::{List, OwnerLibrary, Query, download};
use crate::ambient;
use crate::http::{ApiError, ApiResult, Part, Routes};
use crate::store::Store;
use crate::store::ledger::LedgerLine;
use crate::upstream::{Upstreams, utc_day};
use crate::words::phrase;

const USUAL_DAYS: i32 = 30;
const HEADER: &str =
    "day,player,profile,upstream,model,own_key,calls,prompt_tokens,cached_tokens,completion_tokens,cost\r\n";
/// Without it, Excel reads the file in a legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// Returns the routes.
pub fn router() -> Routes {
    Routes::new().routes(routes!(ledger)).routes(routes!(currency))
}

#[derive(Serialize, ToSchema)]
struct CurrencyInUse {
    /// An ISO 4217 code.
    currency: String,
}

/// Gives the currency of every price, cost and limit on cost.
#[utoipa::path(get, path = "/currency", tag = "players", responses((status = OK, body = CurrencyInUse)))]
async fn currency(Part(upstreams): Part<Upstreams>) -> Json<CurrencyInUse> {
    Json(CurrencyInUse { currency: upstreams.currency.code().into() })
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct LedgerQuery {
    /// The first day, as `YYYY-MM-DD` in UTC. By default there are 30 days.
    from: Option<String>,
    /// The last day. By default it is today.
    to: Option<String>,
    #[serde(default)]
    #[param(inline)]
    format: LedgerFormat,
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum LedgerFormat {
    #[default]
    Json,
    Csv,
}

/// Gives calls, tokens and cost by day, player, profile, upstream and model. A player gets only their own lines.
#[utoipa::path(
    get, path = "/ledger", tag = "players", params(LedgerQuery, OwnerQuery),
    responses((status = OK, description = "With `format=csv`, a file of these lines.", body = inline(List<LedgerLine>))),
)]
async fn ledger(Part(store): Part<Store>, owner: OwnerLibrary, Query(wanted): Query<LedgerQuery>) -> ApiResult {
    let to = date_or(wanted.to, utc_day(ambient::now_ms()))?;
    let from = date_or(wanted.from, to.saturating_sub((USUAL_DAYS - 1).days()))?;
    let lines = store.ledger(owner.player_id(), from, to, ambient::now_ms()).await?;
    tokio::task::block_in_place(|| match wanted.format {
        LedgerFormat::Json => Ok(Json(List::from_iter(lines)).into_response()),
        LedgerFormat::Csv => to_csv(lines).map(|bytes| download(&format!("ledger-{from}-{to}.csv"), bytes)),
    })
    .map_err(|_| ApiError::crashed())
}

fn date_or(text: Option<String>, usual: Date) -> ApiResult<Date> {
    text.map_or(Ok(usual), |text| text.parse()).map_err(|_| ApiError::bad_request(phrase!("ledger-bad-day")))
}

fn to_csv(lines: Vec<LedgerLine>) -> csv::Result<Vec<u8>> {
    let mut bytes = [BYTE_ORDER_MARK, HEADER].concat().into_bytes();
    let mut writer =
        csv::WriterBuilder::new().has_headers(false).terminator(csv::Terminator::CRLF).from_writer(&mut bytes);
    for mut line in lines {
        for text in [&mut line.player, &mut line.profile, &mut line.upstream, &mut line.model] {
            // A spreadsheet would run it as a formula.
            if text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']) {
                text.insert(0, '\'');
            }
        }
        writer.serialize(line)?;
    }
    writer.flush()?;
    drop(writer);
    Ok(bytes)
}
