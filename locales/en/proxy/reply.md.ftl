## What the proxy adds to a message of the story.

reply-open-stage = Open the stage
reply-panel-caption = Game panel
reply-state-heading = State
reply-value-heading = Value
reply-more-changes = { $count } more: /rp state
reply-more-rows = { $count } more
reply-roll-success = success
reply-roll-failure = failure
reply-resumed =
    { $count ->
        [one] Resumed after { $count } message.
       *[other] Resumed after { $count } messages.
    }
reply-played-on-stage = *Played on the stage:*
reply-taken-back = *The reply before this was taken back.*
reply-went-back = *The story went on from another point.*
reply-earlier-on-stage =
    { $count ->
        [one] *{ $count } earlier message is on the stage.*
       *[other] *{ $count } earlier messages are on the stage.*
    }
