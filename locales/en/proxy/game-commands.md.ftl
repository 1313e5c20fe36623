## The answers to the commands that make a game of a story.

command-track-off = The tracker is off. What it had kept comes back when you switch it on.
command-track-scene = The tracker keeps the scene: the place, the time and who is there. It makes one more small call after each reply. `/rp track adventure` adds health, belongings and quests.
command-track-adventure = The tracker keeps the scene, with your health, belongings and quests. It makes one more small call after each reply.
command-track-card = The tracker keeps the card’s own game state, so the story’s model need not. It makes one more call after each reply.
command-track-own = The tracker keeps your own sheet. It makes one more small call after each reply.
command-track-usage = `/rp track` takes `on`, `off`, `scene`, `adventure`, `card`, or a JSON Schema of your own.
command-track-already = Nothing was changed, as it is so already.
command-track-no-state = This card has no game state of its own. `/rp track scene` or `/rp track adventure` gives it one.
command-track-own-state = This card has a game state of its own, and takes no other. `/rp track on` has the tracker keep that.
command-choices =
    { $count ->
        [0] No choices are suggested.
        [one] One choice follows each reply. Send its number to take it, or write your own line.
       *[other] { $count } choices follow each reply. Send a number to take one, or write your own line.
    }
command-choices-usage = `/rp choices` takes `on`, `off`, or a number up to { $limit }. They come from one more small call after each reply, which the tracker shares.
command-lock-none = No value is locked. `/rp lock PATH` keeps replies from changing one.
command-lock-list = No reply changes these values, until `/rp unlock PATH` or `/rp unlock all`. `/rp set` still does:
command-lock-too-many = A story can have { $limit } locks. Lock the value that holds several of them instead.
command-lock-in-list = The items of { $list } can change places, so only that whole list can be locked.
command-unlock-unknown = Nothing was changed, as that value is not locked.
command-roll-outcome = { $roll }: **{ $outcome }**
command-roll-number = *Roll { $number }*
command-roll-working = *Roll { $number }:* { $working }
command-saves-none = This story has no saves. `/rp save NAME` names the point where it stands, and `/rp load NAME` goes on from there.
command-saves = `/rp load NAME` goes on from one of these:
command-save-done = Saved. This goes on from here:
command-save-moved = Saved, in place of the earlier save of this name. This goes on from here:
command-save-bad-name = A save’s name is one line of at most { $limit } letters.
command-save-not-begun = The story has not begun, so there is nothing to save yet. Send `/rp start` or your first line.
command-save-too-many = A story can have { $limit } saves. Use a name again, or remove one with `/rp unsave NAME`.
command-unsave-done = This save is removed. The story at that point is still on the stage’s map:
command-undo-usage = `/rp undo` takes back the last exchange, and `/rp undo 3` the last three.
command-undo-done =
    { $count ->
        [one] The last exchange is taken back, and the model no longer reads it.
       *[other] The last { $count } exchanges are taken back, and the model no longer reads them.
    }
command-load-done = Loaded. The story goes on from that save.
command-load-settings = What your commands have changed since is as it was then: { $settings }.
command-reverted = What your commands set there is taken back too: { $settings }.
command-story-stands = > { $ending }
