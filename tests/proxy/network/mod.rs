//! Reaching the proxy from other pages and machines.

mod addresses;
mod https;
mod phone;
mod remote_access;

use serde_json::{Value, json};

use crate::support::*;

fn stage_url(proxy: &Proxy, chat: &Chat) -> String {
    proxy.get(&format!("sessions/{}", chat.session))["stage_url"].as_str().unwrap().into()
}

fn allow(proxy: &Proxy, list: &str, name: &str) {
    proxy.put("access", &json!({ list: [name] }));
}
