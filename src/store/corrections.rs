//! What has been learnt of models' token counts.

use super::sql::{Row, values};
use super::{Result, Store};
use crate::chat::{Correction, Target};

impl Store {
    /// Returns the correction that was last learnt for the target's upstream and model, if any was.
    pub async fn correction(&self, target: &Target) -> Result<Option<Correction>> {
        let sql = "SELECT per_thousand FROM token_corrections WHERE upstream = ? AND model = ?";
        let read = |row: &Row| Ok(Correction(row.get::<u32>("per_thousand")? as u16));
        self.read(|db| db.optional(sql, values![target.upstream, target.model], read)).await
    }

    /// Keeps a correction for the target's upstream and model.
    pub async fn set_correction(&self, target: &Target, correction: Correction) -> Result<()> {
        let sql = "INSERT INTO token_corrections (upstream, model, per_thousand) VALUES (?1, ?2, ?3)
            ON CONFLICT (upstream, model) DO UPDATE SET per_thousand = ?3";
        self.write(|db| db.execute(sql, values![target.upstream, target.model, u32::from(correction.0)]).map(drop))
            .await
    }
}
