//! What a client has missed, or should know about where its request has landed.

use crate::chat::STAT_DATA;
use crate::content::Role;
use crate::live::{Branch, Engine};
use crate::reply::disarm_embeds;
use crate::session::additions::MarkKind;
use crate::session::parts::label;
use crate::session::{Graft, Notice, PathNode, missed_steps, story_of};
use crate::store::NewNode;
use crate::turn::with_mark;
use crate::words::{Language, phrase};

/// How many of the stage's messages a client is shown at once.
const MAX_QUOTED: usize = 20;

/// Returns what goes above the reply: the greeting that was just made, or else a quotation of the stage's turns.
pub async fn preface(branch: &Branch, greeting: Option<String>, language: Language, engine: &Engine) -> String {
    if let Some(greeting) = greeting {
        let greetings = branch.path.iter().take_while(|step| step.outline.origin.is_greeting());
        let last = greetings.last().map(|last| last.outline.id).unwrap_or_default();
        // With no mark, only a quotation sets a group's greetings apart from the parts below them.
        let is_quoted = branch.cast.content().is_group() && !branch.cast.content().settings.marks;
        return with_mark(branch, &if is_quoted { as_quotation(&greeting) } else { greeting }, MarkKind::Preface, last)
            + "\n\n";
    }
    let since = missed_steps(&branch.path);
    if !since.iter().any(|step| step.outline.unseen) {
        return String::new();
    }
    let quotation = engine.compute(|| quote(branch, since, language)).await;
    with_mark(branch, &disarm_embeds(&quotation), MarkKind::Missed, branch.tip()) + "\n\n"
}

fn quote(branch: &Branch, since: &[PathNode], language: Language) -> String {
    let names = &branch.cast.game().vocabulary;
    let quoted = |step: &PathNode| {
        let speaker = branch.author_of(&step.node).unwrap_or(&names.character);
        label(speaker) + branch.client_copy(&step.node.message.text, &branch.state).trim()
    };
    let is_missed = |step: &&PathNode| step.outline.unseen && !step.node.hidden;
    let mut paragraphs = vec![language.say(&phrase!("reply-played-on-stage"))];
    if since.iter().any(|step| step.outline.origin.takes_back() > Some(1)) {
        paragraphs.push(language.say(&phrase!("reply-went-back")));
    } else if since.first().is_some_and(|first| first.outline.origin.takes_back() == Some(1)) {
        paragraphs.push(language.say(&phrase!("reply-taken-back")));
    }
    let story = story_of(since, &branch.state.game, &branch.settings);
    let missed: Vec<_> = story.iter().filter(is_missed).collect();
    let (earlier, latest) = missed.split_at(missed.len().saturating_sub(MAX_QUOTED));
    if !earlier.is_empty() {
        paragraphs.push(language.say(&phrase!("reply-earlier-on-stage", count = earlier.len())));
    }
    paragraphs.extend(latest.iter().copied().map(quoted));
    as_quotation(&paragraphs.join("\n\n"))
}

fn as_quotation(text: &str) -> String {
    text.lines().map(|line| format!("> {line}\n")).collect()
}

/// Says so if the request branches off where another device has played on. On the same device that is an edit.
pub fn fork_notice(branch: &Branch, graft: &Graft, device: u32) -> Option<Notice> {
    graft.steps.first()?.adopted().filter(|sent| sent.role() == Role::User)?;
    let last_seen =
        branch.path.iter().rfind(|step| !step.outline.unseen).filter(|step| step.outline.role == Role::Assistant)?;
    let other = branch.session.tree(|tree| {
        let later = tree.below(last_seen.outline.id, |_| true).into_iter();
        let newest = later.filter(|node| node.is_seen_reply() && node.device.is_some()).max_by_key(|node| node.id)?;
        (newest.device != Some(device)).then_some(newest.id)
    })?;
    Some(Notice::Forked { session: branch.session.id, node: other })
}

/// Returns whether a new Session is a game that adopted replies whose updates it cannot know.
pub fn began_afresh(branch: &Branch) -> bool {
    let is_reply = |step: &PathNode| step.outline.role == Role::Assistant;
    // A group opens with a greeting from each member.
    let leading = branch.path.iter().take_while(|step| is_reply(step)).count();
    let opening_length = if branch.cast.content().is_group() { leading.max(1) } else { 1 };
    // The root comes first.
    let opening = branch.new_nodes().iter().take(1 + opening_length);
    let has_changed =
        |node: &&NewNode| node.changes.iter().any(|change| change.path().iter().any(|key| key == STAT_DATA));
    branch.cast.game().has_own_state(&branch.state)
        && branch.path.iter().skip(opening_length).any(is_reply)
        && branch.new_nodes().iter().filter(has_changed).count() == opening.filter(has_changed).count()
}
