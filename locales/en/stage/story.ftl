## The page

story-story = Story
story-details = Details
story-reconnecting = Reconnecting…
story-latest = Jump to the latest
story-not-begun = The story has not begun
story-not-begun-advice = Write the first message here, or in your chat client.

## The input box

story-your-message = Your message
story-placeholder = Your line, or /rp help
story-send = Send
story-stop = Stop
story-not-stopped = The reply may still be going on. { $reason }
story-go-on = Go on
story-reply = Reply
story-try-again = Try again
story-notice = Note:
story-dismiss = Dismiss

## A message

story-writing = A reply is on its way
story-thinking = Thinking…
story-reasoning = Reasoning
story-unfinished = unfinished
story-unfinished-hint = It has not changed the game’s state.
story-edited = edited
story-edited-hint = You have rewritten it.
story-hidden = hidden
story-hidden-hint = The model does not read it.
story-hide = Hide from the model
story-unhide = Show to the model
story-delete = Delete
story-delete-title = Delete this message?
story-delete-last = The story goes back to before it, and so does the game’s state.
story-delete-earlier = The model will no longer see it. The game’s state stays as it is.
story-previous-swipe = Previous swipe
story-next-swipe = Next swipe
story-regenerate = Regenerate
story-continue = Continue

## Editing

story-edit = Edit
story-edit-box = Message text
story-edit-hint = An edit changes the text, never the game’s state.
story-edit-empty = A message cannot be empty. Cancel, and delete it instead.
story-edit-stranded = The message that you were editing has left the story, and your words are kept here. If you save them, they show whenever you swipe back to it.
story-edit-overtaken = This message has been changed elsewhere since you began. Saving replaces that change.
story-save = Save
story-discard = Discard
story-unsaved-title = Save your edit first?
story-unsaved =
    { $count ->
        [one] You have not saved your edit to a message that is about to be replaced.
       *[other] You have not saved your edits to { $count } messages that are about to be replaced.
    }

## Greetings

story-greetings = Greetings
story-choose-greeting = Choose a greeting
story-greeting-without-text = (No text)
story-begin-with-it = Begin with it
story-begin-again = Begin again
story-begin-again-title = Begin again from another greeting?
story-begin-again-effect = The story begins again. What you have played and edited leaves the stage, and the console still shows it.

## Groups

story-members = Members
story-call = Have { $name } speak
story-call-muted = { $name } is muted, and speaks only when you tap here.
story-mute = Mute { $name }
story-unmute = Unmute { $name }
story-regenerate-speaker = Regenerate { $name }
story-regenerate-round = Regenerate the round
story-regenerate-from-here = Regenerate from here
story-round-edited-title = Replace a reply that you edited?
story-round-edited = Your edit leaves the story with it, and no swipe leads back to an earlier round.

## A card's panels

story-panel-loading = Loading a panel…
story-panel-blank = This part of the card shows nothing. It may need files that are out of reach.
story-panel-failed = This part of the card failed. { $problem }
story-panel-blocked = Part of this panel was blocked
story-panel-needs-approval = It needs a file from { $origin }. Approve that on the card’s page in the console.
story-panel-needs-https = It needs a file from { $origin }. Only HTTPS addresses can be approved.

## The drawer

story-state = State
story-scripts = Scripts
story-requests = Waiting for approval
story-requests-advice = These were blocked. Approve them in the console, under Library, on the card’s page.
story-request-of-card = { $what }, for the card
story-request-of-script = { $what }, for “{ $name }”
story-class-script = Code
story-class-style = Styles
story-class-font = Fonts
story-class-image = Pictures
story-class-media = Sound and video
story-class-frame = Embedded pages
story-class-connect = Data
story-language = Language
story-picture = Portrait
story-picture-beside = Beside the story
story-picture-backdrop = Behind the story
story-picture-none = Not shown
