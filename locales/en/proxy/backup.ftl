backup-not-a-group = This is no group, as it has no list of members.
backup-one-user = This backup holds one user's files only, so name no user.
backup-no-such-user = There is no folder of a user “{ $user }” here. The users are { $names }.
backup-settings-alone = This is SillyTavern's settings.json, which means nothing alone. Upload a backup or the whole data folder.
backup-extension-left = “extensions.{ $name }” has no effect here, and was left behind as it may hold a key.
backup-preset-rules-off = Its regex rules were not allowed in SillyTavern, so they are switched off.
backup-preset-scripts-off = Its scripts were not allowed in SillyTavern, so they are switched off.
backup-lore-setting = The lore setting { $label } has no effect here.
backup-no-default-preset = SillyTavern was not set to Chat Completion, so no preset became the default.
backup-summary-template = Summaries are sent without your template for Summarize.
backup-book-missing = Its book “{ $name }” is not in the backup.
backup-card-book-off = Its own book was never linked in SillyTavern, so that book is switched off in its profile.
backup-card-rules-off = Its regex rules were not allowed in SillyTavern, so they are switched off in its profile.
backup-card-scripts-off = Its scripts were not allowed in SillyTavern, so they are switched off in its profile.
backup-member-missing = { $file }, of the group “{ $name }”, is not in the backup.
backup-group-empty = The group “{ $name }” has no member that is in the backup.
backup-chat-lacks-card = Its card “{ $name }” is not in the backup. The command /rp resume plays it with any other.
backup-chat-lacks-group = Its group is not in the backup. The command /rp resume plays it with any other.
backup-global-book-missing = The global book “{ $name }” is not in the backup.
backup-too-large = The backup's expanded size is over the limit of { $limit } GiB.
backup-file-too-long = It is longer than its listed size.
backup-unreadable = It cannot be read. { $cause }
backup-other-users = This is the folder of the user { $user }. There is also { $others }. To choose one, drop that user's own folder, or add --user { $example } to the import command.
backup-settings-unreadable = { $cause } So personas, global books, rules and the default preset are missing. Put a copy from SillyTavern's “backups” folder in its place, and import again.
backup-note-on-item = The { $kind } “{ $name }”: { $note }
backup-setting-was = { $field } (was { $value })
backup-defaults-replaced = These defaults had been set here too, and are now the backup’s: { $settings }.
backup-profile-replaced = These settings of the profile “{ $name }” had been set here too, and are now the backup’s: { $settings }.
backup-garbled-names = Some file names in this backup are not in UTF-8, so they may be garbled and lose their links. Import SillyTavern’s own backup (User Settings, Account, Download Backup) or the data folder itself, and they are put right.
backup-name-garbled = “{ $name }” cannot be found, since the backup’s file names are not in UTF-8.
restore-no-providers = An export has no providers, keys or approvals of outside files. On a new proxy, set those up again.
restore-settings-changed = SillyTavern has changed its settings since this export. Its files were taken, but the defaults, profiles, groups and existing personas are those of the export. To take those from SillyTavern too, delete agentrp.json from the backup and import it again.
restore-players = The things of these players are in the file’s “players” folder, and were not imported: { $names }. To take one’s into your own library, import it again with the user “{ $example }”. To move players with their keys, use the backup command.
restore-left-out = This export is not whole. { $sentence }
restore-index-unreadable = It cannot be read ({ $cause }), so the rest is imported as a backup of SillyTavern’s.
restore-index-too-new = A newer release wrote it, so the rest is imported as a backup of SillyTavern’s. Upgrade and import it again to get every setting.
restore-file-missing = The export lists “{ $path }”, which is no longer in it.
restore-profile-renamed = The profile “{ $old }” is called “{ $new }” here.
restore-profile-lacks-card = Its card “{ $card }” is not in the export, and another item has that id here.
restore-stories-present =
    { $count ->
        [one] One of its stories is here already, and was not added again.
       *[other] { $count } of its stories are here already, and were not added again.
    }
