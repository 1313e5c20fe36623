## A link that leads to no story

frames-dead-link-title = This link does not open a story
frames-dead-link-causes = One of these has happened:
frames-dead-link-key = The key that made the link was revoked or replaced. The story is still there.
frames-dead-link-deleted = The story was deleted.
frames-dead-link-incomplete = The link was not copied whole.
frames-dead-link-advice = For a new link, type /rp stage in the story’s chat, or open the story in the console.
frames-dead-link-unsent = What you were writing

## Panels inside a chat client

frames-embed-title = Card panel
frames-embed-dead = This panel’s link no longer works: its key was revoked or replaced, or its story was deleted. If the story is still there, type /rp stage to see it.
frames-embed-failed = This panel cannot be shown. { $cause }
frames-embed-retry = Try again
frames-embed-read-only = A panel in the chat can only read the game. Type /rp stage to use it in full.
frames-embed-no-line = There is no line to send.

## Scripts

frames-status-starting = starting
frames-status-running = running
frames-status-blocked = blocked
frames-status-timed-out = timed out
frames-status-failed = failed
frames-open = Open
frames-open-script = Open { $name }
frames-close = Close
frames-phone = Phone
frames-cannot-start = It cannot start. { $reason }
frames-script-failed = The script “{ $name }” failed. { $problem }
frames-script-starting = The script “{ $name }” is still starting. Try again in a moment.
frames-button-unused = The script “{ $name }” does nothing with this button.

## Why a frame does not work

frames-message-failed = This message cannot be shown in full. { $cause }
frames-timed-out = It did not start within { $seconds } seconds.
frames-unloaded = It could not load its files from the proxy. Reload the page if it does not start by itself.
frames-at-line = Line { $line }: { $cause }
frames-unsupported = { $name } is not supported here.
frames-no-such-book = This story has no world book named “{ $name }”.
frames-unasked = A question was taken as cancelled, because no click led to it: “{ $question }”

## What a frame is refused

frames-not-available = The card asked for something that is not available here.
frames-too-large = The card sent more data than the page takes at once.
frames-needs-click = The card can do that only after you click on it.
frames-only-players-line = A panel can add only one message, which has to be yours.
frames-only-scripts = Only a script can do that, and not a panel.
frames-no-such-message = The card asked for a message that is not in the story.
frames-foreign-variables = A panel cannot change the variables of a script or of another message.
frames-busy = A reply is still being written. Try again once it is finished.
frames-question-open = Another question is waiting for your answer.
frames-not-a-web-address = Only web addresses can be opened.
frames-not-allowed = You did not allow it.
frames-sharer-stopped = The script that shared “{ $name }” has stopped.
frames-no-such-function = “{ $name }” has no such function.

## A frame’s questions

frames-ok = OK
frames-no = No
frames-answer = Your answer
frames-wants-page = “{ $name }” wants to open a page
frames-open-page = Open it
frames-may-generate = Let “{ $name }” ask the model?
frames-may-list-models = Let “{ $name }” list the models?
frames-may-cost = This uses your provider, and may cost money.
frames-allow-once = Allow once
frames-allow-visit = Allow on this visit
frames-trial-read-only = A panel in a trial can only read the game. Play the card to use it in full.
