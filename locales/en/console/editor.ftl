## The page

editor-title = Edit { $name }
editor-new-card = New card
editor-new-book = New world book
editor-new-preset = New preset
editor-new-persona = New persona
editor-new-regex = New regex pack
editor-new-script = New script
editor-new = New item
editor-no-such-kind = The library has no such kind of item.
editor-back = Back to its page
editor-added = It is in the library now.
editor-saved = Saved as revision { $revision }. In a chat under way, send /rp reload.
editor-sections = Parts
editor-tab-character = Character
editor-tab-greetings = Greetings
editor-tab-instructions = Instructions
editor-tab-lore = Lore
editor-tab-rules = Rules
editor-tab-scripts = Scripts
editor-tab-about = About
editor-tab-entries = Entries
editor-tab-book = Settings
editor-tab-modules = Modules
editor-tab-sampling = Sampling
editor-tab-texts = Texts
editor-tab-persona = Persona
editor-tab-source = Source
editor-tab-revisions = Revisions
editor-json = JSON
editor-json-hint = The whole file, with the fields that have no control of their own.

## What several editors have

editor-name = Name
editor-name-needed = Give it a name.
editor-description = Description
editor-on = On
editor-yes = Yes
editor-no = No
editor-more = More settings
editor-role = Sent as
editor-depth = Depth
editor-depth-hint = How many messages from the end.
editor-scan-depth = Messages to search
editor-position = Place
editor-place-before-character = Before the character
editor-place-after-character = After the character
editor-place-above-note = Above the author’s note
editor-place-below-note = Below the author’s note
editor-place-in-chat = In the chat, at a depth
editor-place-before-examples = Before the examples
editor-place-after-examples = After the examples
editor-place-outlet = At a named outlet
editor-place-preset = Where the preset puts it
editor-place-unsent = Not sent

## A card

editor-portrait = Portrait
editor-portrait-choose = Choose a picture
editor-portrait-saved = The portrait is saved.
editor-portrait-later = Save the card, and then you can give it a portrait.
editor-card-nickname = Nickname
editor-card-nickname-hint = What { "{{char}}" } stands for, if not the name.
editor-card-personality = Personality
editor-card-scenario = Scenario
editor-card-examples = Example dialogue
editor-card-examples-hint = Begin each example with <START>.
editor-card-first-greeting = First greeting
editor-card-first-greeting-hint = How a chat opens. /rp start 2 opens with the second.
editor-card-greeting = Greeting { $number }
editor-card-add-greeting = Add a greeting
editor-card-group-greetings = Greetings for groups only
editor-card-add-group-greeting = Add a greeting for groups
editor-card-system = System prompt
editor-card-system-hint = Replaces the preset’s main prompt. { "{{original}}" } brings that back.
editor-card-closing = Closing instructions
editor-card-closing-hint = Sent after the story, just before the reply.
editor-card-reminder = Reminder
editor-card-reminder-hint = Sent among the last messages. SillyTavern calls it the character’s note.
editor-card-book = Linked world book
editor-card-book-hint = A linked book plays in place of the lore inside the card.
editor-card-about-note = None of this is sent to the model.
editor-card-creator = Creator
editor-card-version = Version
editor-card-tags = Tags
editor-card-notes = Notes for players

## A world book

editor-book-note = These count only in a profile that obeys each book’s own settings.
editor-book-budget = Budget, in tokens
editor-book-recursive = Its entries can wake each other
editor-entry-add = Add a lore entry
editor-entry-numbered = Entry { $number }
editor-entry-always = In every prompt
editor-entry-title = Title
editor-entry-keys = Keys
editor-entry-keys-hint = Words that wake it, with commas between. A /pattern/ works too.
editor-entry-constant = Constant: in every prompt
editor-entry-order = Order
editor-entry-order-hint = Higher comes later, and wins when room is short.
editor-entry-outlet = Outlet
editor-entry-outlet-hint = Written wherever { "{{outlet::NAME}}" } stands.
editor-entry-secondary-keys = Secondary keys
editor-entry-logic = Of the secondary keys
editor-logic-any = Any must match too
editor-logic-not-all = Not all may match
editor-logic-none = None may match
editor-logic-all = All must match too
editor-entry-chance = Chance, in percent
editor-entry-as-profile = As the profile says
editor-entry-case = Keys are case-sensitive
editor-entry-whole-words = Keys are whole words
editor-entry-sticky = Sticky
editor-entry-sticky-hint = Stays for so many messages.
editor-entry-cooldown = Cooldown
editor-entry-cooldown-hint = Then rests for so many.
editor-entry-delay = Delay
editor-entry-delay-hint = Waits until the chat is so long.
editor-entry-group = Group
editor-entry-group-hint = Only one entry of a group gets in.
editor-entry-group-weight = Weight in its group
editor-entry-excludes-recursion = Other lore cannot wake it
editor-entry-prevents-recursion = It wakes no other lore
editor-entry-ignores-budget = It ignores the lore budget
editor-entry-vectorized = Meaning wakes it too

## A persona

editor-persona-description-hint = What the model knows about you. { "{{user}}" } stands for the name above.
editor-persona-book = World book
editor-persona-book-hint = One that plays with this persona.

## A preset

