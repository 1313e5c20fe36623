//! `/rp` commands. Neither they nor their answers reach the model.

use std::sync::Arc;

use serde_json::{Value, json};
use tokio::task::block_in_place;

use super::additions::MarkKind;
use super::{Branch, ChatRequest, ReplyEvent, ReplySink, Result, Session, Sessions, TurnError};
use crate::ambient;
use crate::assemble::LoreVerdict;
use crate::chat::{NodeId, Scope, State, VariablePath};
use crate::content::Profile;
use crate::library::LibraryError;
use crate::state::set_by_hand;
use crate::text::{Scene, fenced, visible_yaml};

const HELP: &str = "| Command | What it does |
|---|---|
| `/rp start [n]` | Begins the story with greeting n |
| `/rp state` | Shows the game state |
| `/rp set PATH VALUE` | Changes one value, as in `/rp set mira.trust 40` |
| `/rp lore` | Shows which lore was in the last prompt, and why |
| `/rp stage` | Links to the page with the card's own interface |
| `/rp reload` | Adopts the profile as it is now |
| `/rp resume ID` | Continues an imported chat, or another of your Sessions |
| `/rp help` | Shows this list |";
/// Of the entries that are out for the dullest reasons, how many `/rp lore` names.
const MAX_LISTED_ENTRIES: usize = 200;

/// The words after `/rp`, if the text is a command.
pub fn command_in(text: &str) -> Option<&str> {
    let (head, rest) = text.trim_start().split_at_checked("/rp".len())?;
    (head.eq_ignore_ascii_case("/rp") && rest.chars().next().is_none_or(char::is_whitespace)).then(|| rest.trim())
}

impl Sessions {
    pub(super) async fn obey<'a>(
        &'a self,
        command: &str,
        mut branch: Branch<'a>,
        request: &ChatRequest,
        profile: Option<&Profile>,
        client: &ReplySink,
    ) -> Result<()> {
        let (name, argument) =
            command.split_once(char::is_whitespace).map_or((command, ""), |(name, rest)| (name, rest.trim()));
        let answer = |text: String| Ok((MarkKind::Answer, text));
        let outcome = match name.to_lowercase().as_str() {
            "start" => self.start(&mut branch, argument, request, profile).await,
            "resume" => self.resume(&mut branch, argument, request).await.map(|recap| (MarkKind::Resumed, recap)),
            "state" => answer(describe_state(&branch)),
            "set" => set(&mut branch, argument).await.and_then(answer),
            "lore" => self.describe_lore(&branch).await.and_then(answer),
            "stage" => answer(format!("[The stage of this story]({})", self.stage_link(&branch.session))),
            "reload" => self.reload(&mut branch, profile).await.and_then(answer),
            "help" | "" => answer(HELP.into()),
            _ => answer(format!("There is no such command.\n\n{HELP}")),
        };
        // A mistyped command is answered in the chat, where the player is looking.
        let (kind, text) = match outcome {
            Err(TurnError::BadRequest(problem) | TurnError::TooLarge(problem)) => (MarkKind::Answer, problem),
            Err(TurnError::Library(problem @ LibraryError::Missing { .. })) => (MarkKind::Answer, problem.to_string()),
            other => other?,
        };
        branch.commit().await?;
        client.send(ReplyEvent::Begin(Some(branch.session.id))).await?;
        client.say(branch.mark(kind).after(&text)).await?;
        client.send(ReplyEvent::Finish { reason: "stop".into(), usage: None }).await
    }

    async fn start<'a>(
        &'a self,
        branch: &mut Branch<'a>,
        argument: &str,
        request: &ChatRequest,
        profile: Option<&Profile>,
    ) -> Result<(MarkKind, String)> {
        let mut fresh = match profile {
            _ if branch.tip() == NodeId::ROOT => None,
            Some(profile) => Some(self.begin(request, profile).await?),
            None => {
                let record = &branch.session.record;
                Some(Branch::begin(
                    self,
                    Session::begin(record.scope, &record.profile, record.conversation),
                    Arc::clone(&branch.cast),
                ))
            }
        };
        let target = fresh.as_mut().unwrap_or(branch);
        let count = target.cast.content().card.greetings.len();
        let number = if argument.is_empty() { Some(1) } else { argument.parse::<usize>().ok() };
        let started = match number.and_then(|number| target.push_greeting(number.checked_sub(1)?, false)) {
            Some(shown) => (MarkKind::Greeting, shown.trim_end().to_owned() + &target.stage_footer(false)),
            None if count == 0 => (MarkKind::Resumed, "This card has no greeting. Write the first message.".into()),
            None => return Err(TurnError::BadRequest(format!("This card's greetings are numbered 1 to {count}."))),
        };
        fresh.into_iter().for_each(|fresh| *branch = fresh);
        Ok(started)
    }

    async fn reload(&self, branch: &mut Branch<'_>, profile: Option<&Profile>) -> Result<String> {
        let profile = profile.ok_or_else(|| {
            TurnError::BadRequest("The profile has been deleted, so this story keeps the files it has.".into())
        })?;
        let cast = self.library.pin(profile).await?;
        let fresh = Branch::begin(self, Session::begin(0, "", None), Arc::clone(&cast)).state;
        let adopt = |state: &mut State| {
            let memory = Arc::make_mut(&mut state.memory);
            memory.halted.clear();
            if state.cast != cast.hash {
                memory.moving.clear();
                memory.injections.clear();
                memory.fitted_to = 0;
            }
            state.cast = cast.hash.clone();
            // Variables that the new files bring are added, and none that the story has is touched.
            for scope in Scope::ALL {
                fresh.variables[scope].iter().for_each(|(name, value)| {
                    _ = state.variables.edit(scope).entry(name).or_insert_with(|| value.clone())
                });
            }
            Ok(())
        };
        branch.amend("command", adopt).await?;
        Ok("Reloaded. The story goes on with the profile as it is now.".into())
    }

    async fn describe_lore(&self, branch: &Branch<'_>) -> Result<String> {
        let Some((reply, record)) = branch.path.iter().rev().find_map(|node| Some((node, node.turn.as_ref()?))) else {
            return Ok("No prompt has been sent yet. Play a turn, then ask again.".into());
        };
        let (assembly, cast) = self.replay(&branch.session, reply, record).await?;
        let mut verdicts = assembly.verdicts.of_every_entry(cast.content());
        verdicts.sort_by_key(|entry| (!entry.active, matches!(entry.verdict, "no_key" | "disabled")));
        let active = verdicts.iter().filter(|entry| entry.active).count();
        let line = |entry: &LoreVerdict| {
            format!("{} {}: {}", if entry.active { "in " } else { "out" }, entry.title, entry.reason)
        };
        let mut lines: Vec<_> = verdicts.iter().take(active + MAX_LISTED_ENTRIES).map(line).collect();
        lines.extend(
            (lines.len() < verdicts.len()).then(|| format!("and {} more that are out", verdicts.len() - lines.len())),
        );
        Ok(format!(
            "{active} of {} lore entries were in the last prompt.\n\n{}",
            verdicts.len(),
            fenced("text", &lines.join("\n"))
        ))
    }
}

