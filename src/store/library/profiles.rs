//! The fields that profiles and the defaults were given.

use serde::{Deserialize, Serialize};

use super::{ADMIN, OwnerStore};
use crate::content::ProfilePatch;
use crate::store::Result;
use crate::store::sql::{Db, Row, to_json, values};

const COLUMNS: &str = "name, body, edited, owner <> ?1 AS is_shared";
/// The profiles that the owner ?1 sees: their own, and the admin's that have no namesake among those.
const VISIBLE: &str = "owner IN (?1, '') AND (
    owner = ?1 OR NOT EXISTS (SELECT 1 FROM profiles AS own WHERE own.owner = ?1 AND own.name = profiles.name)
)";

/// A profile before anything is inherited.
#[derive(Debug, Clone)]
pub struct StoredProfile {
    pub name: String,
    pub fields: ProfilePatch,
    /// False while it is as its card or a backup made it.
    pub is_edited: bool,
    /// Whether it is the admin's, and a player is reading it.
    pub is_shared: bool,
}

/// The fields that a backup last gave a profile or the defaults. Exports hold this, so its names never change.
#[derive(Serialize, Deserialize)]
pub struct BackupFields {
    #[serde(rename = "source")]
    pub source: String,
    /// None for the defaults.
    #[serde(rename = "profile")]
    pub profile: Option<String>,
    #[serde(rename = "fields")]
    pub fields: ProfilePatch,
}

/// Changes that are stored together or not at all.
#[derive(Debug, Default)]
pub struct ProfileChanges {
    pub put: Vec<StoredProfile>,
    pub delete: Vec<String>,
    pub defaults: Option<ProfilePatch>,
}

fn read_profile(row: &Row) -> Result<StoredProfile> {
    Ok(StoredProfile {
        name: row.get("name")?,
        fields: row.json("body")?,
        is_edited: row.get("edited")?,
        is_shared: row.get("is_shared")?,
    })
}

/// Writes changes to an owner's profiles and defaults.
pub(super) fn apply(db: Db, owner: &str, changes: &ProfileChanges) -> Result<()> {
    let upsert = "INSERT INTO profiles (owner, name, card, body, edited) VALUES (?1, ?2, ?3, ?4, ?5)
        ON CONFLICT (owner, name) DO UPDATE SET card = ?3, body = ?4, edited = ?5";
    for StoredProfile { name, fields, is_edited, .. } in &changes.put {
        db.execute(upsert, values![owner, name, fields.card, to_json(fields)?, is_edited])?;
    }
    for name in &changes.delete {
        db.execute("DELETE FROM profiles WHERE owner = ? AND name = ?", values![owner, name])?;
    }
    if let Some(defaults) = &changes.defaults {
        let upsert = "INSERT INTO defaults (owner, body) VALUES (?1, ?2) ON CONFLICT (owner) DO UPDATE SET body = ?2";
        db.execute(upsert, values![owner, to_json(defaults)?])?;
    }
    Ok(())
}

impl OwnerStore {
    /// Returns every profile that the owner sees, sorted by name.
    pub async fn profiles(&self) -> Result<Vec<StoredProfile>> {
        let sql = format!("SELECT {COLUMNS} FROM profiles WHERE {VISIBLE}");
        let mut profiles = self.store.all(&sql, values![self.owner()], read_profile).await?;
        // PostgreSQL would sort by its locale.
        profiles.sort_by(|left, right| left.name.cmp(&right.name));
        Ok(profiles)
    }

    /// Returns the sorted names of the profiles that the owner sees.
    pub async fn profile_names(&self) -> Result<Vec<String>> {
        let sql = format!("SELECT name FROM profiles WHERE {VISIBLE}");
        let mut names = self.store.all(&sql, values![self.owner()], |row| row.get("name")).await?;
        names.sort();
        Ok(names)
    }

    /// Returns the names of the profiles that play this card.
    pub async fn profiles_with_card(&self, card: &str) -> Result<Vec<String>> {
        let sql = format!("SELECT name FROM profiles WHERE card = ?2 AND {VISIBLE} ORDER BY name");
        self.store.all(&sql, values![self.owner(), card], |row| row.get("name")).await
    }

