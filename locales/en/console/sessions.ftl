## The home page

home-title = Stories
home-title-of = Stories of “{ $profile }”
home-all = All stories
home-search = Search stories
home-new = New story
home-continue-named = Continue “{ $title }”
home-nothing-found = No story has all of those words
home-nothing-found-advice = Try fewer words: a name, a title, or something that was said.
home-empty = Your first story starts here
home-empty-advice = Pick a character and press Play. Every story is kept here, also those that you play in a chat client.
home-choose-character = Choose a character

## A story’s page

session-name-separator = {", "}
session-continue = Continue
session-tabs = Parts of the story
session-tab-story = Story
session-tab-state = State
session-tab-memory = Memory
session-tab-turns = Turns
session-played-by = Played by { $player }
session-messages = { $count ->
        [one] { $count } message
       *[other] { $count } messages
    }
session-messages-in-all = { $count ->
        [one] { $count } message on all branches
       *[other] { $count } messages on all branches
    }
session-begun = Begun { $date }
session-profile = Profile “{ $profile }”
session-rename = Rename
session-rename-title = Rename this story
session-title = Title
session-title-hint = Leave it empty to go by the character’s name.
session-export = Export
session-export-title = Export which branch?
session-export-body = A SillyTavern chat file holds one branch, from its start to its end.
session-export-current = The current story ({ $count ->
        [one] { $count } message
       *[other] { $count } messages
    })
session-export-read = The branch being read ({ $count ->
        [one] { $count } message
       *[other] { $count } messages
    })
session-delete = Delete
session-delete-title = Delete “{ $title }”?
session-delete-effect = Its { $count ->
        [one] { $count } message
       *[other] { $count } messages
    }, state, pins and chapters are erased for good. A chat client that goes on begins a new story from its own copy.
session-delete-grown = The story was played while you were asked, so it has not been deleted yet.
session-delete-unexported = { $count ->
        [one] One message has been added since you began your export, so your file may lack it.
       *[other] { $count } messages have been added since you began your export, so your file may lack them.
    }
session-delete-branches = That counts every branch. An exported file holds one branch, with its swipes.

## Reading

session-find = Find in this story
session-latest = Latest
session-earlier = Show earlier messages ({ $count })
session-later = Show later messages ({ $count })
session-nothing-found = No message of this branch has all of those words.
session-no-messages = Nothing has been said yet.
session-branch-left = This is a branch that was left.
session-read-current = Read the current story
session-resume = To go on in a chat client, send this
session-tool = A tool
session-narrator = Narrator
session-show-in-story = Show in the story
session-version = Version { $number } of { $count }
session-next-version = Read the next version
session-inspect = Inspect
session-badge-staged = Played on the stage
session-badge-hidden = Hidden from the model
session-badge-edited = Edited
session-badge-unfinished = Unfinished
session-badge-problem = Problem
session-html-page = A page of HTML, which the stage draws

## Saving while the story goes on

session-saved = Saved. It counts from the next reply on.
session-clash = The story has changed these values too, after you did. Saving replaces them with yours.
session-clash-theirs = The story’s
session-clash-mine = Yours
session-change-what = Name
session-value-removed = Not there
session-value-on = On
session-value-off = Off
session-value-empty = Empty

## State

state-title = Game state
state-about = Where the story now stands. The card’s own rules may change or refuse a value.
state-none = This story keeps no game state.
state-save = Save the state
state-saved-adjusted = Saved, but the card’s rules changed some values.
state-adjusted = The card’s rules did not keep these as you entered them.
state-adjusted-sent = You entered
state-adjusted-stored = The card stored
state-others = Other variables
state-others-about = Macros and scripts keep these. A change holds for this story only.
state-json = Edit as JSON
state-scope-chat = Chat variables
state-scope-character = Character variables
state-scope-preset = Preset variables
state-scope-global = Global variables
state-scope-script = Script variables
state-add = Add
state-add-to = Add to “{ $name }”
state-remove = Remove “{ $name }”
state-item = { $list } { $number }
state-name = Name
state-name-taken = There is already a value of that name.
state-kind = Kind
state-kind-number = A number
state-kind-text = A text
state-kind-switch = On or off
state-kind-list = A list
state-kind-group = A group of values

