//! The third step: expanding a tree to text, call by call.

use std::sync::Arc;

use super::clock;
use super::expander::{Expander, Result, Walk};
use super::expansion::{self, Expansion, Span, SpanKind};
use super::names::{Field, Macro, Operation, lookup};
use super::scene::{MacroDialect, Resolved, Scene, example_blocks};
use super::tag::split_shorthand;
use super::tree::{MacroCall, Template, TemplatePart, possible_writes};
use super::variables::set_member;
use crate::chat::{Category, Dice, Scope};
use crate::content::Role;
use crate::sandbox::Failure;
use crate::text::dice::roll_for_macro;
use crate::words::phrase;

/// What a call costs even if it prints nothing, which bounds how many there can be.
const BYTES_PER_CALL: usize = 16;
const MAX_DEPTH: usize = 96;
/// An `if` or a `#when` has two branches as its last arguments, and the second may be empty.
const BRANCHES: usize = 2;

impl<'a> Expander<'a> {
    /// Expands one template. Its writes show in [`Self::variables`] at once.
    pub fn expand(&mut self, template: &Template) -> Result<Expansion> {
        self.run(template, Walk::default())
    }

    /// Expands a piece that is only there on some turns, so that whatever it writes depends on the turn.
    pub fn expand_conditional(&mut self, template: &Template) -> Result<Expansion> {
        self.run(template, Walk { is_conditional: true, ..Walk::default() })
    }

    /// Expands a card's override, in which `{{original}}` stands for the preset's own text.
    pub fn expand_override(&mut self, template: &Template, original: &'a Template) -> Result<Expansion> {
        self.run(template, Walk { original: Some(original), is_override: true, ..Walk::default() })
    }

    /// Expands a rule's replacement, with the groups of one match by their names or numbers.
    pub fn expand_with_captures(&mut self, template: &Template, captures: Vec<(String, String)>) -> Result<Expansion> {
        self.run(template, Walk { captures, is_conditional: true, ..Walk::default() })
    }

    fn run(&mut self, template: &Template, walk: Walk<'a>) -> Result<Expansion> {
        self.walk = Walk { template_hash: template.hash, ..walk };
        let mut spans = Vec::new();
        self.write(&template.parts, &mut spans)?;
        expansion::apply_trim_marks(&mut spans);
        Ok(Expansion { spans, ..std::mem::take(&mut self.walk.result) })
    }

    /// Expands the parts onto the end of `output`.
    fn write(&mut self, parts: &[TemplatePart], output: &mut Vec<Span>) -> Result {
        for part in parts {
            match part {
                TemplatePart::Text(text) => {
                    if self.walk.depth > 0 {
                        self.spend(text.len())?;
                    }
                    output.push(Span { text: Arc::clone(text), kind: SpanKind::Authored });
                }
                TemplatePart::Call(_) if self.walk.depth >= MAX_DEPTH => {
                    return Err(Failure::new(Category::Stack, phrase!("failure-macros-deep")));
                }
                TemplatePart::Call(call) => {
                    self.spend(BYTES_PER_CALL)?;
                    self.walk.depth += 1;
                    let value = self.call(call, output)?;
                    self.walk.depth -= 1;
                    self.spend(value.len())?;
                    if !value.is_empty() {
                        output.push(Span { text: value.into(), kind: SpanKind::Value });
                    }
                }
            }
        }
        Ok(())
    }

    /// Expands one argument, trimmed, onto the end of `output`. A missing one is empty.
    fn write_argument(&mut self, call: &MacroCall, index: usize, output: &mut Vec<Span>) -> Result {
        let start = output.len();
        self.write(call.argument(index), output)?;
        // `#` keeps a block's white space in SillyTavern, but in RisuAI it only marks a block.
        let keeps_space = call.keeps_space && self.vocabulary.dialect == MacroDialect::SillyTavern;
        if !keeps_space || (index == 0 && call.arguments.len() > 1) {
            expansion::trim(&mut output[start..]);
        }
        Ok(())
    }

