//! What embeddings add.

use crate::chat::{PieceId, SharedText};
use crate::recall::{Embeddings, Excerpt, Search, TextKey, TurnMemory, Vector};

#[test]
fn a_passage_with_no_word_in_common_is_found_by_its_meaning() {
    let mut messages: Vec<SharedText> = (0..20).map(|number| format!("Rain fell on roof {number}.").into()).collect();
    messages[7] = "My hound is lame.".into();
    let vector = |text: &str| Vector::new(if text.contains("hound") { &[0.3, 1.0] } else { &[1.0, 0.1] });
    let turn_memory = TurnMemory { meaning: Some(Vector::new(&[0.4, 0.9])), ..TurnMemory::default() };
    turn_memory.story.embeddings.lock().extend(messages.iter().map(|text| (TextKey::of(text), vector(text))));

    let search = Search { cue: &["How is the dog?".into()], messages: 0..20, speaker_of: &|_| None, tokens: 8 };
    let quotes = turn_memory.quotes(&Vec::from_iter(&messages), &search);
    assert_eq!(quotes.iter().map(|quote| (quote.message, quote.is_by_meaning)).collect::<Vec<_>>(), [(7, true)]);
}

#[test]
fn lore_matches_only_if_it_is_close_and_near_the_closest() {
    let vectors = [[1.0, 0.0, 0.0], [0.9, 0.4, 0.0], [0.4, 0.9, 0.0]];
    let entry = |number: u64| (PieceId::lore(0, number), Excerpt::of(&format!("Entry {number}")).unwrap());
    let entries = [0, 1, 2].map(entry);
    let known = entries.iter().zip(vectors).map(|((_, excerpt), values)| (excerpt.key, Vector::new(&values)));
    let embeddings = Embeddings::new("model".into(), known);
    let closest = |values: [f32; 3]| embeddings.closest_lore(&Vector::new(&values), &entries);
    assert_eq!(closest([1.0, 0.0, 0.0]), [PieceId::lore(0, 0), PieceId::lore(0, 1)]);
    assert!(closest([0.1, 0.0, 1.0]).is_empty());
}

#[test]
fn vectors_of_another_size_replace_the_old_ones() {
    let mut embeddings = Embeddings::new("model".into(), [(TextKey(1), Vector::new(&[1.0, 0.0]))]);
    embeddings.extend([(TextKey(2), Vector::new(&[1.0, 0.0, 0.0]))]);
    assert!(!embeddings.has(TextKey(1)) && embeddings.has(TextKey(2)));
}

#[test]
fn a_vector_survives_its_stored_form() {
    let vector = Vector::new(&[0.02, -0.5, 0.25]);
    assert_eq!(Vector::from_bytes(&vector.to_bytes()), vector);
    assert_eq!(vector.similarity(&Vector::new(&[0.04, -1.0, 0.5])), vector.similarity(&vector));
}
