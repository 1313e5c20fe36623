help-headings = | Command | What it does |
help-row = | `{ $usage }` | { $summary } |
help-usage = /rp { $name } { $arguments }
help-no-such-command = There is no such command.
help-did-you-mean = There is no such command. Did you mean `{ $usage }`?

## What follows a command's name.

help-takes-maybe-number = [n]
help-takes-path-value = PATH VALUE
help-takes-maybe-text = [TEXT]
help-takes-text = TEXT
help-takes-number = N
help-takes-maybe-number-text = [N TEXT]
help-takes-maybe-hint = [HINT]
help-takes-maybe-name = [NAME]
help-takes-maybe-switch = [NAME on/off]
help-takes-name = NAME
help-takes-id = ID

## What each command does.

help-start = Begins the story with greeting n
help-state = Shows the game state
help-set = Changes one value, as in `/rp set mira.trust 40`
help-note = Shows or sets the author's note; `off` removes it
help-remember = Pins a fact, which is then in every prompt
help-forget = Removes pin N
help-memory = Shows the pins and the chapters, or corrects chapter N
help-hide = Hides from the model every message so far that holds TEXT
help-unhide = Lets the model read them again
help-ooc = Gives an instruction for the next reply only
help-impersonate = Drafts your next line
help-persona = Shows or changes who you are in this story
help-preset = Lists the presets, or switches this story's
help-module = Lists or switches the preset's prompts for this story
help-next = Has that member of a group speak
help-mute = Keeps a member from speaking unasked
help-unmute = Lets them speak again
help-lore = Shows which lore was in the last prompt, and why
help-cost = Shows what this story has cost, and what the cache saved
help-stage = Links to the page with the card's own interface
help-reload = Adopts the profile as it is now, and keeps your settings
help-chats = Lists your other chats with this character
help-resume = Continues one of those
help-help = Shows this list
