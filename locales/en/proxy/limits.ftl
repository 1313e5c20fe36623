limit-listed = { $names }
limit-none-listed = none
limit-upstream-not-listed = The host does not allow you the provider “{ $name }”, and can change that. Your providers: { $listed }.
limit-address-holds-key = The address of “{ $name }” holds the host's key, so yours cannot be used. Delete it at /player.
limit-own-key-unreadable = Your own key for “{ $name }” can no longer be read. Enter it again at /player.
limit-revoked = This player's key has been revoked. Ask the host.
limit-no-prices = The provider “{ $name }” has no prices, so your monthly cost limit cannot be kept. Ask the host to set them, to 0 if it is free.
limit-model-not-offered = The host does not offer the model “{ $model }”. Choose another, ask the host to allow it, or set a key of your own at /player.
limit-concurrent = You have reached your limit of { $limit ->
    [one] one reply
    *[other] { $limit } replies
    } at a time. Try again when one has ended.
limit-monthly-used = You have used your monthly cost limit of { $limit }. It resets on { $day } at 00:00 UTC.
limit-daily-used = You have used your daily limit of { $limit } tokens. It resets on { $day } at 00:00 UTC.
limit-monthly-reserved = Replies that are under way may use up your monthly cost limit of { $limit }. Try again when one has ended.
limit-daily-reserved = Replies that are under way may use up your daily limit of { $limit } tokens. Try again when one has ended.
