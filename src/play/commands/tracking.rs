//! `/rp track` and `/rp choices`, which switch the call after each reply.

use super::{CommandContext, CommandReply, Paragraph, refuse};
use crate::chat::{AmendedBy, CastChoices, Setting};
use crate::content::{MAX_CHOICES, Profile, Tracker};
use crate::library::Library;
use crate::live::{Branch, Result, SessionError};
use crate::play::Dispatcher;
use crate::session::Notice;
use crate::state::{TrackedReply, TrackerAnswer, Tracking, apply_first_reading, check_tracking};
use crate::turn::{self, LockedBranch, read_story_so_far};
use crate::upstream::route::Route;
use crate::words::{Phrase, Worded, phrase};

/// How many lines `/rp choices on` has suggested, unless the profile says.
const USUAL_CHOICES: u8 = 3;

/// Says what is tracked, or switches that.
pub async fn track(branch: &mut Branch, argument: &str, library: &Library) -> Result<CommandReply> {
    let game = branch.cast.game();
    let current = game.tracker_in_effect();
    if argument.is_empty() {
        return Ok(CommandReply::report(description(&current)).then(phrase!("command-track-usage")));
    }
    let takes_sheet = game.takes_sheet(&branch.state);
    let wanted = match argument.to_lowercase().as_str() {
        "on" if current != Tracker::Off && game.is_tracked(&branch.state) => current.clone(),
        "on" if !takes_sheet => Tracker::Card,
        "on" => last_sheet(branch).await?,
        _ if argument.starts_with(['{', '`']) => own_sheet(argument)?,
        name => Tracker::named(name).ok_or_else(|| refuse(phrase!("command-track-usage")))?,
    };
    match wanted {
        Tracker::Off => {}
        Tracker::Card if takes_sheet => return Err(refuse(phrase!("command-track-no-state"))),
        Tracker::Card => {}
        _ if !takes_sheet => return Err(refuse(phrase!("command-track-own-state"))),
        _ => {}
    }
    let answer = description(&wanted);
    if wanted == current {
        return Ok(CommandReply::report(phrase!("command-track-already")).then(answer));
    }
    let choices = CastChoices { tracker: Some(wanted), ..branch.settings.choices.clone() };
    branch.choose(Setting::Tracker, choices, library).await?;
    Ok(CommandReply::change(answer))
}

/// Says how many lines are suggested after a reply, or changes that.
pub async fn choices(branch: &mut Branch, argument: &str, library: &Library) -> Result<CommandReply> {
    let current = branch.cast.content().settings.choices;
    let usage = || phrase!("command-choices-usage", limit = MAX_CHOICES);
    let wanted = match argument.to_lowercase().as_str() {
        "" => return Ok(CommandReply::report(phrase!("command-choices", count = current)).then(usage())),
        "off" => 0,
        "on" if current > 0 => current,
        "on" => {
            Some(branch.pinned_cast().await?.content().settings.choices).filter(|own| *own > 0).unwrap_or(USUAL_CHOICES)
        }
        count => count.parse().ok().filter(|count| *count <= MAX_CHOICES).ok_or_else(|| refuse(usage()))?,
    };
    let answer = phrase!("command-choices", count = wanted);
    if wanted == current {
        return Ok(CommandReply::report(phrase!("command-track-already")).then(answer));
    }
    let choices = CastChoices { suggested_lines: Some(wanted), ..branch.settings.choices.clone() };
    branch.choose(Setting::Choices, choices, library).await?;
    Ok(CommandReply::change(answer))
}