    /// Returns the names of the profiles that have neither a card nor members.
    pub async fn profiles_without_card(&self) -> Result<Vec<String>> {
        let sql = format!("SELECT {COLUMNS} FROM profiles WHERE coalesce(card, '') = '' AND {VISIBLE} ORDER BY name");
        let profiles = self.store.all(&sql, values![self.owner()], read_profile).await?;
        Ok(profiles
            .into_iter()
            .filter(|profile| profile.fields.members().is_empty())
            .map(|profile| profile.name)
            .collect())
    }

    /// Returns the fields of each of the admin's profiles that may choose a model.
    pub async fn shared_model_choices(&self) -> Result<Vec<ProfilePatch>> {
        // Most of a large library's profiles choose none, and need not be parsed.
        let sql = r#"SELECT body FROM profiles WHERE owner = ? AND (
            body LIKE '%"model"%' OR body LIKE '%"upstream"%' OR body LIKE '%"chores"%' OR body LIKE '%"embeddings"%'
        )"#;
        self.store.all(sql, values![ADMIN], |row| row.json("body")).await
    }

    /// Returns the profile with exactly this name.
    pub async fn profile(&self, name: &str) -> Result<Option<StoredProfile>> {
        let sql = format!("SELECT {COLUMNS} FROM profiles WHERE name = ?2 AND {VISIBLE}");
        self.store.optional(&sql, values![self.owner(), name], read_profile).await
    }

    /// Returns the fields that the owner has given every profile.
    pub async fn defaults(&self) -> Result<ProfilePatch> {
        self.defaults_of(self.owner()).await
    }

    /// Returns the admin's defaults.
    pub async fn shared_defaults(&self) -> Result<ProfilePatch> {
        self.defaults_of(ADMIN).await
    }

    async fn defaults_of(&self, owner: &str) -> Result<ProfilePatch> {
        let sql = "SELECT body FROM defaults WHERE owner = ?";
        Ok(self.store.optional(sql, values![owner], |row| row.json("body")).await?.unwrap_or_default())
    }

    /// Stores changes to the owner's profiles and defaults in one transaction.
    pub async fn change_profiles(&self, changes: &ProfileChanges) -> Result<()> {
        self.write(|db| apply(db, self.owner(), changes)).await
    }

    /// Returns the fields that the last backup had at `source`, and the profile that got them.
    pub async fn backup_fields(&self, source: &str) -> Result<Option<(Option<String>, ProfilePatch)>> {
        let sql = "SELECT profile, body FROM moved_fields WHERE owner = ? AND source = ?";
        let read = |row: &Row| Ok((row.get("profile")?, row.json("body")?));
        self.store.optional(sql, values![self.owner(), source], read).await
    }

    /// Returns all the fields that backups last had.
    pub async fn all_backup_fields(&self) -> Result<Vec<BackupFields>> {
        let sql = "SELECT source, profile, body FROM moved_fields WHERE owner = ? ORDER BY source";
        let read = |row: &Row| {
            Ok(BackupFields { source: row.get("source")?, profile: row.get("profile")?, fields: row.json("body")? })
        };
        self.store.all(sql, values![self.owner()], read).await
    }

    /// Stores what a backup gave another library, unless one has been imported here from the same path.
    pub async fn add_backup_fields(&self, BackupFields { source, profile, fields }: &BackupFields) -> Result<()> {
        let sql = "INSERT INTO moved_fields (owner, source, profile, body) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING";
        self.write(|db| db.execute(sql, values![self.owner(), source, profile, to_json(fields)?]).map(drop)).await
    }

    /// Stores the change to one profile or to the defaults that follows from a backup's `fields` at `source`.
    pub async fn put_backup_fields(&self, source: &str, fields: &ProfilePatch, changes: &ProfileChanges) -> Result<()> {
        let upsert = "INSERT INTO moved_fields (owner, source, profile, body) VALUES (?1, ?2, ?3, ?4)
            ON CONFLICT (owner, source) DO UPDATE SET profile = ?3, body = ?4";
        let profile = changes.put.first().map(|profile| &profile.name);
        self.write(|db| {
            apply(db, self.owner(), changes)?;
            db.execute(upsert, values![self.owner(), source, profile, to_json(fields)?]).map(drop)
        })
        .await
    }
}
