//! What a script imports, found without running it, and the imports that the binary answers itself.

use regex::regex;
use url::Url;

use super::{browser_file, library};

/// One `import` in a script.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Import {
    Literal(String),
    /// `import(expression)`, whose target cannot be known beforehand.
    Computed,
}

impl Import {
    /// Returns what is imported, if the script spells it out.
    pub fn literal(self) -> Option<String> {
        if let Self::Literal(specifier) = self { Some(specifier) } else { None }
    }
}

/// Returns a script's imports, in order.
pub fn find_imports(source: &str) -> Vec<Import> {
    // Comments and strings come first among the alternatives, so that an `import` inside one is passed over.
    let tokens = regex!(
        r#"(?xs)
        //[^\n]* | /\*.*?\*/ | "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*' | `(?:[^`\\]|\\.)*` | \\. | \.\s*import\b
        | \b(?:import|export)\b (?:[\w\s{},*$]*?\bfrom)? \s* ["'] (?<static>[^"'\n]*) ["']
        | \bimport \s*\(\s* (?:/\*[^*]*\*/\s*)? (?: ["'`] (?<dynamic>[^"'`$\n]*) ["'`] \s*[,)] | (?<computed>) )"#
    );
    let import = |token: regex::Captures| match token.name("static").or(token.name("dynamic")) {
        Some(specifier) => Some(Import::Literal(specifier.as_str().into())),
        None => token.name("computed").map(|_| Import::Computed),
    };
    tokens.captures_iter(source).filter_map(import).collect()
}

/// Returns whether a script can run as a classic one, which forgives what a module's strict mode does not.
pub fn is_classic(source: &str) -> bool {
    !regex!(r"(?-u:\b)(?:import|export|await)(?-u:\b)").is_match(source)
}

/// Returns our own stand-in for a well-known module, from any jsDelivr mirror and at any version.
pub fn built_in_module(url: &str) -> Option<&'static str> {
    let url = Url::parse(url).ok().filter(|url| url.scheme() == "https")?;
    url.host_str().filter(|host| host.ends_with(".jsdelivr.net"))?;
    let path = url.path().to_lowercase();
    let segments: Vec<_> =
        path.split('/').skip(1).map(|segment| segment.split('@').next().unwrap_or(segment)).collect();
    let name = match segments.as_slice() {
        ["gh", _, "magvarupdate", .., "bundle.js"] => "mvu",
        ["gh", _, "tavern_resource", .., "mvu_zod.js"] => "mvu-zod",
        ["npm", "zod", "+esm"] | ["npm", "zod", "v4", "+esm"] => "zod",
        ["npm", "lodash" | "lodash-es", "+esm"] => "lodash",
        ["npm", name @ ("yaml" | "klona"), "+esm"] => name,
        _ => return None,
    };
    // The build writes the module that exports a library's names, since it can see them.
    library(&format!("{name}.exports")).ok().or_else(|| browser_file(&format!("imports/{name}.js")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_found_in_code_and_nowhere_else() {
        let source = r#"import 'a'; import{x as y}from"b"; export * from 'c'; await import(`d`); import(base + 'e');
            // import 'no'
            const text = "import 'no'", quote = /\'/; other.import('no'); import.meta.url;"#;
        let literal = |name: &str| Import::Literal(name.into());
        assert_eq!(find_imports(source), [literal("a"), literal("b"), literal("c"), literal("d"), Import::Computed]);
    }

    #[test]
    fn only_jsdelivr_mirrors_are_answered() {
        let path = "/gh/MagicalAstrogy/MagVarUpdate@beta/artifact/bundle.js";
        assert!(built_in_module(&format!("https://gcore.jsdelivr.net{path}")).is_some());
        assert!(built_in_module(&format!("https://notjsdelivr.net{path}")).is_none());
    }
}
