## The panel, and the drawer's switches

game-panel = How things stand
game-choices = Suggested lines
game-lock = Keep replies from changing { $label }
game-tracker = Tracker
game-tracker-is-off = Off
game-tracker-is-scene = The scene
game-tracker-is-adventure = An adventure
game-tracker-is-card = The card’s own state
game-tracker-is-own = Your own sheet
game-choice-count-label = Choices
game-choice-count =
    { $count ->
        [0] Off
       *[other] { $count } after each reply
    }

## The tools

game-tools = Dice, going back and saves
game-roll = Roll
game-roll-title = Roll dice
game-roll-dice = Dice
game-roll-dice-hint = As in 2d6+3, 4d6kh3, 1d20 adv or 1d100+health.
game-roll-target = Needed to succeed (optional)
game-roll-action = What you try (optional)
game-roll-action-hint = The story goes on with the result. Without it, only you see the roll.
game-undo = Undo
game-redo = Redo
game-redo-title = Write the last reply anew
game-redo-hint = What should be different? (optional)
game-redo-hint-hint = Only the new reply is told.
game-save = Save
game-save-title = Save this point of the story
game-save-name = Name
game-save-hint = You can go on from it later, on the map.

## The map

game-map = Map
game-map-title = Branches and saves
game-map-about = Go on from any point. The branch that you leave stays on the map.
game-map-go = Go on from here
game-map-here = You are here
game-map-messages =
    { $count ->
        [one] 1 message
       *[other] { $count } messages
    }