    /// Returns one argument, expanded and trimmed.
    fn argument(&mut self, call: &MacroCall, index: usize) -> Result<String> {
        let mut spans = Vec::new();
        self.write_argument(call, index, &mut spans)?;
        expansion::apply_trim_marks(&mut spans);
        Ok(expansion::join(&spans))
    }

    /// Runs an argument that is not printed, for the variables it writes.
    fn discard_argument(&mut self, call: &MacroCall, index: usize) -> Result {
        if !possible_writes(call.argument(index)).is_empty() {
            let printed = std::mem::take(&mut self.walk.result);
            self.argument(call, index)?;
            self.walk.result = printed;
        }
        Ok(())
    }

    /// Returns a macro's value. Those that pass an author's text through write it to `output` instead.
    fn call(&mut self, call: &MacroCall, output: &mut Vec<Span>) -> Result<String> {
        let target = self.scene.target;
        let context =
            target.and_then(|target| target.context_tokens).or(self.vocabulary.preset_context_tokens).unwrap_or(0);
        let response = target.and_then(|target| target.reply_tokens).unwrap_or(0);
        if self.vocabulary.speaker_moves && matches!(call.name, Macro::Character | Macro::Others) {
            self.walk.result.moves = true;
        }
        Ok(match call.name {
            Macro::Character => self.vocabulary.character.to_string(),
            Macro::Group => self.vocabulary.group.clone(),
            Macro::Unmuted => self.vocabulary.unmuted.clone(),
            Macro::Others => self.vocabulary.others.clone(),
            Macro::User => self.vocabulary.user.to_string(),
            Macro::Constant(text) => text.into(),
            Macro::Else => String::new(),
            Macro::Comment => {
                self.discard_argument(call, 0)?;
                String::new()
            }
            Macro::Original if !self.walk.is_override && self.walk.open_fields.is_empty() => "{{original}}".into(),
            Macro::Model => target.map(|target| target.model.clone()).unwrap_or_default(),
            Macro::MaxContext => context.to_string(),
            Macro::MaxPrompt => context.saturating_sub(response).to_string(),
            Macro::MaxResponse => response.to_string(),
            Macro::Reverse => self.argument(call, 0)?.chars().rev().collect(),
            Macro::Repeat(text) => {
                let times = self.argument(call, 0)?.parse().unwrap_or(1);
                self.spend(times)?;
                text.repeat(times)
            }
            Macro::HiddenKey => {
                let key = self.argument(call, 0)?;
                self.walk.result.hidden_keys.extend(["\n", &key]);
                String::new()
            }
            Macro::Match => {
                let written = self.argument(call, 0)?;
                let name = if written.is_empty() { "0" } else { &written };
                let capture = self.walk.captures.iter().find(|(own, _)| own == name);
                capture.map(|(_, text)| text.clone()).unwrap_or_default()
            }
            Macro::Summary => {
                self.has_printed_summary = true;
                self.summary.to_string()
            }
            Macro::AuthorsNote => self.note.to_string(),
            Macro::Outlet => {
                let name = self.argument(call, 0)?;
                let outlet = self.outlets.get(&name).cloned().unwrap_or_default();
                self.walk.result.moves |= outlet.moves;
                outlet.text.to_string()
            }
            Macro::Variable(scope, operation) => self.variable(call, scope, operation)?,
            Macro::Show(scope, notation) => {
                let path = self.argument(call, 0)?;
                self.show(scope, &path, notation, output)
            }
            Macro::Pronoun(pronoun) => self.vocabulary.pronoun(pronoun).into(),
            Macro::Calculate => {
                let sum = self.argument(call, 0)?;
                self.calculate(&sum)?
            }
            Macro::Logic(logic) => {
                u8::from(logic.holds(&self.argument(call, 0)?, &self.argument(call, 1)?)).to_string()
            }
            Macro::Random | Macro::Pick => self.choose(call, output)?,
            Macro::Field(_) | Macro::FormattedExamples | Macro::Original | Macro::Trim | Macro::If | Macro::When => {
                self.pass_through(call, output)?;
                String::new()
            }
            _ => {
                self.walk.result.moves = true;
                self.read_turn(call)?
            }
        })
    }

