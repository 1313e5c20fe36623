//! The values that statements take and rows hold, and their conversions from and to Rust's types.

use std::borrow::Cow;
use std::sync::Arc;

use crate::chat::{ContentHash, NodeId, PlayerId, SessionId};

/// A parameter or a cell. Even a null has a type, because PostgreSQL asks for it.
#[derive(Debug, Clone, PartialEq)]
pub enum SqlValue<'a> {
    Flag(Option<bool>),
    Integer(Option<i64>),
    Real(Option<f64>),
    Text(Option<Cow<'a, str>>),
    Bytes(Option<Cow<'a, [u8]>>),
}

/// A type that can be a statement's parameter.
pub trait Parameter {
    /// The null of its type.
    const NULL: SqlValue<'static>;
    /// Returns the value to bind.
    fn to_value(&self) -> SqlValue<'_>;
}

/// A type that a cell can be read as.
pub trait FromValue: Sized {
    /// Converts a cell's value. Returns `None` if it is of another type or out of range.
    fn from_value(value: SqlValue) -> Option<Self>;
}

impl SqlValue<'_> {
    /// Returns whether it is SQL's null.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Flag(None) | Self::Integer(None) | Self::Real(None) | Self::Text(None) | Self::Bytes(None))
    }
}

/// Makes types into parameters of one kind.
macro_rules! parameters {
    ($kind:ident: $($type:ty => $convert:expr),+ $(,)?) => {$(
        impl Parameter for $type {
            const NULL: SqlValue<'static> = SqlValue::$kind(None);
            fn to_value(&self) -> SqlValue<'_> {
                let convert: fn(&$type) -> _ = $convert;
                SqlValue::$kind(Some(convert(self)))
            }
        }
    )+};
}

parameters!(Flag: bool => |flag| *flag);
parameters!(Real: f64 => |number| *number);
// Hashes and ids use all 64 bits, so they are stored with the top one as the sign.
parameters!(Integer:
    i64 => |number| *number,
    u64 => |number| number.cast_signed(),
    u32 => |number| i64::from(*number),
    usize => |number| *number as i64,
    SessionId => |id| id.0.cast_signed(),
    NodeId => |id| i64::from(id.0),
);

/// Makes types into parameters that borrow their text or bytes.
macro_rules! borrowed_parameters {
    ($kind:ident: $($type:ty),+) => {$(
        impl Parameter for $type {
            const NULL: SqlValue<'static> = SqlValue::$kind(None);
            fn to_value(&self) -> SqlValue<'_> {
                SqlValue::$kind(Some(Cow::Borrowed(&self[..])))
            }
        }
    )+};
}

borrowed_parameters!(Text: str, String, Arc<str>);
borrowed_parameters!(Bytes: [u8], [u8; 32], Vec<u8>);

impl Parameter for ContentHash {
    const NULL: SqlValue<'static> = str::NULL;
    fn to_value(&self) -> SqlValue<'_> {
        self.0.to_value()
    }
}

impl Parameter for PlayerId {
    const NULL: SqlValue<'static> = str::NULL;
    fn to_value(&self) -> SqlValue<'_> {
        self.0.to_value()
    }
}

impl<T: Parameter + ?Sized> Parameter for &T {
    const NULL: SqlValue<'static> = T::NULL;
    fn to_value(&self) -> SqlValue<'_> {
        T::to_value(self)
    }
}

impl<T: Parameter> Parameter for Option<T> {
    const NULL: SqlValue<'static> = T::NULL;
    fn to_value(&self) -> SqlValue<'_> {
        self.as_ref().map_or(T::NULL, T::to_value)
    }
}

/// Reads types from the cells that match a pattern.
macro_rules! cells {
    ($($type:ty: $($pattern:pat => $result:expr),+;)+) => {$(
        impl FromValue for $type {
            fn from_value(value: SqlValue) -> Option<Self> {
                match value {
                    $($pattern => $result,)+
                    _ => None,
                }
            }
        }
    )+};
}

cells! {
    bool: SqlValue::Flag(flag) => flag, SqlValue::Integer(Some(number)) => Some(number != 0);
    i64: SqlValue::Integer(number) => number;
    u64: SqlValue::Integer(Some(number)) => Some(number.cast_unsigned());
    u32: SqlValue::Integer(Some(number)) => number.try_into().ok();
    usize: SqlValue::Integer(Some(number)) => number.try_into().ok();
    f64: SqlValue::Real(number) => number, SqlValue::Integer(Some(number)) => Some(number as f64);
    SessionId: SqlValue::Integer(Some(number)) => Some(SessionId(number.cast_unsigned()));
    NodeId: SqlValue::Integer(Some(number)) => number.try_into().ok().map(NodeId);
    String: SqlValue::Text(text) => text.map(Cow::into_owned);
    Arc<str>: SqlValue::Text(text) => text.map(Arc::from);
    ContentHash: SqlValue::Text(Some(text)) => Some(ContentHash(text.into()));
    PlayerId: SqlValue::Text(Some(text)) => Some(PlayerId(text.into()));
    Vec<u8>: SqlValue::Bytes(bytes) => bytes.map(Cow::into_owned);
    [u8; 32]: SqlValue::Bytes(Some(bytes)) => (*bytes).try_into().ok();
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: SqlValue) -> Option<Self> {
        if value.is_null() { Some(None) } else { T::from_value(value).map(Some) }
    }
}
