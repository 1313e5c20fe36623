//! Reaching the proxy from other pages and machines.

mod addresses;
mod https;
mod phone;
mod remote_access;

use serde_json::{Value, json};

use crate::support::*;

fn allow(proxy: &Proxy, list: &str, name: &str) {
    proxy.put("access", &json!({ list: [name] }));
}
