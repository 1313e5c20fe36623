no-such-host-key = There is no host key named “{ $name }”.
host-key-name-taken = There is already a host key named “{ $name }”. Revoke it, or choose another name.
key-bad-name = A name has 1 to { $limit } characters, with no slash and no space at either end.
player-unknown = There is no player named “{ $name }”.
player-name-taken = There is already a player named “{ $name }”. Choose another name.
gift-profile-not-allowed = “{ $name }” could not play this story, since their limits do not allow the profile “{ $profile }”. Allow it there, and give the story again.

limits-negative-cost = The cost per month cannot be below 0.
limits-model-without-provider = Write the model “{ $model }” with its provider before it, as PROVIDER/MODEL.
limits-unknown-profile = There is no profile named “{ $name }”. Check its spelling or, if it is a plain model, list it among the player's models too.
limits-unpriced-provider = The provider “{ $provider }” has no prices, so a limit on cost refuses every call to it. Set its prices, to 0 if it is free.
ledger-bad-day = Write a day like 2027-01-31.

own-key-unknown-provider = The host offers you no provider named “{ $provider }”.
own-key-too-long = A key can have at most { $limit } characters.

visitor-not-admin = The admin token is missing or wrong. The proxy prints it when it starts. A program sends it as “Authorization: Bearer TOKEN”.
visitor-not-player = Your player key is missing, wrong or revoked. The host can give you a new one. A program sends it as “Authorization: Bearer KEY”.
player-removed = This player has been removed, so nothing was stored.
own-key-address-has-hosts = The address of “{ $provider }” holds the host's key, so a key of your own cannot be used there.
own-key-too-many-tests = You have tried { $limit } keys within an hour. Wait up to an hour, and enter this one again.
