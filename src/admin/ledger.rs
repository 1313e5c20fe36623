//! The ledger, as JSON and as CSV.

use axum::response::IntoResponse;
use axum::routing::get;
use jiff::ToSpan;
use jiff::civil::Date;
use serde::Deserialize;
use serde_json::json;

use super::{OwnerLibrary, Query, download, list};
use crate::ambient;
use crate::http::{ApiError, ApiResult, Part, Routes};
use crate::store::Store;
use crate::store::ledger::LedgerLine;
use crate::upstream::utc_day;

const USUAL_DAYS: i32 = 30;
const HEADER: &str =
    "day,player,profile,upstream,model,own_key,calls,prompt_tokens,cached_tokens,completion_tokens,cost\r\n";
/// Without it, Excel reads the file in a legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// Returns the route. A player gets only their own lines.
pub fn router() -> Routes {
    Routes::new().route("/ledger", get(ledger))
}

#[derive(Deserialize)]
struct LedgerQuery {
    from: Option<String>,
    to: Option<String>,
    #[serde(default)]
    format: LedgerFormat,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum LedgerFormat {
    #[default]
    Json,
    Csv,
}

async fn ledger(Part(store): Part<Store>, owner: OwnerLibrary, Query(wanted): Query<LedgerQuery>) -> ApiResult {
    let to = date_or(wanted.to, utc_day(ambient::now_ms()))?;
    let from = date_or(wanted.from, to.saturating_sub((USUAL_DAYS - 1).days()))?;
    let lines = store.ledger(owner.player_name(), from, to, ambient::now_ms()).await?;
    tokio::task::block_in_place(|| match wanted.format {
        LedgerFormat::Json => Ok(list(lines.iter().map(|line| json!(line))).into_response()),
        LedgerFormat::Csv => to_csv(lines).map(|bytes| download(&format!("ledger-{from}-{to}.csv"), bytes)),
    })
    .map_err(|_| ApiError::crashed())
}

fn date_or(text: Option<String>, usual: Date) -> ApiResult<Date> {
    text.map_or(Ok(usual), |text| text.parse()).map_err(|_| ApiError::bad_request("a day is written like 2027-01-31"))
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
