## Answers to any command. Text from a card or a player goes in a fence below them.

command-client-only = That command works in a chat client only.
command-ooc-usage = Write the instruction after it, as in `/rp ooc shorter replies, please`.
command-stage = [The stage of this story]({ $url })
command-unchanged = Nothing was changed:
command-so-already = Nothing was changed, as it is so already:

## /rp start and /rp resume. No refusal may open with an asterisk, which is how a resumption is known.

command-resume-other-model =
    That chat goes on under another model. Pick this one, and ask again:

    { $model }
command-resume-unknown = No imported chat, and no chat of yours with this character, has that id. `/rp chats` lists them.

## /rp state and /rp set

command-state-chat = Variables of the chat scope:
command-state-global = Variables of the global scope:
command-state-none = This story has no game state.
command-set-usage = Write a path and a value, as in `/rp set mira.trust 40`.
command-set-already = Nothing was changed, as that is its value already.
command-set-done = Done.

## /rp next, /rp mute and /rp unmute

command-group-now = The group is now:
command-group-muted = { $name } (muted)

## /rp preset

command-preset-is = This story's preset is:
command-preset-no-others = The library has none to choose from. Upload one in the console.
command-preset-usage = `/rp preset NAME` switches this story's, and part of the name is enough. `/rp preset reset` goes back to the profile's.
command-preset-unknown = The library has no preset of that name. `/rp preset` lists them.
command-preset-several = Several presets match. Write more of the name, or the id after it:
command-preset-already = Nothing was changed, as this story's preset is this already:
command-preset-now = The story goes on with this preset:
command-preset-none = none

## /rp hide and /rp unhide

command-hide-usage = Write a few words of the message after it, as in `/rp hide my real name`.
command-hide-already = Nothing was changed, as every message with that is hidden already.
command-hide-no-match = Nothing was changed, as no message holds that.
command-hide-done = The model no longer reads these, until `/rp unhide`. The game state stays as it is:
command-unhide-none = Nothing was changed, as you have hidden no message here.
command-unhide-no-match = Nothing was changed, as you have hidden no message here that holds that.
command-unhide-done = The model reads these again:
command-hide-more = and { $count } more

## /rp remember, /rp forget and /rp memory

command-remember-usage = Write the fact after it, as in `/rp remember My sister is called Isolde`.
command-forget-none = This story has no pins, so nothing was changed. `/rp remember TEXT` adds one.
command-chapter-none = This story has no chapter to correct yet. `/rp remember TEXT` pins a fact.
command-chapter-already = Nothing was changed, as the chapter says that already.
command-remember-already = Nothing was changed, as that is pin { $number } already.
command-remember-done = This is in every prompt now, until `/rp forget { $number }`:
command-forget-usage = Write a pin's number after it, as in `/rp forget 1`:
command-chapter-usage = Write `/rp memory N TEXT`, where N is a chapter from 1 to { $count }.
command-chapter-corrected = The model reads your version from now on.
command-forget-done = This is no longer pinned:
command-forget-none-left = No pin is left.
command-forget-rest = These stay:
command-memory-chapter-failed = The last chapter failed, and will be tried again:
command-memory-embedding-failed = The embedding model failed, and will be tried again:
command-memory-no-pins = There are no pins. `/rp remember TEXT` adds one.
command-memory-pins = **Pins**, which `/rp forget N` removes
command-memory-summary = **The summary that came with the chat**
command-memory-how-to-correct = `/rp memory N TEXT` gives chapter N another text.
command-memory-waiting = **Ready for the next cut**, messages { $first } to { $last }
command-memory-outdated = **Your earlier text** for messages { $first } to { $last }, which have changed since. The model no longer reads it. Copy what still holds into the new chapter.
command-memory-both = What is cut is summarised in chapters, and quoted when it matters.
command-memory-recall-only = What is cut is quoted when it matters. The profile has the chronicle switched off.
command-memory-chapters-only = What is cut is summarised in chapters. The profile has recall switched off.
command-memory-neither = What is cut is forgotten. To keep it, switch on recall and the chronicle in the profile, then send `/rp reload`.
command-memory-overview =
    { $cut ->
        [0] The model still reads the whole story. { $means }
        [one] The model no longer reads the first message. { $means }
       *[other] The model no longer reads the first { $cut } messages. { $means }
    }
