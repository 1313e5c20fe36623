//! The rows behind the Responses API, which cannot be read without the id of a response.
//!
//! Any request may quote a story, and nothing tells which. So none of their text is on the disk in a form that the
//! proxy could read by itself. A response's row is sealed with a key that is made from its id, which only the client
//! keeps, and it holds the keys of the rows of its history.

use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};

use crate::store::{Result, StoreError};

/// The length of a key, and of an address.
const KEY_BYTES: usize = 32;

/// What finds one row and opens it. It is stored only inside other sealed rows, and seals only one content.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct RowKey(pub [u8; KEY_BYTES]);

/// What a row holds: some text, which comes after that of the rows that it names.
#[derive(Debug, Default)]
pub struct Chunk {
    /// At most 255.
    pub parts: Vec<RowKey>,
    pub bytes: Vec<u8>,
}

impl RowKey {
    /// Returns what the row is filed under, from which the key cannot be worked out.
    pub fn address(&self) -> [u8; KEY_BYTES] {
        blake3::derive_key("agentrp-proxy response row address", &self.0)
    }

    /// Returns a chunk as it is stored.
    pub fn seal(&self, chunk: &Chunk) -> Result<Vec<u8>> {
        let mut sealed = chunk.encode();
        let (cipher, nonce) = self.cipher()?;
        cipher.seal_in_place_append_tag(nonce, Aad::empty(), &mut sealed).map_err(|_| StoreError::Damaged)?;
        Ok(sealed)
    }

    /// Returns the chunk that was sealed with this key.
    pub fn open(&self, mut sealed: Vec<u8>) -> Result<Chunk> {
        let (cipher, nonce) = self.cipher()?;
        let encoded = cipher.open_in_place(nonce, Aad::empty(), &mut sealed).map_err(|_| StoreError::Damaged)?;
        Chunk::decode(encoded).ok_or(StoreError::Damaged)
    }

    /// Returns the row's cipher and nonce. A fixed nonce is safe, as no key seals two contents.
    fn cipher(&self) -> Result<(LessSafeKey, Nonce)> {
        let secret = blake3::derive_key("agentrp-proxy response row cipher", &self.0);
        let key = UnboundKey::new(&CHACHA20_POLY1305, &secret).map_err(|_| StoreError::Damaged)?;
        Ok((LessSafeKey::new(key), Nonce::assume_unique_for_key([0; NONCE_LEN])))
    }
}

impl Chunk {
    /// Returns the number of parts, their keys and the text. This form is part of the data's format.
    pub fn encode(&self) -> Vec<u8> {
        let mut encoded = vec![self.parts.len() as u8];
        for key in &self.parts {
            encoded.extend_from_slice(&key.0);
        }
        encoded.extend_from_slice(&self.bytes);
        encoded
    }

    /// Reads what `encode` wrote.
    fn decode(encoded: &[u8]) -> Option<Self> {
        let (count, rest) = encoded.split_first()?;
        let (keys, bytes) = rest.split_at_checked(usize::from(*count) * KEY_BYTES)?;
        Some(Self { parts: keys.as_chunks().0.iter().copied().map(RowKey).collect(), bytes: bytes.into() })
    }
}

#[test]
fn a_row_opens_only_with_its_own_key() {
    let [own, other] = [1, 2].map(|byte| RowKey([byte; KEY_BYTES]));
    let sealed = own.seal(&Chunk { parts: vec![other], bytes: "A secret.".into() }).unwrap();
    assert!(other.open(sealed.clone()).is_err() && RowKey(own.address()).open(sealed.clone()).is_err());
    let Chunk { parts, bytes } = own.open(sealed).unwrap();
    assert_eq!((parts, bytes), (vec![other], "A secret.".into()));
}