impl Dispatcher {
    /// Has the tracker read what a sheet lacks of the story so far, if anything. The Session is not locked meanwhile.
    pub(super) async fn bring_sheet_up_to_date(
        &self,
        locked: LockedBranch,
        context: &CommandContext<'_>,
    ) -> turn::Result<LockedBranch> {
        let LockedBranch { mut branch, lock, mut options } = locked;
        let is_behind =
            matches!(branch.cast.game().tracking, Tracking::Sheet(_)) && branch.state.game.tracker.is_behind();
        if !is_behind || branch.history().is_empty() {
            return Ok(LockedBranch { branch, lock, options });
        }
        branch.select();
        branch.commit(&lock).await?;
        // The stage waits for this, as it does for a reply.
        let claim = branch.session.claim(context.source, branch.tip(), None).await?;
        drop(lock);
        let answer = match self.route_for(&branch, context).await {
            Ok(route) if route.is_preview() => Err(phrase!("tracker-no-model")),
            Ok(route) => read_story_so_far(&branch, &route, &self.engine, context.sink).await?,
            Err(error) => Err(error.phrase()),
        };
        let lock = self.sessions.lock(branch.session.id).await?;
        drop(claim);
        let mut branch = Branch::at(&lock.session, branch.tip()).await?;
        options.notices.extend(match answer {
            Ok(answer) => apply_reading(&mut branch, answer)?,
            Err(cause) => Some(Notice::TrackerFailed { cause }),
        });
        Ok(LockedBranch { branch, lock, options })
    }

    /// Returns the route that a turn would take from where the command was given.
    async fn route_for(&self, branch: &Branch, context: &CommandContext<'_>) -> turn::Result<Route> {
        let Some(resolved) = context.resolved else { return self.stage_route(&branch.session).await };
        let route = resolved.route(Some(context.profile.unwrap_or(&Profile::default())), &self.upstreams).await?;
        context.library.check_story(&context.owner.profile, branch.session.id, branch.cast.files()).await?;
        Ok(route)
    }
}

/// Amends the tip with what the tracker has read, and says so if the sheet has refused any of that.
fn apply_reading(branch: &mut Branch, mut answer: TrackerAnswer) -> Result<Option<Notice>> {
    answer.choices.clone_from(&branch.state.game.tracker.choices);
    let mut state = branch.state.clone();
    let tracked = TrackedReply { answer: Some(&answer), locks: &branch.settings.locks };
    let refusals = apply_first_reading(branch.cast.game(), &mut state, tracked);
    branch.amend(AmendedBy::Tracker, state)?;
    Ok(refusals.first().map(|first| Notice::UpdateRefused { count: refusals.len(), first: first.clone() }))
}

/// Returns the sheet that the story had before it was switched off, or else the profile's, or else the scene.
async fn last_sheet(branch: &Branch) -> Result<Tracker> {
    let own = match branch.settings.revisions.iter().rposition(|revision| revision.setting == Setting::Tracker) {
        Some(earlier_revisions) => branch.session.settings_at(earlier_revisions).await?.choices.tracker.clone(),
        None => None,
    };
    let of_profile = branch.pinned_cast().await?.content().settings.tracker.clone();
    let mut earlier = own.into_iter().chain([of_profile]);
    Ok(earlier.find(|tracker| !matches!(tracker, Tracker::Off | Tracker::Card)).unwrap_or(Tracker::Scene))
}

/// Reads a schema, which may be in a code fence.
fn own_sheet(written: &str) -> Result<Tracker> {
    let json = written.trim_matches('`').trim_start_matches("json");
    let wrong = SessionError::Disallowed;
    let schema: serde_json::Value = serde_json::from_str(json).map_err(|error| wrong(Phrase::verbatim(error)))?;
    let tracker = Tracker::Schema(schema.into());
    check_tracking(Some(&tracker), None).map_err(wrong)?;
    Ok(tracker)
}

fn description(tracker: &Tracker) -> Paragraph {
    Paragraph::from(match tracker {
        Tracker::Off => phrase!("command-track-off"),
        Tracker::Scene => phrase!("command-track-scene"),
        Tracker::Adventure => phrase!("command-track-adventure"),
        Tracker::Card => phrase!("command-track-card"),
        Tracker::Schema(_) => phrase!("command-track-own"),
    })
}
