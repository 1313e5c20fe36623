//! Choosing who speaks in a group's round.

use std::cmp::Reverse;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use crate::chat::{Dice, Node};
use crate::content::{GroupSettings, Role, Roster, SpeakingOrder};

/// Words of a name such as "The Keeper of Keys" that call nobody.
const PARTICLES: [&str; 4] = ["the", "of", "a", "an"];

/// A letter of a script in which nothing marks where a name ends.
static UNSPACED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
        .expect("a valid pattern")
});
static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+").expect("a valid pattern"));

/// Returns the places of the members who answer `line`, in order. With a blank line, the story just goes on.
pub fn choose_speakers(
    roster: &Roster,
    settings: GroupSettings,
    history: &[Arc<Node>],
    line: &str,
    dice: &mut Dice,
) -> Vec<usize> {
    let unmuted: Vec<_> = (0..roster.members.len()).filter(|index| !roster.members[*index].is_muted).collect();
    let has_line = !line.trim().is_empty();
    let spoken = history.iter().rev().filter(|node| !node.message.text.trim().is_empty());
    // Newest first.
    let since_player: Vec<_> = spoken.take_while(|node| !has_line && node.message.role != Role::User).collect();
    let authors: Vec<_> = since_player.iter().filter_map(|node| roster.position(node.speaker.as_ref()?)).collect();
    let all_but =
        |left_out: &[usize]| unmuted.iter().copied().filter(|index| !left_out.contains(index)).collect::<Vec<_>>();
    let others = all_but(&authors[..authors.len().min(1)]);

    let mut speakers = match settings.order {
        SpeakingOrder::List => unmuted.clone(),
        SpeakingOrder::Manual if has_line => Vec::new(),
        SpeakingOrder::Manual => draw([&unmuted], dice),
        SpeakingOrder::Pooled => draw([&all_but(&authors), &others, &unmuted], dice),
        SpeakingOrder::Natural => {
            let cue = since_player.first().map_or(line, |last| &last.message.text);
            let mut chosen = mentioned(roster, &others, cue);
            let uncalled = others.iter().filter(|index| !chosen.contains(index)).copied().collect();
            chosen.extend(volunteers(roster, uncalled, dice));
            let talkative =
                unmuted.iter().copied().filter(|index| roster.members[*index].talkativeness > 0.0).collect();
            if chosen.is_empty() { draw([&talkative, &unmuted], dice) } else { chosen }
        }
    };
    speakers.truncate(settings.max_speakers.unwrap_or(usize::MAX));
    speakers
}

/// Returns the members that a player may mean by a name: the one that has it, or else those that it mentions.
pub fn members_named(roster: &Roster, name: &str) -> Vec<usize> {
    let wanted = name.to_lowercase();
    let all = 0..roster.members.len();
    let is_exact = |index: &usize| {
        [&roster.members[*index].name, &roster.members[*index].card_name].iter().any(|own| own.to_lowercase() == wanted)
    };
    match all.clone().find(is_exact) {
        Some(exact) => vec![exact],
        None => all.filter(|index| !mentioned(roster, &[*index], name).is_empty()).collect(),
    }
}

/// Returns one member of the first pool that has any.
fn draw<const POOLS: usize>(pools: [&Vec<usize>; POOLS], dice: &mut Dice) -> Vec<usize> {
    let pool = pools.into_iter().find(|pool| !pool.is_empty());
    Vec::from_iter(pool.map(|pool| pool[dice.below(pool.len())]))
}

/// Returns those who speak unasked, in a random order.
fn volunteers(roster: &Roster, mut candidates: Vec<usize>, dice: &mut Dice) -> Vec<usize> {
    let mut chosen = Vec::new();
    while !candidates.is_empty() {
        let candidate = candidates.swap_remove(dice.below(candidates.len()));
        if dice.fraction() < roster.members[candidate].talkativeness {
            chosen.push(candidate);
        }
    }
    chosen
}

