//! A JSON object written straight into a buffer, so that long text can take a faster path than serde's.

use json_escape_simd::escape_into;
use serde::Serialize;

/// An object whose members are being written.
pub struct ObjectWriter<'a> {
    bytes: &'a mut Vec<u8>,
}

impl<'a> ObjectWriter<'a> {
    /// Appends to `bytes` the object that `members` fills.
    pub fn write<T>(bytes: &mut Vec<u8>, members: impl FnOnce(&mut ObjectWriter) -> T) -> T {
        bytes.push(b'{');
        let result = members(&mut ObjectWriter { bytes });
        bytes.push(b'}');
        result
    }

    /// Adds to the object that is still open at the end of `bytes`.
    pub fn continuing(bytes: &'a mut Vec<u8>) -> Self {
        Self { bytes }
    }

    /// Gives the buffer for the member's value.
    pub fn key(&mut self, name: &str) -> &mut Vec<u8> {
        if self.bytes.last() != Some(&b'{') {
            self.bytes.push(b',');
        }
        escape_into(name, self.bytes);
        self.bytes.push(b':');
        self.bytes
    }

    /// Writes a member that is text.
    pub fn text(&mut self, name: &str, text: &str) {
        escape_into(text, self.key(name));
    }

    /// Writes a member of any type.
    pub fn value(&mut self, name: &str, value: impl Serialize) {
        serde_json::to_writer(self.key(name), &value).expect("every key is a string, and a Vec takes every write");
    }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::seeded(256))]
    #[test]
    fn it_writes_what_serde_would(name in "(?s).{0,8}", text in r#"[\x00-\x7F茶😀"\\]{0,200}"#) {
        let mut bytes = Vec::new();
        ObjectWriter::write(&mut bytes, |object| {
            object.text(&name, &text);
            object.value("a longer name", [1]);
        });
        assert_eq!(String::from_utf8(bytes).unwrap(), serde_json::json!({ name: text, "a longer name": [1] }).to_string());
    }
}
