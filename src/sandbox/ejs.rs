//! Compiling EJS to a JavaScript function.
//!
//! The text between tags is handed to that function as data. So the code stays the same from turn to turn while the
//! macros around it change, and a worker compiles it only once.

use std::collections::BTreeSet;
use std::fmt::Write;

use regex::regex;
use serde::Serialize;

use super::Failure;
use crate::chat::Category;
use crate::words::phrase;

/// A stretch of a template. Only what an author wrote can open a tag or be code.
#[derive(Debug, Clone, Copy)]
pub struct Fragment<'a> {
    pub text: &'a str,
    /// Whether an author wrote it, and not a player, the model or a macro.
    pub authored: bool,
}

/// The source of a function that prints a template, and the texts that it is to be called with.
#[derive(Debug, Default, Serialize)]
pub struct CompiledTemplate {
    pub code: String,
    /// What stands between the tags.
    pub texts: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum EjsTag {
    Statement,
    Output,
    Comment,
}

#[derive(Default)]
struct EjsCompiler {
    compiled: CompiledTemplate,
    /// The open tag, if any, and what has been read of it or of the current text.
    tag: Option<EjsTag>,
    pending: String,
    eats_blanks: bool,
    eats_newline: bool,
}

/// Compiles the fragments as one template. Errors in its JavaScript show only when that is run.
pub fn compile_template(fragments: &[Fragment]) -> Result<CompiledTemplate, Failure> {
    let mut compiler = EjsCompiler::default();
    for fragment in fragments {
        if fragment.authored {
            compiler.read(fragment.text);
        } else if compiler.tag.is_none() {
            compiler.text(fragment.text);
        } else {
            escape_into(&mut compiler.pending, fragment.text);
        }
    }
    compiler.finish()
}

/// Writes data so that inside a string literal it means itself, and outside one it is at most a name or a number.
fn escape_into(code: &mut String, data: &str) {
    if data.parse::<f64>().is_ok() {
        code.push_str(data);
        return;
    }
    for letter in data.chars() {
        if letter.is_alphanumeric() {
            code.push(letter);
        } else {
            _ = write!(code, "\\u{{{:x}}}", u32::from(letter));
        }
    }
}

impl EjsCompiler {
    fn read(&mut self, mut source: &str) {
        loop {
            let rest = match self.tag {
                None => self.read_text(source),
                Some(tag) => self.read_code(tag, source),
            };
            let Some(rest) = rest else { return };
            source = rest;
        }
    }

    fn read_text<'a>(&mut self, source: &'a str) -> Option<&'a str> {
        let opening = memchr::memmem::find(source.as_bytes(), b"<%");
        self.text(&source[..opening.unwrap_or(source.len())].replace("%%>", "%>"));
        let rest = &source[opening? + "<%".len()..];
        if let Some(rest) = rest.strip_prefix('%') {
            self.text("<%");
            return Some(rest);
        }
        let (tag, skip) = match rest.bytes().next() {
            Some(b'=' | b'-') => (EjsTag::Output, 1),
            Some(b'#') => (EjsTag::Comment, 1),
            Some(b'_') => (EjsTag::Statement, 1),
            _ => (EjsTag::Statement, 0),
        };
        if rest.starts_with('_') {
            self.pending.truncate(self.pending.trim_end_matches([' ', '\t']).len());
        }
        self.emit_text();
        self.tag = Some(tag);
        Some(&rest[skip..])
    }

    fn read_code<'a>(&mut self, tag: EjsTag, source: &'a str) -> Option<&'a str> {
        let Some((code, rest)) = source.split_once("%>") else {
            self.pending.push_str(source);
            return None;
        };
        self.eats_blanks = code.ends_with('_');
        self.eats_newline = code.ends_with(['_', '-']);
        self.pending.push_str(&code[..code.len() - usize::from(self.eats_newline)]);
        let code = std::mem::take(&mut self.pending);
        // Line numbers in errors stay right unless a trailing comment forces a line of its own.
        let end = if code.lines().next_back().is_some_and(|line| line.contains("//")) { "\n" } else { "" };
        _ = match tag {
            EjsTag::Statement => write!(self.compiled.code, ";{code}{end}"),
            EjsTag::Output => write!(self.compiled.code, ";print({}{end})", code.trim_end().trim_end_matches(';')),
            EjsTag::Comment => write!(self.compiled.code, "{}", "\n".repeat(code.matches('\n').count())),
        };
        self.tag = None;
        Some(rest)
    }

    fn text(&mut self, mut text: &str) {
        if self.eats_blanks {
            text = text.trim_start_matches([' ', '\t']);
        }
        if text.is_empty() {
            return;
        }
        if let Some(rest) = text.strip_prefix('\n').filter(|_| self.eats_newline) {
            self.compiled.code.push('\n');
            text = rest;
        }
        self.eats_blanks = false;
        self.eats_newline = false;
        self.pending.push_str(text);
    }

    fn emit_text(&mut self) {
        let CompiledTemplate { code, texts } = &mut self.compiled;
        if !self.pending.is_empty() {
            _ = write!(code, ";print(__texts[{}]){}", texts.len(), "\n".repeat(self.pending.matches('\n').count()));
            texts.push(std::mem::take(&mut self.pending));
        }
    }

    fn finish(mut self) -> Result<CompiledTemplate, Failure> {
        if self.tag.is_some() {
            return Err(Failure::new(Category::Syntax, phrase!("failure-unclosed-tag")));
        }
        self.emit_text();
        let body = &self.compiled.code;
        let declaration = regex!(r"\b(?:const|let|var|function)\s+([\p{L}_$][\p{L}\d_$]*)\s*[=(;]");
        // In SillyTavern the entries of one message are one template, and cards use a name declared in an earlier one.
        let declared: BTreeSet<_> = declaration.captures_iter(body).map(|found| found.extract::<1>().1[0]).collect();
        let shares: String =
            declared.iter().map(|name| format!("if(typeof {name}!='undefined')__shared.{name}={name};")).collect();
        self.compiled.code =
            format!("(async function(__locals,__shared,__texts,print){{with(__locals){{{body}\n;{shares}}}}})");
        Ok(self.compiled)
    }
}