## Memory

memory-save = Save the memory
memory-pins = Pins
memory-pins-about = Your own facts, which the model always reads. In a chat, /rp remember adds one.
memory-add-pin = Add a pin
memory-pin = Pin { $number }
memory-chapters = Chapters
memory-chapters-about = What the model reads in place of the story’s beginning. Correct what is wrong.
memory-no-chapters = None is in use yet.
memory-summary = The summary that came with the chat
memory-span = Messages { $first } to { $last }
memory-chapter-gone = A chapter that you corrected has been merged or cleared meanwhile. Copy what you need from it, then drop the correction.
memory-drop-correction = Drop this correction
memory-chapter = Chapter { $number }: messages { $first } to { $last }
memory-waiting = Ready for when it is needed: messages { $first } to { $last }
memory-outdated = Your earlier text for messages { $first } to { $last }, which have changed since. The model no longer reads it.
memory-cut = { $count ->
        [one] The model no longer reads the first message.
       *[other] The model no longer reads the first { $count } messages.
    }
memory-all-fits = The whole story still fits the model.
memory-chronicle-on = A chapter is written for each part that no longer fits.
memory-chronicle-off = Writing chapters is off.
memory-recall-on = Old passages are quoted when they matter.
memory-recall-off = Quoting old passages is off.
memory-unembedded = { $count ->
        [one] One passage is yet to be indexed by meaning.
       *[other] { $count } passages are yet to be indexed by meaning.
    }
memory-calls = Memory has made { $calls ->
        [one] one call
       *[other] { $calls } calls
    } to a model.
memory-cost = Memory has made { $calls ->
        [one] one call
       *[other] { $calls } calls
    } to a model, for { $cost }.
memory-chapter-failed = The last chapter could not be written. { $reason }
memory-index-failed = Indexing by meaning failed. { $reason }

## Turns

turns-none = No turns yet
turns-none-advice = Once a model has replied, you can see here what it read and what that cost.
turns-totals = The whole story
turns-totals-about = Every call counts: the tracker, chapters, repairs, drafts and failed tries too.
turns-no-prices = The cost is not known, because the provider has not been given its prices.
turns-count = Turns
turns-sent = Tokens sent
turns-cached = From the cache
turns-fresh = Fresh tokens
turns-written = Tokens written
turns-unreported = Tokens not reported
turns-cost = Cost
turns-saved = Saved by the cache
turns-cache-filled = Paid to fill the cache
turns-chart = Tokens sent in turns { $first } to { $last }
turns-bar = Turn { $number }: { $cached } of { $size } tokens cached
turns-bar-estimated = Turn { $number }: about { $cached } of { $size } tokens cached
turns-key-cached = From the cache
turns-key-fresh = At full price
turns-key-estimated = Pale bars are estimates: the provider gave no figure.
turns-turn = Turn
turns-inspected-message = The message being inspected
turns-earlier = Earlier turns
turns-later = Later turns
turns-title = Turn { $number }
turns-model = { $model }, through { $upstream }
turns-repeats = { $share } of this prompt repeats the one before.
turns-cache-ends = The cache ends at the first thing that differs: { $piece }.
turns-adjustments = Changed to suit this model
turns-no-call = No model was called for this message, so it has no prompt.
turns-raw = As it was written
turns-not-exact = This was rebuilt, and differs from what was sent. The proxy may have been upgraded since.
turns-changes = Changes to the state
turns-by-command = Afterwards, by a command
turns-by-admin = Afterwards, in the console
turns-by-stage = Afterwards, on the stage
turns-by-script = Afterwards, by a script
turns-by-import = Afterwards, by an import
turns-by-client = Afterwards, by the chat client
turns-by-settings = Afterwards, by the story’s settings
turns-by-tracker = Afterwards, by the tracker’s reading of the story
turns-tracker = The tracker’s call
turns-repair = The call for a missing update
turns-tracker-about =
    { $messages ->
        [one] { $model } at { $upstream } read 1 message.
       *[other] { $model } at { $upstream } read { $messages } messages.
    }
turns-tracker-failed = It gave nothing to use: { $cause }
