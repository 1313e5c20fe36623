## Why a change to the game state was refused. Each follows a colon, and the model reads the English in a repair.

state-refused = { $written }: { $reason }
state-no-arguments = it has no arguments
state-wrong-arguments = it has the wrong number of arguments
state-no-path = the path does not exist
state-closed = the container is not extensible
state-read-only = the path is read-only
state-root-not-object = the root must stay an object
state-number-expected = a number was expected
state-amount-not-number = the amount is not a number
state-cannot-add = the value is neither a number nor a date
state-index-not-number = the index is not a number
state-cannot-insert = that cannot be inserted there
state-root-removed = the root cannot be removed
state-no-element = there is no such element
state-required = the member is required
state-moved-to-root = nothing can be moved to the root
state-too-deep = the value would be nested too deeply
state-not-a-list = it is not a list
state-no-operation = there is no such operation, or it lacks its value
state-operation-without-path = one of its members has no path
state-no-command = this is no command
state-no-value = it gives no value
state-other-kind = the value is of another kind than the one that is there
state-never-closed = an update block is never closed
state-schema-fails = the card's schema script fails, so no change can be checked
state-schema-failed = the schema failed
state-initial-not-object = initial data must be an object of moderate depth
state-path-too-long = a path can have 1 KiB
state-path-through-value = the path runs through a value that has no members
state-whole-not-object = the state as a whole must stay an object
state-not-in-schema = the card's schema has no such variable
state-none = this story has no game state
state-holds-number = that variable holds a number
state-call-unfinished = a call of _.{ $verb } is unfinished or lacks its semicolon
state-patch-skipped = a JSONPatch block was skipped: { $reason }
state-too-many-commands = the update is too long, so its end was skipped: a reply can hold { $limit } commands
state-document-too-deep = it is nested more than { $levels } levels deep
state-unknown-path = the game state has no { $path }, and the nearest is { $nearest }
state-not-a-number = { $path } holds no number
state-template-failed = the template failed. { $detail }
state-clash = { $first } and { $second } both begin with the variable { $variable }, and { $first }'s value holds

## Why a piece of a card failed.

state-ran-away = It ran away.
state-no-time-left = Earlier pieces used up this turn's computing time.
state-runs-again = The sandbox was lost, so this is tried again.
state-variables-too-deep = Variables cannot be nested more than { $levels } levels deep.
state-variables-too-large = The variables of one scope cannot be over { $mib } MiB.