    /// Runs a macro that names a variable, and notes whether that variable now depends on the turn.
    fn variable(&mut self, call: &MacroCall, scope: Scope, operation: Operation) -> Result<String> {
        let ((name, printed, wrote), moved) = self.track_moves(|this| {
            let name = this.argument(call, 0)?;
            if let Operation::Fallback { if_falsy, .. } = operation
                && let Some(value) = this.read(scope, &name)
                && (!if_falsy || MacroDialect::SillyTavern.is_true(&value))
            {
                return Ok((name, value, false));
            }
            let mut operand = this.argument(call, 1)?;
            if operation == Operation::SetMember {
                let value = this.argument(call, 2)?;
                let container = this.read(scope, &name).unwrap_or_default();
                this.spend(container.len())?;
                operand = set_member(&container, &operand, value).unwrap_or(container);
            }
            let printed = this.apply(scope, &name, operation, operand)?;
            Ok((name, printed, operation.writes()))
        })?;
        if wrote && !moved && !self.walk.is_conditional {
            self.constants.insert((scope, name));
        } else if wrote {
            self.constants.remove(&(scope, name));
        }
        Ok(printed)
    }

    /// Returns the value of a macro that depends on the turn.
    fn read_turn(&mut self, call: &MacroCall) -> Result<String> {
        let Scene { history, moment, generation, .. } = self.scene;
        let last_id = (history.len() + self.omitted_messages).checked_sub(1);
        let newest = |role: Option<Role>| {
            history.iter().rev().filter(move |node| role.is_none_or(|role| node.message.role == role))
        };
        Ok(match call.name {
            Macro::Roll => {
                roll_for_macro(&self.argument(call, 0)?, &mut self.dice).map(|sum| sum.to_string()).unwrap_or_default()
            }
            Macro::GenerationType => generation.as_str().into(),
            Macro::LastMessage(role) => {
                newest(role).next().map(|node| node.message.text.to_string()).unwrap_or_default()
            }
            Macro::LastMessageId => last_id.map(|id| id.to_string()).unwrap_or_default(),
            Macro::ChatRange => last_id.map(|id| format!("0-{id}")).unwrap_or_default(),
            Macro::Clock(format) => clock::format(moment, format),
            Macro::Time => clock::format(clock::in_zone(moment, &self.argument(call, 0)?), "LT"),
            Macro::DateFormat => clock::format(moment, &self.argument(call, 0)?),
            Macro::TimeDiff => clock::difference(&self.argument(call, 0)?, &self.argument(call, 1)?)
                .unwrap_or_else(|| "Invalid date".into()),
            _ => {
                let previous = history.iter().rev().skip(1).find(|node| node.message.role == Role::User);
                previous.map_or_else(|| "just now".into(), |node| clock::describe(moment.unix_ms - node.made_ms))
            }
        })
    }

    fn pass_through(&mut self, call: &MacroCall, output: &mut Vec<Span>) -> Result {
        match call.name {
            Macro::Field(Field::Greeting) => match self.argument(call, 0)?.parse::<usize>().unwrap_or(0) {
                0 => self.write_field(Field::Greeting, output),
                number => {
                    let greeting = self.vocabulary.alternate_greetings.get(number - 1);
                    greeting.map_or(Ok(()), |greeting| self.write_as_field(Field::Greeting, greeting, output))
                }
            },
            Macro::Field(field) => self.write_field(field, output),
            Macro::FormattedExamples => {
                let mut raw = Vec::new();
                self.write_field(Field::Examples, &mut raw)?;
                let raw = expansion::join(&raw);
                let blocks: String = example_blocks(&raw).map(|block| format!("<START>\n{block}\n")).collect();
                output.push(Span { text: blocks.into(), kind: SpanKind::Value });
                Ok(())
            }
            Macro::Original => self.walk.original.take().map_or(Ok(()), |original| self.write(&original.parts, output)),
            Macro::Trim if call.arguments.is_empty() => {
                output.push(Span { text: "".into(), kind: SpanKind::Trim });
                Ok(())
            }
            Macro::Trim => self.write_argument(call, 0, output),
            _ => self.write_branch(call, output),
        }
    }

