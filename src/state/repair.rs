//! Asking a model for the update that a reply left out, and reading its answer.

use super::listeners::StartupWrites;
use super::{Game, Pass, Refusal, mvu};
use crate::chat::{Message, PieceId, State, estimate_tokens};
use crate::content::Role;
use crate::sandbox::{Sandbox, SandboxDown};
use crate::text::{Scene, Template, visible_yaml, without_reasoning};
use crate::words::Language;

const TASK: &str = "You keep the state of a story game. Work out how the newest reply changes the state. \
    Answer with one block and nothing else, listing only the changes. Leave the block empty if nothing changed.
<UpdateVariable>
_.set('path.to.value', newValue);//reason
_.add('path.to.number', amount);//reason
_.insert('path.to.list', item);//reason
_.remove('path.to.member');//reason
</UpdateVariable>";
/// How MVU cards title the entries that say when each variable changes.
const RULES_TITLE: &str = "[mvu_update]";
const MAX_RULES_TOKENS: usize = 3_000;
/// Of the player's line and of the reply, each.
const MAX_QUOTED_BYTES: usize = 16 << 10;

/// Returns a short prompt: the card's update rules, the state before the reply, the player's last line and the reply.
///
/// `refusals` say why the reply's own commands were turned down, if it had any.
pub fn repair_prompt(
    game: &Game,
    sandbox: &Sandbox,
    scene: Scene,
    before: &State,
    reply: &str,
    refusals: &[Refusal],
) -> Result<Vec<Message>, SandboxDown> {
    let rules = Pass::run(game, sandbox, scene, before, update_rules)?;
    let task = if rules.is_empty() { TASK.into() } else { format!("{TASK}\n\n<rules>\n{rules}</rules>") };

    let names = &game.vocabulary;
    let state = before.variables.stat_data().map(visible_yaml).unwrap_or_default();
    let mut case = format!("<state>\n{}\n</state>\n", Template::fill_names(&state, &names.character, &names.user));
    if let Some(line) = scene.history.last().filter(|last| last.message.role == Role::User) {
        case += &format!("<player>\n{}\n</player>\n", ending(&line.message.text));
    }
    case += &format!("<reply>\n{}\n</reply>", ending(reply));
    if !refusals.is_empty() {
        let refusals: Vec<_> = refusals.iter().map(|refusal| Language::English.say(refusal)).collect();
        case += &format!("\nThe reply's own update failed:\n{}", ending(&refusals.join("\n")));
    }
    Ok(vec![Message::new(Role::System, task), Message::new(Role::User, case)])
}

/// Returns the answer as one update block for the reply's end, or `None` if it has no command and no whole block.
pub fn repaired_update(answer: &str) -> Option<String> {
    mvu::as_one_block(&without_reasoning(answer))
}

fn update_rules(pass: &mut Pass) -> String {
    let mut rules = String::new();
    pass.start_scripts(StartupWrites::Discard);
    for (index, book) in pass.game().cast.books.iter().enumerate() {
        for entry in book.entries.iter().filter(|entry| entry.enabled) {
            if !entry.title.to_lowercase().contains(RULES_TITLE) {
                continue;
            }
            let expansion = pass.expander().expand_conditional(&Template::parse(&entry.content));
            if let Some(rendered) = pass.render(&PieceId::lore(index, entry.uid), expansion)
                && estimate_tokens(&rules) + estimate_tokens(&rendered.text) <= MAX_RULES_TOKENS
            {
                rules += &format!("{}\n", rendered.text.trim());
            }
        }
    }
    rules
}

fn ending(text: &str) -> &str {
    let text = text.trim();
    &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_QUOTED_BYTES))..]
}

#[test]
fn an_answer_becomes_one_block_or_is_useless() {
    let block = |commands: &str| Some(format!("<UpdateVariable>\n{commands}\n</UpdateVariable>"));
    let command = "_.add('hp', -5);";
    assert_eq!(repaired_update(&format!("Sure.\n<UpdateVariable>{command}</UpdateVariable> Done.")), block(command));
    assert_eq!(repaired_update(&format!("<think>_.add('hp', 1);</think>{command}")), block(command));
    assert_eq!(repaired_update("<UpdateVariable></UpdateVariable>"), block(""));
    assert_eq!(repaired_update("Nothing to add."), None);
    assert_eq!(repaired_update("<UpdateVariable>\n_.add('hp',"), None);
}
