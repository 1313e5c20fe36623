//! Whether one entry's own conditions hold: its turn, its timers and its keys.

use super::{Activation, Candidate};
use crate::assemble::lore::entry::{IndexedEntry, Key};
use crate::assemble::lore::timers;
use crate::assemble::lore::verdict::Verdict;
use crate::chat::NodeOrigin;
use crate::content::{Logic, Role};

impl<'a> Activation<'_, 'a> {
    /// Returns the entry as a candidate, or why it is none.
    pub(super) fn judge(&mut self, entry: &'a IndexedEntry) -> Result<Candidate<'a>, Verdict> {
        self.check_turn(entry)?;
        if timers::is_sticky(self.timers, entry) {
            return Ok(Candidate { entry, verdict: Verdict::Sticky, score: 0 });
        }
        self.check_round(entry)?;
        let candidate = if entry.source.constant {
            Candidate { entry, verdict: Verdict::Constant, score: 0 }
        } else {
            match self.check_keys(entry) {
                Err(Verdict::NoKey) if self.by_meaning.contains(&entry.number) => {
                    Candidate { entry, verdict: Verdict::Meaning, score: 0 }
                }
                outcome => outcome?,
            }
        };
        self.check_extra_keys(entry)?;
        Ok(candidate)
    }

    /// Checks the conditions on the turn, which hold for a sticky entry too.
    fn check_turn(&mut self, entry: &IndexedEntry) -> Result<(), Verdict> {
        let scene = self.pass.expander().scene;
        let conditions = &entry.source.conditions;
        if !scene.generation.is_among(&conditions.triggers) {
            return Err(Verdict::OtherTrigger);
        }
        if let Some(NodeOrigin::Greeting(greeting)) = scene.history.first().map(|node| node.origin)
            && conditions.greeting.is_some_and(|wanted| wanted != greeting)
        {
            return Err(Verdict::OtherGreeting);
        }
        let replies = || scene.history.iter().filter(|node| node.message.role == Role::Assistant).count();
        if scene.history.len() < entry.source.timing.delay
            || conditions.after_replies.is_some_and(|least| replies() < least)
            || conditions.every_replies.is_some_and(|every| every > 0 && replies() % every != 0)
        {
            return Err(Verdict::Delayed);
        }
        if conditions.yields_to_full_context && self.is_context_full {
            return Err(Verdict::ContextFull);
        }
        Ok(())
    }

    /// Checks that this round may wake the entry.
    fn check_round(&self, entry: &IndexedEntry) -> Result<(), Verdict> {
        let recursion = entry.source.recursion;
        if timers::is_cooling(self.timers, entry) {
            return Err(Verdict::Cooldown);
        }
        if recursion.delay_level > self.recursion_level.unwrap_or(0) {
            return Err(Verdict::AwaitsRecursion);
        }
        if self.recursion_level.is_some() && recursion.excluded && entry.is_recursive {
            return Err(Verdict::NoKey);
        }
        Ok(())
    }

    /// Returns the keys among these that occur.
    fn occurring(&mut self, entry: &'a IndexedEntry, keys: &'a [Key]) -> Result<Vec<&'a Key>, Verdict> {
        let mut found = Vec::new();
        for key in keys {
            let occurs = self.scan.contains(entry, key, self.pass.expander());
            if occurs.map_err(Verdict::Failed)? {
                found.push(key);
            }
        }
        Ok(found)
    }

    fn check_keys(&mut self, entry: &'a IndexedEntry) -> Result<Candidate<'a>, Verdict> {
        let primary = self.occurring(entry, &entry.keys)?;
        let key = primary.first().ok_or(Verdict::NoKey)?.text.clone();
        let found = self.occurring(entry, &entry.secondary_keys)?.len();
        let listed = entry.secondary_keys.len();
        let holds = match entry.source.logic {
            Logic::AndAny => found > 0,
            Logic::AndAll => found == listed,
            Logic::NotAny => found == 0,
            Logic::NotAll => found < listed,
        };
        if !holds && listed > 0 {
            return Err(Verdict::SecondaryKeys);
        }
        let bonus = if matches!(entry.source.logic, Logic::AndAny | Logic::AndAll) { found } else { 0 };
        let verdict = if self.recursion_level.is_some() { Verdict::Recursion(key) } else { Verdict::Key(key) };
        Ok(Candidate { entry, verdict, score: primary.len() + bonus })
    }

    fn check_extra_keys(&mut self, entry: &'a IndexedEntry) -> Result<(), Verdict> {
        let lacks_additional =
            !entry.additional_keys.is_empty() && self.occurring(entry, &entry.additional_keys)?.is_empty();
        let has_excluded = !self.occurring(entry, &entry.excluded_keys)?.is_empty();
        if lacks_additional || has_excluded { Err(Verdict::SecondaryKeys) } else { Ok(()) }
    }
}
