## Why a lore entry is in a prompt or out of it. Each follows the entry's title.

verdict-key = the key "{ $key }" matched
verdict-recursion = the key "{ $key }" matched by recursion
verdict-group = another entry of the group "{ $group }" won
verdict-failed-by = its key or template failed ({ $category })
verdict-failed = its key or template failed
verdict-constant = it is constant
verdict-meaning = its meaning is close to that of the newest message
verdict-written = it sleeps, but the layout “append” leaves it in the history
verdict-unplaced = the preset has no place for it, or it went with the example dialogue
verdict-tracker = it is a rule for updates, so it went to the tracker
verdict-sticky = it is still sticky
verdict-disabled = it is disabled
verdict-character = it is for another character
verdict-greeting = it is for another greeting
verdict-trigger = it is for another kind of turn
verdict-delay = it waits for a later message
verdict-cooldown = it is on cooldown
verdict-context = it gives way to a full context
verdict-awaits-recursion = it waits for recursion
verdict-no-key = no key matched
verdict-secondary-keys = its secondary keys ruled it out
verdict-probability = it lost its probability roll
verdict-book-budget = its book's budget was full
verdict-budget = the lore budget was full

## Why a passage was recalled.

verdict-neighbour = it stands near a passage that matched
verdict-words = it shares words with the newest messages: { $words }