    fn write_field(&mut self, field: Field, output: &mut Vec<Span>) -> Result {
        let Some(Resolved { text, moves }) = self.fields.get(&field).cloned() else {
            return self.write_as_field(field, self.vocabulary.field(field), output);
        };
        self.spend(text.len())?;
        self.walk.result.moves |= moves;
        output.push(Span { text, kind: SpanKind::Value });
        Ok(())
    }

    /// Expands a template as the text of `field`. A field that mentions itself prints nothing there.
    fn write_as_field(&mut self, field: Field, template: &Template, output: &mut Vec<Span>) -> Result {
        if !self.walk.open_fields.contains(&field) {
            self.walk.open_fields.push(field);
            self.write(&template.parts, output)?;
            self.walk.open_fields.pop();
        }
        Ok(())
    }

    fn write_branch(&mut self, call: &MacroCall, output: &mut Vec<Span>) -> Result {
        let (holds, choice_moves) = self.track_moves(|this| this.condition(call))?;
        let first_branch = call.arguments.len() - BRANCHES;
        let outer = self.walk.is_conditional;
        self.walk.is_conditional = outer || choice_moves;
        self.write_argument(call, if holds { first_branch } else { first_branch + 1 }, output)?;
        self.walk.is_conditional = outer;
        if choice_moves {
            for branch in &call.arguments {
                self.mark_turn_dependent(&possible_writes(branch));
            }
        }
        Ok(())
    }

    /// Returns whether the condition of an `if` or a `#when` holds. An `if` may leave out a macro's braces.
    fn condition(&mut self, call: &MacroCall) -> Result<bool> {
        if call.name == Macro::When {
            let words = (0..call.arguments.len() - BRANCHES).map(|index| self.argument(call, index));
            let words = words.collect::<Result<_>>()?;
            return Ok(self.when(words));
        }
        let written = self.argument(call, 0)?;
        let is_negated =
            matches!(call.argument(0).first(), Some(TemplatePart::Text(text)) if text.trim_start().starts_with('!'));
        let subject = if is_negated { written[1..].trim_start() } else { &written };
        let is_bare = matches!(call.argument(0), [TemplatePart::Text(_)]);
        let value = match (split_shorthand(subject), lookup(subject)) {
            (Some((scope, name, "")), _) if is_bare => self.apply(scope, name, Operation::Get, String::new())?,
            (_, Some((name, arity))) if is_bare && arity.contains(&0) => {
                let mut spans = Vec::new();
                let value = self.call(&MacroCall::new(name, Vec::new(), call.at), &mut spans)?;
                expansion::join(&spans) + &value
            }
            _ => subject.into(),
        };
        Ok(self.vocabulary.dialect.is_true(&value) != is_negated)
    }

    fn choose(&mut self, call: &MacroCall, output: &mut Vec<Span>) -> Result<String> {
        let is_random = call.name == Macro::Random;
        self.walk.result.moves |= is_random;
        let mut for_session = Dice::new(self.session_seed, &format!("pick {} {}", self.walk.template_hash, call.at));
        let listed = if call.arguments.len() == 1 { split_list(&self.argument(call, 0)?) } else { Vec::new() };
        let dice = if is_random { &mut self.dice } else { &mut for_session };
        let chosen = dice.below(listed.len().max(call.arguments.len()));
        if let Some(choice) = listed.into_iter().nth(chosen) {
            return Ok(choice);
        }
        for index in 0..call.arguments.len() {
            if index == chosen {
                self.write_argument(call, index, output)?;
            } else {
                self.discard_argument(call, index)?;
            }
        }
        Ok(String::new())
    }
}

/// Splits the list that `{{random}}` or `{{pick}}` chooses from at its commas, except those written `\,`.
fn split_list(list: &str) -> Vec<String> {
    let mut previous = ' ';
    let is_separator = move |letter| std::mem::replace(&mut previous, letter) != '\\' && letter == ',';
    list.split(is_separator).map(|choice| choice.trim().replace("\\,", ",")).collect()
}
