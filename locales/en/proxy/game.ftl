## Why a roll or a call to the tracker came to nothing. Each follows a colon, and may stand in a notice.

dice-unreadable = those are no dice
dice-unreadable-target = what follows vs must be a whole number, or a value of the game state
dice-too-many = a roll can have { $limit } dice
dice-too-long = a roll can add up { $terms } parts
tracker-too-slow = no answer in { $seconds } seconds
tracker-cut-off = the answer was cut off at its token limit
tracker-no-changes = the answer held no update
tracker-no-choices = the answer held no choices
tracker-no-model = no model is connected yet
tracker-unknown-key = the sheet has no such value
tracker-list-full = that list is full at { $limit } entries
tracker-too-many-changes = one answer has too many changes
tracker-state-too-large = a tracked state can have { $kib } KiB

## What is wrong with a setting.

tracker-schema-wrong = The tracker’s schema is wrong at { $place }: { $reason }
tracker-schema-no-default = it needs a “default”, the value that a story begins with
tracker-schema-reference = a reference must lead to a part of this same schema, as “#/$defs/name” does
tracker-schema-too-deep = it is nested more than { $levels } levels deep, or refers to itself
tracker-schema-too-large = The tracker’s schema can have { $kib } KiB, with its references spelt out.
tracker-schema-no-object = The tracker’s schema must be that of an object, with “properties” that each have a “default”.
tracker-schema-bad-default = The tracker’s schema refuses its own default for { $place }: { $reason }
tracker-too-many-choices = “choices” can be from 0 to { $limit }.

## The names in the panel of a built-in sheet.

panel-place = Place
panel-time = Time
panel-present = Here
panel-health = Health
panel-belongings = Belongings
panel-quests = Quests
panel-quest-done = done
panel-quest-failed = failed
