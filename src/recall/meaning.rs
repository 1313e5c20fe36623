//! Embeddings, and how close two of them are.

use std::collections::HashMap;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::passages::{beginning, story_text};
use crate::chat::PieceId;

/// How much of a text is embedded. The smallest models read 512 tokens, and may count twice as many as we do.
const MAX_EMBEDDED_TOKENS: usize = 200;
/// Below this cosine a lore entry is about something else, whatever the model.
const MIN_LORE_SIMILARITY: f32 = 0.25;
/// A lore entry does not match if it falls below this share of the closest one's cosine.
const SHARE_OF_CLOSEST_LORE: f32 = 2.0 / 3.0;
const MAX_LORE_MATCHES: usize = 5;

/// Names a text by its content, so that branches share what has been worked out for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct TextKey(pub u64);

/// A text as an embedding model is given it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Excerpt {
    pub key: TextKey,
    pub text: Arc<str>,
}

/// An embedding, at one byte for each dimension. That keeps a ranking, at a quarter of the size.
#[derive(Debug, Clone, PartialEq)]
pub struct Vector {
    components: Box<[i8]>,
    length: f32,
}

/// The embeddings that one model has made for one Session.
#[derive(Default)]
pub struct Embeddings {
    /// `UPSTREAM/MODEL`. Empty until they have been read from the store.
    pub model: String,
    vectors: HashMap<TextKey, Vector>,
    /// The sum of all the vectors, each taken at unit length.
    sum: Vec<f32>,
}

impl TextKey {
    /// Returns the key of several texts in a row.
    pub fn of_all<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        for text in texts {
            hasher.update(&(text.len() as u64).to_le_bytes());
            hasher.update(text.as_bytes());
        }
        Self(hasher.digest())
    }

    /// Returns the key of this text.
    pub fn of(text: &str) -> Self {
        Self(xxh3_64(text.as_bytes()))
    }
}

impl Excerpt {
    /// Returns the start of a message or an entry, without markup, or `None` if it has no letter or digit.
    pub fn of(text: &str) -> Option<Self> {
        let story = story_text(text);
        let start = beginning(&story, MAX_EMBEDDED_TOKENS);
        start.contains(char::is_alphanumeric).then(|| Self { key: TextKey::of(start), text: start.into() })
    }
}

impl Vector {
    /// Rounds a model's embedding to one byte for each dimension.
    pub fn new(values: &[f32]) -> Self {
        let largest = values.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
        Self::of_components(values.iter().map(|value| (value / largest * 127.0).round() as i8).collect())
    }

    /// Reads the stored form.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self::of_components(bytes.iter().map(|byte| byte.cast_signed()).collect())
    }

    fn of_components(components: Box<[i8]>) -> Self {
        Self { length: dot(&components, &components).sqrt().max(1.0), components }
    }

    fn at_unit_length(&self) -> impl Iterator<Item = f32> {
        self.components.iter().map(|component| f32::from(*component) / self.length)
    }

    /// Returns the stored form.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.components.iter().map(|component| component.cast_unsigned()).collect()
    }

    /// Returns the cosine of the angle between the two, or `None` if their sizes, and so their models, differ.
    pub fn similarity(&self, other: &Self) -> Option<f32> {
        if self.components.len() != other.components.len() {
            return None;
        }
        Some(dot(&self.components, &other.components) / (self.length * other.length))
    }
}

fn dot(left: &[i8], right: &[i8]) -> f32 {
    let products = left.iter().zip(right).map(|(left, right)| i32::from(*left) * i32::from(*right));
    products.fold(0, i32::wrapping_add) as f32
}

impl Embeddings {
    /// Collects the stored embeddings of one model.
    pub fn new(model: String, vectors: impl IntoIterator<Item = (TextKey, Vector)>) -> Self {
        let mut embeddings = Self { model, ..Self::default() };
        embeddings.extend(vectors);
        embeddings
    }

    /// Adds new embeddings. One of another size means that another model now has the name, so the old ones go.
    pub fn extend(&mut self, vectors: impl IntoIterator<Item = (TextKey, Vector)>) {
        for (key, vector) in vectors {
            if vector.components.len() != self.sum.len() {
                self.vectors.clear();
                self.sum = vec![0.0; vector.components.len()];
            }
            if self.has(key) {
                continue;
            }
            for (sum, value) in self.sum.iter_mut().zip(vector.at_unit_length()) {
                *sum += value;
            }
            self.vectors.insert(key, vector);
        }
    }

    /// Returns whether this text has been embedded.
    pub fn has(&self, key: TextKey) -> bool {
        self.vectors.contains_key(&key)
    }

    /// Returns whether nothing has been embedded.
    pub fn is_empty(&self) -> bool {
        self.vectors.is_empty()
    }

    /// Returns the few of these lore entries that are about what `meaning` is about, closest first.
    pub fn closest_lore(&self, meaning: &Vector, entries: &[(PieceId, Excerpt)]) -> Vec<PieceId> {
        let measured = entries.iter().filter_map(|(id, excerpt)| Some((id, self.similarity(meaning, excerpt.key)?)));
        let mut measured: Vec<_> = measured.collect();
        measured.sort_by(|(_, left), (_, right)| right.total_cmp(left));
        let closest = measured.first().map_or(0.0, |(_, similarity)| *similarity);
        let least = MIN_LORE_SIMILARITY.max(closest * SHARE_OF_CLOSEST_LORE);
        let matches = measured.into_iter().take(MAX_LORE_MATCHES).filter(|(_, similarity)| *similarity >= least);
        matches.map(|(id, _)| id.clone()).collect()
    }

    /// Returns how close this text is to `meaning`, or `None` if it has not been embedded.
    fn similarity(&self, meaning: &Vector, key: TextKey) -> Option<f32> {
        self.vectors.get(&key)?.similarity(meaning)
    }

    /// Returns how close each text is to `meaning`, from 0 at or below the mean to 1, or `None` if none stands out.
    ///
    /// Models differ widely in their cosines, and this scale is the same for all. A text with no embedding gets 0.
    pub fn closeness(&self, meaning: &Vector, keys: impl Iterator<Item = TextKey>) -> Option<Vec<f32>> {
        if meaning.components.len() != self.sum.len() {
            return None;
        }
        // What all of a story's texts have in common, such as its names and its tone, tells none of them apart.
        let count = self.vectors.len() as f32;
        let centered: Vec<_> =
            meaning.at_unit_length().zip(&self.sum).map(|(value, sum)| value - sum / count).collect();
        let centered = Vector::new(&centered);
        let similarities: Vec<_> = keys.map(|key| self.similarity(&centered, key)).collect();
        let known = || similarities.iter().flatten().copied();
        let mean = known().sum::<f32>() / known().count() as f32;
        let span = known().reduce(f32::max).map(|best| best - mean).filter(|span| *span > 1e-3)?;
        let scaled = |similarity: &Option<f32>| similarity.map_or(0.0, |value| ((value - mean) / span).max(0.0));
        Some(similarities.iter().map(scaled).collect())
    }

    /// Returns about how much memory they take.
    pub fn bytes(&self) -> usize {
        self.vectors.len() * (self.sum.len() + size_of::<(TextKey, Vector)>())
    }
}
