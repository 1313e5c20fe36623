gift-offer = Give to a player
gift-title = Give this to a player
gift-player = Player
gift-story-effect = They go on with it on their own page, or by /rp resume. Its present stage links end.
gift-item-effect = They get a copy.
gift-give = Give
gift-given = Given to “{ $name }”.
players-title = Players
players-none = Nobody else plays here yet
players-none-advice = A player has a key, limits and stories of their own, and plays your cards on your provider.
player-new = New player
player-name = Name
player-name-hint = They play under it until they make a persona.
player-make = Make the player
player-done = Done
player-since = Since { $date }
player-revoked = Revoked
player-first = This ends playing without a key
player-first-about = Once there is a player, every chat client needs a key, yours too.
player-first-key = Also make a host key for me
player-first-key-hint = It plays your stories and personas. Put it in your chat client, and play on.
player-first-key-label = What to call the key
player-first-key-name = My chat client
player-rename = Rename
player-rename-title = Rename “{ $name }”
player-rename-effect = Their key, links, stories, library, limits and ledger stay. If they have no persona, new stories call them by the new name.
player-new-key = New key
player-replace = Replace
player-replace-title = Replace the key of “{ $name }”?
player-replace-effect = The old key and their stage links stop working. Their stories and uploads stay.
player-revoke = Revoke
player-revoke-title = Revoke the key of “{ $name }”?
player-revoke-effect = Their key and stage links stop working at once. Their stories stay, and a new key lets them back in.
player-remove = Remove
player-own-key = They pay for “{ $provider }” with a key of their own.
player-own-key-unproven = They have a key of their own for “{ $provider }”, but it takes any key, so their limits hold there.
player-profiles = Their own profiles
player-uploads = What their uploads may load

removal-title = Remove “{ $name }” for good?
removal-intro = All of this is deleted, and cannot be brought back:
removal-key = Their key, limits and stage links
removal-stories =
    { $count ->
        [one] 1 story, even if you gave it to them
       *[other] { $count } stories, with any that you gave them
    }
removal-items =
    { $count ->
        [one] 1 item of their library
       *[other] { $count } items of their library
    }
removal-profiles =
    { $count ->
        [one] 1 profile of their own
       *[other] { $count } profiles of their own
    }
removal-own-keys =
    { $count ->
        [one] 1 provider key of their own
       *[other] { $count } provider keys of their own
    }
removal-ledger =
    { $count ->
        [one] 1 call in the ledger
       *[other] { $count } calls in the ledger
    }
removal-alternative = To shut them out and keep all of it, revoke their key instead.
removal-action = Remove for good
removal-done = “{ $name }” has been removed.

new-key-player = The key of “{ $name }”
new-key-player-about = Copy it now: it is never shown again. It is the API key in a chat client, and opens the player's own page.
new-key-host = Your host key “{ $name }”
new-key-host-about = Copy it now: it is never shown again. Put it in your chat client as the API key, and play on.
new-key-key = Key
new-key-base-url = Base URL
new-key-page = Their page

host-keys-title = Host keys
host-keys-about = A host key plays your own stories and personas from any chat client. It does not open this console.
host-key-new = New host key
host-key-name-hint = Say where you will use it, such as “phone”.
host-key-make = Make the key
host-key-revoke = Revoke { $name }
host-key-revoke-title = Revoke the host key “{ $name }”?
host-key-revoke-effect = The key stops working at once, and so do the links to your stages. /rp stage gives a new link.

limits-title = Limits
limits-none = No limit
limits-all = All
limits-tokens = Tokens a day
limits-tokens-hint = Sent and written together.
limits-cost = Cost a month
limits-cost-in = Cost a month, in { $currency }
limits-cost-hint = A provider with no prices is then refused. Give a free one prices of 0.
limits-uploads = Uploads, in MiB
limits-concurrent = Replies at a time
limits-reply = Tokens in one reply
limits-profiles = Only these profiles
limits-profiles-hint = Names, with commas between them.
limits-providers = Only these providers
limits-providers-hint = It binds fallbacks and memory too.
limits-models = Other models that they may call
limits-models-hint = Each as PROVIDER/MODEL. They always have the models that your providers and profiles name.

usage-title = Used so far
usage-about = Days and months begin at 00:00 UTC.
usage-tokens = Tokens today
usage-cost = Cost this month
usage-uploads = Uploads
usage-size = { $size } MiB
usage-of = of { $limit }
usage-unlimited = (no limit)
usage-near-limit = Near a limit
usage-at-limit = At a limit

ledger-title = Ledger
ledger-about = The last 30 days.
ledger-empty = No model has been called in that time.
ledger-download = Download all days as CSV
ledger-chart = A chart of each day's tokens. The sums by day have its figures.
ledger-tallest = Busiest day: { $tokens } tokens
ledger-cached = From the cache
ledger-fresh = At full price
ledger-day-sum = { $day }: { $tokens } tokens, { $cost }
ledger-today = Today
ledger-grouping = Sums by
ledger-by-player = Player
ledger-by-profile = Profile
ledger-by-model = Model
ledger-by-day = Day
ledger-calls = Calls
ledger-tokens = Tokens
ledger-cost = Cost
ledger-no-profile = No profile
ledger-own-key = Own key
ledger-total = Total
ledger-total-less-own = Total, without own keys

account-sign-out = Sign out
account-persona-title = Who you are in a story
account-persona = Persona
account-new-persona = New persona

own-keys-title = Paying for yourself
own-keys-about = Calls on a key of your own do not count toward your tokens or cost.
own-key-label = Key for “{ $provider }”
own-key-hint = It is tested with a tiny call, stored encrypted, and sent only to { $host }.
own-key-model = Model to test it on
own-key-model-first = The provider's first
own-key-save = Test and save
own-key-testing = Testing the key…
own-key-in-use = Your own key pays for “{ $provider }”.
own-key-unproven = Your key is saved, but “{ $provider }” takes any key, so your limits still hold there.
own-key-remove = Remove my key
own-key-remove-title = Remove your key for “{ $provider }”?
own-key-remove-effect = Your calls there go back to the host's key, and count toward your limits.