/// Returns the candidates that any word of their name calls, in the text's order. A shared word calls only the first.
fn mentioned(roster: &Roster, candidates: &[usize], text: &str) -> Vec<usize> {
    let text = text.to_lowercase();
    let mut mentions = Vec::new();
    for &candidate in candidates {
        let name = roster.members[candidate].name.to_lowercase();
        let words =
            WORD.find_iter(&name).map(|word| word.as_str()).filter(|word| *word == name || !PARTICLES.contains(word));
        for word in words {
            let places = text.match_indices(word).map(|(start, _)| (start, start + word.len()));
            let whole = places.filter(|(start, end)| is_word_edge(&text, *start) && is_word_edge(&text, *end));
            mentions.extend(whole.map(|(start, end)| (start, Reverse(end), candidate)));
        }
    }
    mentions.sort();
    let mut called = Vec::new();
    let mut read = 0;
    for (start, Reverse(end), candidate) in mentions {
        if start >= read && !called.contains(&candidate) {
            called.push(candidate);
        }
        read = read.max(end);
    }
    called
}

fn is_word_edge(text: &str, at: usize) -> bool {
    let is_spaced_letter = |letter: char| {
        let letter = letter.to_string();
        WORD.is_match(&letter) && !UNSPACED.is_match(&letter)
    };
    !(text[..at].chars().next_back().is_some_and(is_spaced_letter)
        && text[at..].chars().next().is_some_and(is_spaced_letter))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chat::Message;
    use crate::content::RosterMember;

    fn roster(names: &[&str]) -> Roster {
        let members = names.iter().map(|name| RosterMember { name: (*name).into(), ..RosterMember::default() });
        Roster { members: members.collect(), ..Roster::default() }
    }

    fn choose(roster: &Roster, order: SpeakingOrder, said: &[(&str, &str)], line: &str, seed: u32) -> Vec<usize> {
        let node = |&(speaker, text): &(&str, &str)| {
            let message = Message::new(Role::Assistant, text);
            Arc::new(Node { speaker: Some(speaker.into()), message, ..Node::default() })
        };
        let history: Vec<_> = said.iter().map(node).collect();
        let settings = GroupSettings { order, ..GroupSettings::default() };
        choose_speakers(roster, settings, &history, line, &mut Dice::new(seed, ""))
    }

    #[test]
    fn mentions_work_in_every_script() {
        let roster = roster(&["Mira", "Zoë", "Олег", "莉莉", "莉莉丝", "The Keeper", "민수"]);
        let called = |line| mentioned(&roster, &[0, 1, 2, 3, 4, 5, 6], line);
        assert_eq!(called("ОЛЕГ и ZOË's friend, the admiral, ask 莉莉丝和Mira吗"), [2, 1, 4, 0]);
        assert_eq!(called("Keeper! 민수야, 问莉莉吧"), [5, 6, 3]);
        assert_eq!(called("Zoëtrope miracle"), [0; 0]);
    }

    #[test]
    fn with_no_line_the_last_speaker_is_passed_over() {
        let roster = roster(&["Mira", "Oren", "Pia"]);
        for seed in 0..20 {
            assert_eq!(choose(&roster, SpeakingOrder::Natural, &[("Mira", "Mira calls Pia.")], "", seed), [2]);
            assert_eq!(choose(&roster, SpeakingOrder::Pooled, &[("Pia", "So."), ("Mira", "So.")], "", seed), [1]);
            let everyone = [("Oren", "So."), ("Pia", "So."), ("Mira", "So.")];
            assert_ne!(choose(&roster, SpeakingOrder::Pooled, &everyone, "", seed), [0]);
            assert_eq!(choose(&roster, SpeakingOrder::Manual, &[], "", seed).len(), 1);
            assert_eq!(choose(&roster, SpeakingOrder::Manual, &[], "Mira?", seed).len(), 0);
        }
    }

    #[test]
    fn talkativeness_is_the_chance_to_join_in() {
        let mut roster = roster(&["Mira", "Oren", "Pia"]);
        roster.members[1].talkativeness = 0.25;
        let rounds = (0..1_000).map(|seed| choose(&roster, SpeakingOrder::Natural, &[], "Pia?", seed));
        let joined =
            rounds.inspect(|round| assert!(round[0] == 2 && !round.contains(&0))).filter(|round| round.len() == 2);
        assert!((200..300).contains(&joined.count()));
        assert_eq!(choose(&roster, SpeakingOrder::Natural, &[], "Anyone?", 1), [1]);
    }
}
