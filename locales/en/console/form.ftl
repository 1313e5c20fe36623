## Saving

form-save = Save
form-saving = Saving…
form-saved = Saved.
form-saved-not-read = Saved, but it could not be read back. Reload the page to see what is stored.
form-not-saved = Not saved. { $reason }
form-unsaved = Unsaved changes
form-discard = Discard
form-discard-title = Discard your changes?
form-discard-effect = Everything that you changed since the last save will be lost.
form-discard-changes = Discard changes
form-drop-invalid-title = Discard what is not valid?
form-conflict-title = This has changed meanwhile
form-conflict = It was changed elsewhere after you opened it. Saving yours removes the red and adds the green.
form-conflict-save = Save mine

## Lists

form-search = Search
form-nothing-found = Nothing here has all of those words.
form-page = { $first }–{ $last } of { $count }
form-previous-page = Previous page
form-next-page = Next page
form-off = Off
form-move-up = Up
form-move-down = Down
form-remove = Remove
form-remove-title = Remove “{ $title }”?
form-remove-effect = It goes when you save.
form-text = Text

## Long text

form-json-invalid = This is not valid JSON. Look for a missing comma, quote or bracket.
form-json-invalid-at = This is not valid JSON. Look for a missing comma, quote or bracket near line { $line }.
form-json-error-in = { $reason } The mistake is in “{ $field }”.
form-json-not-object = The JSON must be an object or a list.
form-differences = Differences
form-difference-not-loaded = The differences could not be shown. Check that the proxy is running.
form-unchanged-lines = { $count } unchanged lines
form-find = Find
form-find-next = Next
form-find-previous = Previous
form-find-all = All
form-find-case = Match case
form-find-pattern = Pattern
form-find-word = Whole words
form-find-close = Close
form-replace-with = Replace with
form-replace = Replace
form-replace-all = Replace all
