//! Correcting the token estimate by the counts that providers report.

use std::sync::Arc;

use super::Result;
use crate::chat::{Correction, Node, Target, TurnRecord};
use crate::store::Store;

/// A correction that differs from the stored one by less than this many thousandths is not worth a write.
const LEAST_CHANGE: u16 = 10;

/// Returns the correction to fit a prompt for `target` with.
///
/// The error depends on the language too, so this story's last count goes before that of any other on the same model.
pub async fn correction_for(target: &Target, history: &[Arc<Node>], store: &Store) -> Result<Correction> {
    let last_turn = history.iter().rev().find_map(|node| node.turn.as_deref());
    let is_same_model =
        |turn: &&TurnRecord| turn.target.upstream == target.upstream && turn.target.model == target.model;
    if let Some(own) = last_turn.filter(is_same_model).and_then(TurnRecord::measured_correction) {
        return Ok(own);
    }
    Ok(store.correction(target).await?.unwrap_or_default())
}

/// Keeps what a fitted prompt's count shows of its model. The reply is stored already, so a failure is only logged.
pub async fn learn_correction(reply: &Node, store: &Store) {
    let Some(record) = reply.turn.as_deref() else { return };
    let Some(measured) = record.measured_correction() else { return };
    let keep = async {
        let known = store.correction(&record.target).await?.unwrap_or_default();
        if known.0.abs_diff(measured.0) < LEAST_CHANGE {
            return Ok(());
        }
        store.set_correction(&record.target, measured).await
    };
    if let Err(error) = keep.await {
        tracing::warn!(%error, "cannot keep a model's token count");
    }
}
