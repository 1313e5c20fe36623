//! A text that carries what has been worked out from it, so that a turn works only on the texts that are new.

use std::any::Any;
use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use serde::{Serialize, Serializer};

use super::estimate_tokens;

/// A text that never changes. Its clones share it, with its estimated size and its memo.
#[derive(Default, Clone)]
pub struct SharedText(Arc<Annotated>);

#[derive(Default)]
struct Annotated {
    text: Arc<str>,
    tokens: OnceLock<usize>,
    memo: Mutex<Option<Arc<dyn Any + Send + Sync>>>,
}

impl SharedText {
    /// The same text without what has been worked out from it. Nothing is copied.
    pub fn bare(&self) -> Arc<str> {
        Arc::clone(&self.0.text)
    }

    /// See [`estimate_tokens`].
    pub fn tokens(&self) -> usize {
        *self.0.tokens.get_or_init(|| estimate_tokens(self))
    }

    /// The last memo that was kept with this text, if it is of this type.
    pub fn memo<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        self.0.memo.lock().clone()?.downcast().ok()
    }

    /// Keeps a result with the text, in place of any other.
    ///
    /// A memo that held a clone of this text would never be freed, so it may hold only the [bare](Self::bare) one.
    pub fn keep_memo(&self, memo: Arc<impl Any + Send + Sync>) {
        *self.0.memo.lock() = Some(memo);
    }
}

impl Deref for SharedText {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0.text
    }
}

impl From<Arc<str>> for SharedText {
    fn from(text: Arc<str>) -> Self {
        Self(Annotated { text, tokens: OnceLock::new(), memo: Mutex::default() }.into())
    }
}

impl From<&str> for SharedText {
    fn from(text: &str) -> Self {
        Arc::<str>::from(text).into()
    }
}

impl From<String> for SharedText {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<Cow<'_, str>> for SharedText {
    fn from(text: Cow<str>) -> Self {
        Self::from(&*text)
    }
}

impl PartialEq for SharedText {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || Arc::ptr_eq(&self.0.text, &other.0.text) || self.0.text == other.0.text
    }
}

impl fmt::Debug for SharedText {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(&**self, formatter)
    }
}

impl fmt::Display for SharedText {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&**self, formatter)
    }
}

impl Serialize for SharedText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

#[test]
fn a_memo_goes_with_clones_and_not_with_equal_texts() {
    let text = SharedText::from("The tide turns.");
    text.clone().keep_memo(Arc::new(7_u8));
    assert_eq!(text.memo::<u8>().as_deref(), Some(&7));
    assert_eq!(text.memo::<u16>(), None);
    assert_eq!(SharedText::from(text.bare()).memo::<u8>(), None);
}
