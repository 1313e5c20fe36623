## The prompt

inspector-prompt = Prompt
inspector-zone-prefix = The same on every turn
inspector-zone-history = The story so far
inspector-zone-tail = New on every turn
inspector-cache-ended = The cache ended here
inspector-role-system = System
inspector-role-user = User
inspector-role-assistant = Assistant
inspector-role-tool = Tool

## Lore and recall

inspector-lore = Lore: { $sent } of { $count } in the prompt
inspector-lore-none = No entry is in this prompt.
inspector-lore-sent = In the prompt
inspector-lore-woken = Woken, but not in the prompt
inspector-lore-no-text = These came out empty, or are shown by an outlet.
inspector-lore-left-out = Left out ({ $count })
inspector-recall = Recalled from earlier

## Problems

inspector-problems = Problems
inspector-problem-syntax = It has a syntax error.
inspector-problem-exception = It threw an error.
inspector-problem-timeout = It ran too long.
inspector-problem-memory = It used too much memory.
inspector-problem-stack = It called itself too deeply.
inspector-problem-output = It wrote too much.
inspector-problem-killed = It had to be stopped.
inspector-problem-import = It could not load what it imports.
inspector-problem-unavailable = It needs something that is not available.
inspector-problem-rejected = It was refused.
inspector-problem-halted = It was skipped, as it ran away on an earlier turn.

## The pieces of a prompt

inspector-piece-card-description = The card’s description
inspector-piece-card-personality = The card’s personality
inspector-piece-card-scenario = The card’s scenario
inspector-piece-card-mes-example = The card’s example dialogue
inspector-piece-card-depth-prompt = The card’s reminder
inspector-piece-card-system-prompt = The card’s system prompt
inspector-piece-card-post-history-instructions = The card’s closing instructions
inspector-piece-card-persona = Your persona
inspector-piece-chat-message = The message
inspector-piece-client-system = The chat client’s system prompt
inspector-piece-client-changing = The lines of the client’s system prompt that change
inspector-piece-client-note = The site’s note below your message
inspector-piece-client-prefill = Your prefill on the site
inspector-piece-client-message = A message from the chat client
inspector-piece-memory-chronicle = The chapters
inspector-piece-memory-frame = The proxy’s heading for the chapters
inspector-piece-pin-frame = The proxy’s heading for the pins
inspector-piece-recall-frame = The proxy’s heading for recalled passages
inspector-piece-note-author = The author’s note
inspector-piece-turn-instruction = The instruction for this turn
inspector-piece-proxy-explanation = The proxy’s sentence about its tags
inspector-piece-proxy-tag = The proxy’s tags around what it moves or adds
inspector-piece-proxy-main = The proxy’s opening instruction
inspector-piece-proxy-contract = The proxy’s rules of play
inspector-piece-proxy-nudge = The proxy’s word on who is to speak
inspector-piece-proxy-opener = The proxy’s opening line
inspector-piece-proxy-continue = The proxy’s request to continue
inspector-piece-stage-template = A template on the stage
inspector-piece-state-guidance = The proxy’s instructions for updating the state
inspector-piece-state-current = The game’s state
inspector-piece-state-initial = The game’s first state
inspector-piece-state-update = The update of the state
inspector-piece-preset-wi-format = The preset’s frame around lore
inspector-piece-preset-new-chat-prompt = The preset’s line before the story
inspector-piece-preset-new-example-chat-prompt = The preset’s line before an example
inspector-piece-preset-continue-nudge-prompt = The preset’s request to continue
inspector-message = A message
inspector-your-message = Your message “{ $text }”
inspector-reply = The reply “{ $text }”
inspector-entry = The lore entry “{ $name }”
inspector-module = The preset’s module “{ $name }”
inspector-rule = The regex rule “{ $name }”
inspector-script = The script “{ $name }”
inspector-injection = A script’s text “{ $name }”
inspector-passage = A passage recalled from earlier
inspector-pin = Pin { $number }
inspector-greeting = Greeting { $number }
inspector-first-value = The first value of “{ $name }”
inspector-variables = The game’s variables
inspector-card-field = The card’s field “{ $name }”
inspector-preset-field = The preset’s field “{ $name }”
inspector-other-piece = The piece “{ $name }”
