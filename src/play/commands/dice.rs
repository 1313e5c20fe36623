//! `/rp roll`, by itself and for an action.

use super::CommandReply;
use crate::chat::AmendedBy;
use crate::live::{Branch, ClientView, Engine, Result, TurnSource};
use crate::reply::{code_span, outcome_of_roll, roll_line};
use crate::session::Notice;
use crate::text::DiceCheck;
use crate::turn::LockedBranch;
use crate::words::{Phrase, phrase};

/// Rolls, and tells only the player.
pub fn roll(branch: &mut Branch, check: std::result::Result<DiceCheck, Phrase>) -> Result<CommandReply> {
    let roll = match check.and_then(|check| branch.roll(&check)) {
        Ok(roll) => roll,
        Err(cause) => return Ok(CommandReply::report(Notice::RollRefused { cause })),
    };
    let result = match roll.is_success() {
        Some(is_success) => {
            phrase!("command-roll-outcome", roll = roll.to_string(), outcome = outcome_of_roll(is_success))
        }
        None => Phrase::verbatim(&roll),
    };
    // Its number also sets the answer apart from all earlier ones, by which a client that cuts its history is followed.
    let number = branch.count_roll(AmendedBy::Command)?;
    Ok(CommandReply::change(result).then(match roll.working.as_str() {
        "" => phrase!("command-roll-number", number = number),
        working => phrase!("command-roll-working", number = number, working = code_span(working)),
    }))
}

/// Rolls for an action, and makes both the player's line. Returns why that cannot be done, if it cannot.
pub async fn roll_for_action(
    locked: &mut LockedBranch,
    check: &DiceCheck,
    source: TurnSource,
    engine: &Engine,
) -> Result<Option<Notice>> {
    let language = locked.language();
    let LockedBranch { branch, options, .. } = locked;
    branch.greet(source, engine).await?;
    let roll = match branch.roll(check) {
        Ok(roll) => roll,
        Err(cause) => return Ok(Some(Notice::RollRefused { cause })),
    };
    let view = ClientView::of_command(options.command);
    let roll = branch.push_rolled_line(&check.action, options.line_speaker.clone(), roll, view, engine).await?;
    if source == TurnSource::Client {
        options.preface += &format!("{}\n\n", roll_line(&roll, language));
    }
    Ok(None)
}
