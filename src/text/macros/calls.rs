//! What each macro gives.

use super::expand::{Expander, Result};
use super::expansion::{self, Span, SpanKind};
use super::names::{Macro, Operation, lookup};
use super::parse::{MacroCall, TemplatePart, collect_writes};
use super::tag::split_shorthand;
use super::{Field, Resolved, Scene, Template, chance, clock};
use crate::chat::Dice;
use crate::content::Role;

impl Expander<'_> {
    /// Gives a macro's value. Those that pass an author's text through write it to `output` instead.
    pub(super) fn call(&mut self, call: &MacroCall, output: &mut Vec<Span>) -> Result<String> {
        let target = self.scene.target;
        let context =
            target.and_then(|target| target.context_tokens).or(self.vocabulary.preset_context_tokens).unwrap_or(0);
        let response = target.and_then(|target| target.reply_tokens).unwrap_or(0);
        self.walk.result.moves |=
            self.vocabulary.speaker_moves && matches!(call.name, Macro::Character | Macro::Others);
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
                let name = Some(self.argument(call, 0)?).filter(|name| !name.is_empty()).unwrap_or_else(|| "0".into());
                self.walk
                    .captures
                    .iter()
                    .find(|(own, _)| *own == name)
                    .map(|(_, text)| text.clone())
                    .unwrap_or_default()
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
            Macro::Show(scope, notation) => self.show(call, scope, notation, output)?,
            Macro::Pronoun(pronoun) => self.vocabulary.pronoun(pronoun).into(),
            Macro::Calculate => self.calculate(call)?,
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

    fn read_turn(&mut self, call: &MacroCall) -> Result<String> {
        let Scene { history, moment, generation, .. } = self.scene;
        let last_id = (history.len() + self.omitted_messages).checked_sub(1);
        let newest = |role: Option<Role>| {
            history.iter().rev().filter(move |node| role.is_none_or(|role| node.message.role == role))
        };
        Ok(match call.name {
            Macro::Roll => {
                chance::roll(&self.argument(call, 0)?, &mut self.dice).map(|sum| sum.to_string()).unwrap_or_default()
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
            Macro::Field(Field::Greeting) => match self.argument(call, 0)?.parse::<usize>().unwrap_or(0).checked_sub(1)
            {
                None => self.write_field(Field::Greeting, output),
                Some(index) => {
                    let greeting = self.vocabulary.alternate_greetings.get(index);
                    greeting.map_or(Ok(()), |greeting| self.write_as_field(Field::Greeting, greeting, output))
                }
            },
            Macro::Field(field) => self.write_field(field, output),
            Macro::FormattedExamples => {
                let mut raw = Vec::new();
                self.write_field(Field::Examples, &mut raw)?;
                let blocks = super::example_blocks(&expansion::join(&raw))
                    .map(|block| format!("<START>\n{block}\n"))
                    .collect::<String>();
                output.push(Span { text: blocks.into(), kind: SpanKind::Value });
                Ok(())
            }
            Macro::Original => self.walk.original.take().map_or(Ok(()), |original| self.write(&original.nodes, output)),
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

    /// A field that mentions itself gets nothing.
    fn write_as_field(&mut self, field: Field, template: &Template, output: &mut Vec<Span>) -> Result {
        if !self.walk.open_fields.contains(&field) {
            self.walk.open_fields.push(field);
            self.write(&template.nodes, output)?;
            self.walk.open_fields.pop();
        }
        Ok(())
    }

    fn write_branch(&mut self, call: &MacroCall, output: &mut Vec<Span>) -> Result {
        let (holds, choice_moves) =
            self.tracked(|this| if call.name == Macro::When { this.when(call) } else { this.condition(call) })?;
        // Both branches are last, and the second may be empty.
        let index = call.arguments.len() - if holds { 2 } else { 1 };
        let outer = self.walk.is_conditional;
        self.walk.is_conditional |= choice_moves;
        self.write_argument(call, index, output)?;
        self.walk.is_conditional = outer;
        if choice_moves {
            let mut untaken = Vec::new();
            for branch in &call.arguments {
                collect_writes(branch, &mut untaken);
            }
            self.unsettle(&untaken);
        }
        Ok(())
    }

    /// A condition may name a variable or a macro without braces.
    fn condition(&mut self, call: &MacroCall) -> Result<bool> {
        let written = self.argument(call, 0)?;
        let is_negated =
            matches!(call.arguments[0].first(), Some(TemplatePart::Text(text)) if text.trim_start().starts_with('!'));
        let subject = if is_negated { written[1..].trim_start() } else { &written };
        let is_bare = matches!(call.arguments[0].as_slice(), [TemplatePart::Text(_)]);
        let value = match (split_shorthand(subject), lookup(subject)) {
            (Some((scope, name, "")), _) if is_bare => self.operate(scope, name, Operation::Get, String::new())?,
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
        let listed = if call.arguments.len() == 1 { chance::split_list(&self.argument(call, 0)?) } else { Vec::new() };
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
