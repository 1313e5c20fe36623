//! A client's tools, in the parts that the native APIs take.

use serde::Serialize;
use serde_json::Value;

use crate::chat::Options;

/// A function that the model may call. Each API has its own name for `parameters`, so they are not serialised.
#[derive(Serialize)]
pub struct Function<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<&'a str>,
    #[serde(skip)]
    pub parameters: &'a Value,
}

/// Which calls the model may or must make.
#[derive(Clone, Copy, PartialEq)]
pub enum ToolChoice<'a> {
    Auto,
    None,
    Required,
    Function(&'a str),
}

/// Returns the functions among a request's tools.
pub fn functions(options: &Options) -> impl Iterator<Item = Function<'_>> {
    let tools = options.tools.as_deref().unwrap_or_default();
    tools.iter().filter_map(|tool| tool.get("function")).filter(|function| function.is_object()).map(|function| {
        let parameters = &function["parameters"];
        Function { name: function["name"].as_str(), description: function["description"].as_str(), parameters }
    })
}

impl<'a> ToolChoice<'a> {
    /// Returns a request's choice. One that cannot be read is `Auto`.
    pub fn of(options: &'a Options) -> Self {
        match &options.tool_choice {
            Some(choice) if choice == "none" => Self::None,
            Some(choice) if choice == "required" => Self::Required,
            Some(choice) => choice["function"]["name"].as_str().map_or(Self::Auto, Self::Function),
            None => Self::Auto,
        }
    }
}
