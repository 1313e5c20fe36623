profile-unknown = There is no profile named “{ $name }”.
profile-bad-name = A profile's name has 1 to { $limit } bytes, with no @, no slash and no space at either end.
profile-unknown-field = A profile has no field “{ $field }”. The nearest is “{ $nearest }”.
profile-wrong-field = The profile's field “{ $field }” is wrong: { $detail }.
profile-config-defaults = The defaults in the config file cannot be used. { $problem }
profile-no-members = The group has no members. Add at least one card.
profile-player-defaults = A player's defaults hold only their persona. Set the rest in a profile.
profile-too-many-packs = A profile can have at most { $limit } regex packs, those of the defaults included.
profile-bad-talkativeness = A member's talkativeness is a number from 0 to 1.
profile-no-speakers = A round needs at least 1 speaker.
profile-card-in-defaults = A card or a group's members belong in a profile, not in the defaults.

save-name-taken = That name is taken. Choose another.
save-deleted-meanwhile = This has been deleted since you opened it.
save-changed-meanwhile = This has changed since you opened it. Load it again, and repeat your edit.
profile-name-taken = There is already a profile named “{ $name }”. Choose a name that differs by more than case.
