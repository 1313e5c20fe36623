## The clauses of the line *(agentrp: …)*. It is found again by its brackets, so a clause has none outside a code span.

notice-separator = {"; "}
notice-no-story = the model wrote no story this time, only what is for the game; regenerate, or play on
notice-update-cut-off = this reply's update was cut off, so the game state may be behind; continue or regenerate it
notice-update-refused =
    { $count ->
        [one] a change to the game state was refused, { $first }; regenerate, or use `/rp set`
       *[other] { $count } changes to the game state were refused, first { $first }; regenerate, or use `/rp set`
    }
notice-update-in-edit = an edit changes text and never the game state, so the update in it was not applied; `/rp set` changes a value
notice-repair-failed = the extra call for this reply's update failed, so the game state may be behind: { $cause }
notice-tracker-failed = the tracker could not read this turn, and catches up after the next: { $cause }
notice-choices-failed = no choices could be suggested this time: { $cause }
notice-roll-refused = nothing was rolled: { $cause }; a roll looks like `/rp roll 2d6+3` or `/rp roll 1d20 adv vs 12 I leap the gap`
notice-nothing-to-undo = nothing has been played yet, so there is nothing to take back
notice-nothing-to-redo = the story does not end with a reply of the model’s, so there is none to write again
notice-no-saves = this story has no saves; `/rp save NAME` makes one
notice-no-such-save = there is no save of that name; the newest are { $names }
notice-schema-failed = the card's schema script "{ $script }" failed, so the game state was not changed
notice-script-halted =
    { $more ->
        [0] the card's script "{ $script }" ran away and was halted; `/rp reload` tries it again
       *[other] the card's script "{ $script }" and { $more } more ran away and were halted; `/rp reload` tries them again
    }
notice-template-halted =
    { $more ->
        [0] a template or rule of the card ran away and was halted; `/rp reload` tries it again
       *[other] a template or rule of the card and { $more } more ran away and were halted; `/rp reload` tries them again
    }
notice-variables =
    { $more ->
        [0] { $named }
       *[other] { $named } and { $more } more
    }
notice-began-afresh = this chat's earlier replies are not known here, so the game began afresh
notice-overruled = what you set by hand for { $variables } went with the last reply, which had changed it too; `/rp set` sets it again
notice-left-behind = what you set by hand for { $variables } stays on the branch where you set it; `/rp set` sets it here
notice-inherited = what you changed on another branch of this story holds here too: { $settings }
notice-forked = this story has also gone on from here on another device; `/rp resume { $place }` joins that branch
notice-first-line-again = this is the first line of a story in which you have set something, so that story goes on; `/rp start` begins a new one
notice-settings-stay = this is a new story; what you set stays with the last one, which `/rp resume { $session }` goes on with
notice-command-ran-before = this command has run here before, and more has changed since; send it once more to run it again
notice-no-greeting = this card has no greeting; write the first message
notice-greeting-is-sites = the site brings this character and its greeting, so just write on; to begin again, start a new chat there
notice-no-such-greeting = this card's greetings are numbered 1 to { $count }
notice-correction-outdated = messages have changed under a chapter that you corrected, so it is being written again; `/rp memory` still has your text
notice-chapters-failing = this story's chapters cannot be written; `/rp memory` says why
notice-embeddings-failing = the embedding model keeps failing, so recall goes by words; `/rp memory` says why
notice-not-a-group = that command is for groups, and this story has one character
notice-no-such-member = name one of the group's members: { $members }
notice-everyone-muted = everyone is muted; `/rp next NAME` calls a member, and `/rp unmute NAME` lets one speak again
notice-nobody-due = nobody is due to speak; `/rp next NAME` calls a member
notice-speaker-silent = { $speaker } had nothing to say
notice-speaker-failed = { $speaker } could not answer: { $cause }; `/rp next { $speaker }` asks again
notice-import-other-character = what this chat's scripts had changed in its lore, rules and scripts is left out, as it is another character's; resume it with that character's model to have it
notice-import-switched-off = the rules or scripts that this chat brought are left out, as this profile has the card's switched off
notice-import-without-grants = this chat brought scripts that are not in the profile's files, and they can load nothing from outside; `/rp reload` goes back to the files' own
notice-import-missing-preset = the preset that you chose for this chat is not in the library, so the profile's plays; `/rp preset` lists the others
notice-import-tracker = this chat’s tracker is left out, and the profile’s plays: { $cause }

## What the player calls each setting of a story.

notice-setting-note = the author's note
notice-setting-pins = the pins
notice-setting-persona = the persona
notice-setting-preset = the preset
notice-setting-modules = the preset's switches
notice-setting-mutes = who is muted
notice-setting-tracker = the tracker
notice-setting-choices = the choices
notice-setting-locks = the locked values
notice-setting-profile = the reloaded profile
notice-setting-messages = edited or hidden messages
notice-setting-chapters = the chapters
notice-setting-other = other settings
notice-piece-failed =
    { $more ->
        [0] the text { $name } failed and was left out: { $cause }
       *[other] the text { $name } and { $more } more failed and were left out: { $cause }
    }
