//! Compiling each source once in a worker's life, though every pass starts from a saved runtime.
//!
//! QuickJS trusts bytecode blindly. This module is sound because it only reads back what it wrote in this process.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{CStr, CString};
use std::rc::Rc;

use rquickjs::{Ctx, Error, Module, Result, Value, WriteOptions, qjs};

/// A worker that has seen this much code starts its cache again.
const MAX_CACHED_BYTES: usize = 32 << 20;

#[derive(Default)]
struct BytecodeCache {
    by_source: HashMap<blake3::Hash, Rc<[u8]>>,
    bytes: usize,
}

thread_local! {
    static CACHE: RefCell<BytecodeCache> = RefCell::default();
}

fn cached(key: blake3::Hash) -> Option<Rc<[u8]>> {
    CACHE.with_borrow(|cache| cache.by_source.get(&key).cloned())
}

fn remember(key: blake3::Hash, bytecode: Rc<[u8]>) {
    CACHE.with_borrow_mut(|cache| {
        if cache.bytes > MAX_CACHED_BYTES {
            *cache = BytecodeCache::default();
        }
        cache.bytes += bytecode.len();
        cache.by_source.insert(key, bytecode);
    });
}

fn key(name: &[u8], source: &str) -> blake3::Hash {
    blake3::Hasher::new().update(name).update(b"\0").update(source.as_bytes()).finalize()
}

/// Compiles a module without running it.
pub fn declare<'js>(js: &Ctx<'js>, name: &str, source: &str) -> Result<Module<'js>> {
    let key = key(name.as_bytes(), source);
    if let Some(bytecode) = cached(key) {
        // SAFETY: `Module::write` below made these bytes.
        return unsafe { Module::load(js.clone(), &bytecode) };
    }
    let module = Module::declare(js.clone(), name, source)?;
    remember(key, module.write(WriteOptions::default())?.into());
    Ok(module)
}

/// Runs a classic script in sloppy mode, and returns its last value.
pub fn run<'js>(js: &Ctx<'js>, name: &CStr, source: &str) -> Result<Value<'js>> {
    let key = key(name.to_bytes(), source);
    let bytecode = match cached(key) {
        Some(bytecode) => bytecode,
        None => {
            let bytecode = compile(js, name, source)?;
            remember(key, Rc::clone(&bytecode));
            bytecode
        }
    };
    let raw = js.as_raw().as_ptr();
    // SAFETY: `compile` made these bytes. `JS_EvalFunction` takes over the function and hands us its result.
    unsafe {
        let function = qjs::JS_ReadObject(raw, bytecode.as_ptr(), bytecode.len() as _, qjs::JS_READ_OBJ_BYTECODE as _);
        owned(js, if qjs::JS_IsException(function) { function } else { qjs::JS_EvalFunction(raw, function) })
    }
}

fn compile(js: &Ctx, name: &CStr, source: &str) -> Result<Rc<[u8]>> {
    let raw = js.as_raw().as_ptr();
    let text = CString::new(source)?;
    let flags = qjs::JS_EVAL_TYPE_GLOBAL | qjs::JS_EVAL_FLAG_COMPILE_ONLY;
    // SAFETY: both strings end in NUL and outlive the call, and the buffer is copied before it is freed.
    unsafe {
        let function = owned(js, qjs::JS_Eval(raw, text.as_ptr(), source.len() as _, name.as_ptr(), flags as _))?;
        let mut length = 0;
        let buffer = qjs::JS_WriteObject(raw, &raw mut length, function.as_raw(), qjs::JS_WRITE_OBJ_BYTECODE as _);
        if buffer.is_null() {
            return Err(Error::Exception);
        }
        let bytecode = Rc::from(std::slice::from_raw_parts(buffer, length as _));
        qjs::js_free(raw, buffer.cast());
        Ok(bytecode)
    }
}

/// Returns a raw value as one that Rust frees, or the pending exception.
///
/// # Safety
/// The caller must own `value`, and it must belong to `js`.
unsafe fn owned<'js>(js: &Ctx<'js>, value: qjs::JSValue) -> Result<Value<'js>> {
    // SAFETY: by this function's contract.
    unsafe { if qjs::JS_IsException(value) { Err(Error::Exception) } else { Ok(Value::from_raw(js.clone(), value)) } }
}