editor-modules-note = The parts of the prompt, from first to last.
editor-module-add = Add a module
editor-module-numbered = Module { $number }
editor-module-marker-note = This only marks a place in the order.
editor-module-locked = A card may not replace it
editor-built-in-main = Main prompt
editor-built-in-closing = Closing instructions
editor-built-in-lore-before = Lore before the character
editor-built-in-persona = Your persona
editor-built-in-description = The card’s description
editor-built-in-personality = The card’s personality
editor-built-in-scenario = The card’s scenario
editor-built-in-lore-after = Lore after the character
editor-built-in-examples = Example dialogue
editor-built-in-story = The story
editor-sampling-note = A value that the chat client sends wins over the one here.
editor-preset-temperature = Temperature
editor-preset-openai-max-tokens = Longest reply, in tokens
editor-preset-top-p = Top P
editor-preset-top-k = Top K
editor-preset-top-a = Top A
editor-preset-min-p = Min P
editor-preset-frequency-penalty = Frequency penalty
editor-preset-presence-penalty = Presence penalty
editor-preset-repetition-penalty = Repetition penalty
editor-preset-seed = Seed
editor-preset-reasoning-effort = Reasoning effort
editor-preset-verbosity = Verbosity
editor-level-auto = Automatic
editor-level-min = Least
editor-level-low = Low
editor-level-medium = Medium
editor-level-high = High
editor-level-max = Most
editor-preset-wi-format = Frame around lore, where { "{0}" } is the lore
editor-preset-scenario-format = Frame around the scenario
editor-preset-personality-format = Frame around the personality
editor-preset-new-chat-prompt = Line before the story
editor-preset-new-example-chat-prompt = Line before each example
editor-preset-continue-nudge-prompt = Request to continue a reply
editor-preset-impersonation-prompt = Request to draft your line
editor-preset-assistant-prefill = Words that every reply starts with
editor-join-system = Join system messages that follow each other

## Regex rules

editor-rule-add = Add a rule
editor-rule-numbered = Rule { $number }
editor-rule-find = Find
editor-rule-find-hint = A JavaScript pattern, such as /hp: (\d+)/g.
editor-rule-replace = Replace with
editor-rule-replace-hint = $1 is the first group, and { "{{match}}" } all of it.
editor-rule-sources = It applies to
editor-source-user = Your messages
editor-source-reply = Replies
editor-source-lore = Lore
editor-rule-shown-only = Only to what is shown
editor-rule-prompt-only = Only to what the model reads
editor-rule-neither = With neither, it changes the stored message.
editor-rule-min-depth = Least depth
editor-rule-min-depth-hint = 0 is the newest message.
editor-rule-max-depth = Greatest depth
editor-rule-macros = Macros in the pattern
editor-macros-untouched = Are left alone
editor-macros-raw = Are expanded
editor-macros-escaped = Are expanded, as plain text
editor-rule-trims = Cut from each match
editor-rule-trims-hint = One text a line.
editor-rule-trial = Try the rule on this text
editor-rule-no-match = The rule does not match this text.
editor-rule-matches =
    { $count ->
        [one] One match. The result:
       *[other] { $count } matches. The result:
    }

## Scripts

editor-scripts-note = Tavern Helper scripts, such as the schema of a game’s state.
editor-script-add = Add a script
editor-script-numbered = Script { $number }
editor-script-folder = Folder
editor-script-code = Code

## Findings and Try it

editor-findings = Findings
editor-no-findings = No likely mistake was found.
editor-checking = Checking…
editor-trial = Try it
editor-trial-line = Sample line
editor-trial-line-hint = It follows the greeting. Nothing is saved, and no model is called.
editor-trial-first-line = Hello.
editor-trial-prompt = What the model would read

## Revisions

editor-revisions-note = Every save is kept. Restoring one saves it again as the newest, so nothing is lost.
editor-revision = Revision { $revision }
editor-revision-current = Current
editor-cause-upload = Uploaded
editor-cause-backup = From a backup
editor-cause-edit = Edited
editor-cause-portrait = New portrait
editor-cause-restore = Restored
editor-compare = Compare
editor-compare-revision = Compare revision { $revision }
editor-compare-title = Changes since revision { $revision }
editor-compare-same = Its text is the same as the editor’s.
editor-compare-colours = Red is only in revision { $revision }, and green only in the editor.
editor-restore = Restore
editor-restore-revision = Restore revision { $revision }
editor-restored = Revision { $revision } is restored. In a chat under way, send /rp reload.
editor-link-none = None
editor-link-missing = “{ $name }”, which is not in the library
editor-link-choose = Choose a book
editor-link-remove = Remove the link
editor-link-edit = Edit the book
editor-link-plays =
    { $count ->
        [one] This card’s lore is the one entry of “{ $name }”. That is what plays, and what is exported with the card.
       *[other] This card’s lore is the { $count } entries of “{ $name }”. That is what plays, and what is exported with the card.
    }
editor-link-own-lore-rests = The lore inside the card is kept, and plays again if you remove the link.
editor-portrait-hint = Or drop one here.
editor-cause-merge = Joined with your changes
editor-trial-reply = Sample reply
editor-trial-reply-hint = What the model might answer, with its update.
editor-trial-from-state = Begin from another state
editor-trial-state = Sample state
editor-trial-initial-state = Use the initial state
editor-trial-new-state = The new state
editor-trial-no-change = Nothing has changed.
editor-trial-whole-state = All of it
editor-trial-panel = The card’s panel
editor-trial-refused =
    { $count ->
        [one] One part of the update was refused:
       *[other] { $count } parts of the update were refused:
    }