fn describe_state(branch: &Branch) -> String {
    let variables = &branch.state.variables;
    let others = [Scope::Chat, Scope::Global].into_iter().filter(|scope| !variables[*scope].is_empty());
    let others = others.map(|scope| {
        format!(
            "Variables of the {} scope:\n\n{}",
            scope.as_str(),
            fenced("yaml", &visible_yaml(&json!(variables[scope])))
        )
    });
    let sections: Vec<_> =
        variables.stat_data().map(|data| fenced("yaml", &visible_yaml(data))).into_iter().chain(others).collect();
    if sections.is_empty() { "This story has no game state.".into() } else { sections.join("\n\n") }
}

async fn set(branch: &mut Branch<'_>, argument: &str) -> Result<String> {
    // The path ends at the first space or = outside of brackets and quotes.
    let mut is_enclosed = false;
    let ends_path = |letter: char| {
        is_enclosed = if letter == '"' && !argument.contains("[\"") {
            !is_enclosed
        } else {
            letter == '[' || (is_enclosed && letter != ']')
        };
        !is_enclosed && (letter.is_whitespace() || letter == '=')
    };
    let usage = || TurnError::BadRequest("Write a path and a value, as in `/rp set mira.trust 40`.".into());
    let (path, value) = argument.split_once(ends_path).ok_or_else(usage)?;
    let (path, value) = (VariablePath::parse(path), value.trim_start().trim_start_matches('='));
    (!path.0.is_empty() && !value.trim().is_empty()).then_some(()).ok_or_else(usage)?;
    let (cast, history, sandbox) = (Arc::clone(&branch.cast), branch.history(), &branch.sessions.sandbox);
    let mut stored = Value::Null;
    let change = |state: &mut State| {
        let scene = Scene::between_turns(&history, ambient::moment());
        stored =
            block_in_place(|| set_by_hand(cast.game(), sandbox, scene, state, &path, value)).map_err(|problem| {
                TurnError::BadRequest(format!("Nothing was changed:\n\n{}", fenced("text", &problem)))
            })?;
        Ok(())
    };
    branch.amend("command", change).await?;
    Ok(format!("Done.\n\n{}", fenced("text", &format!("{path} = {stored}"))))
}