command-memory-chapter = **Chapter { $number }**, messages { $first } to { $last }
command-memory-chapter-empty = It is empty. A chapter is left so if the provider's filter blocks its messages.

## /rp note, /rp persona and /rp module

command-note-none = This story has no author's note. `/rp note TEXT` gives it one.
command-note-removed = The author's note has been removed.
command-persona-only-name = Write only the name. A persona with a description is made in the console.
command-module-no-preset = This story has no preset, so there are no prompts to switch.
command-module-unknown = The preset has no prompt of that name. `/rp module` lists them.
command-note-too-large = A note can have { $kib } KiB, so nothing was changed.
command-note-is = The author's note is this, until `/rp note off`:
command-note-now = The author's note is now:
command-persona-no-description = The library has no such persona, so it has no description.
command-persona-already = Nothing was changed, as you are playing as this already:
command-persona-now = From here on you are playing as:
command-module-usage = `/rp module NAME on` or `off` switches one. Part of its name is enough.
command-module-switched = Switched for this story:
command-module-on = on  { $name }
command-module-off = off { $name }
command-persona-is = You are playing as:
command-persona-usage = `/rp persona NAME` changes that.
command-persona-choices = `/rp persona NAME` takes any name, or one of these:
command-module-several = Several prompts match. Write more of the name, or the id before it:

## /rp reload

command-reload-deleted = The profile has been deleted, so this story keeps the files it has.
command-reload-unhalted = halted scripts and templates are tried again
command-reload-client-text = your client's system text is cached as it is now
command-reload-gift = This story was given to you, and your profile of this name has another card, so the story keeps the files it has.
command-reload-variable = new variable: { $path } = { $value }
command-reload-already = Nothing was changed, as this story has the profile as it is now.
command-reload-done = Reloaded. The story goes on with the profile as it is now.
command-reload-kind = { $kind }
command-reload-added = added { $kind }: { $name }
command-reload-edited = edited { $kind }: { $name }
command-reload-removed = removed { $kind }: { $name }
command-reload-setting =
    changed setting: { $setting ->
        [context_tokens] size of a prompt
        [depth_injections] text at a depth
        [continue_mode] how a reply is continued
        [world_info] lore
        [repair_updates] repair of updates
        [character_note] the character's note
        [global_variables] global variables
        [card_book] the card's book
        [card_rules] the card's rules
        [card_scripts] the card's scripts
       *[other] { $setting }
    }
command-reload-schema-refuses = The card's schema refuses the game state, so no update applies until `/rp set` has mended this:

## /rp lore, /rp cost and /rp chats

command-lore-no-prompt = No prompt has been sent yet. Play a turn, then ask again.
command-cost-none = No model has been called for this story yet.
command-chats-none = You have no other chat with this character.
command-cost-of-drafts = Drafts, scripts' requests and failed tries
command-cost-of-tracker = The tracker and choices
command-cost-of-repairs = Repairs of updates
command-cost-of-chapters = Chapters of the chronicle
command-cost-of-embeddings = Embeddings
command-lore-in = in  { $title }: { $reason }
command-lore-out = out { $title }: { $reason }
command-lore-more = and { $count } more that are out
command-lore-count = { $active } of { $count } lore entries were in the last prompt.
command-cost-replies = - Replies, regenerated ones included: { $count }
command-cost-sent = - Tokens sent: { $tokens }, of which { $percent }% came from the cache
command-cost-written = - Tokens written: { $tokens }
command-cost-no-tokens = - The provider has not reported any tokens
command-cost-unreported = - Tokens with no count from the provider, as in a stopped reply: about { $tokens }
command-cost-filled = - Cost: { $paid }, of which { $filled } went to fill the cache
command-cost-saved = - Cost: { $paid }; the cache saved { $saved }
command-cost-no-prices = - To see the cost, give the provider its prices in the console or the config
command-cost-share-paid =
    { $calls ->
        [one] - { $what }: { $calls } call of { $tokens } tokens in all, costing { $paid }, included above
       *[other] - { $what }: { $calls } calls of { $tokens } tokens in all, costing { $paid }, included above
    }
command-cost-share =
    { $calls ->
        [one] - { $what }: { $calls } call of { $tokens } tokens in all, included above
       *[other] - { $what }: { $calls } calls of { $tokens } tokens in all, included above
    }
command-chats-imported = { $id }  { $day }  imported: { $name }
command-chats = `/rp resume ID` goes on with one of these:
