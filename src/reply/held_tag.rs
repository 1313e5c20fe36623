//! One kind of block at which a stream must wait.

/// How one kind of block begins and ends, in lower case.
#[derive(Debug, Clone)]
pub struct HeldTag {
    pub opening: String,
    /// With `None` the block runs to the end of the reply. If it is empty, the opening is the whole block.
    pub closing: Option<String>,
    pub is_hidden: bool,
    pub boundary: Boundary,
}

/// Where a block's opening has to stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Boundary {
    None,
    LineStart,
    /// With JavaScript's `\b` on either side.
    Word,
}

impl HeldTag {
    /// Returns a block that rules rewrite, wherever it stands.
    pub(super) fn rewritten(opening: String, closing: Option<String>) -> Self {
        Self { opening, closing, is_hidden: false, boundary: Boundary::None }
    }

    /// Returns a block that the client never gets.
    pub(super) fn hidden(opening: String, closing: String) -> Self {
        Self { opening, closing: Some(closing), is_hidden: true, boundary: Boundary::None }
    }
}
