uploads-title = Import
uploads-drop-here = Drop to add to the library
uploads-unreadable = The browser could not read “{ $path }”, so nothing was imported. Drop it again, or use “Add files”.
uploads-data-folder = SillyTavern’s data folder
uploads-progress = Import progress
uploads-sending = Sending { $name }
uploads-sending-one-of = File { $number } of { $count }: { $name }
uploads-importing = Importing { $name }: { $done } of { $total }
uploads-proxy-stopped = The proxy stopped before the import ended. Drop it again to add the rest.
uploads-close = Close

uploads-comma = {", "}
uploads-nothing = There was nothing to import
uploads-total-added = { $count } added
uploads-total-revised = { $count } updated
uploads-total-known = { $count } already in the library
uploads-total-skipped = { $count } skipped
uploads-outcome-added = Added
uploads-outcome-revised = Updated
uploads-outcome-known = Already here
uploads-skipped = Skipped, and why ({ $count })
uploads-imported = Imported ({ $count })
uploads-noted = Worth knowing ({ $count })

uploads-count-card =
    { $count ->
        [one] { $count } card
       *[other] { $count } cards
    }
uploads-count-book =
    { $count ->
        [one] { $count } world book
       *[other] { $count } world books
    }
uploads-count-preset =
    { $count ->
        [one] { $count } preset
       *[other] { $count } presets
    }
uploads-count-persona =
    { $count ->
        [one] { $count } persona
       *[other] { $count } personas
    }
uploads-count-regex =
    { $count ->
        [one] { $count } regex pack
       *[other] { $count } regex packs
    }
uploads-count-script =
    { $count ->
        [one] { $count } script
       *[other] { $count } scripts
    }
uploads-count-chat =
    { $count ->
        [one] { $count } chat
       *[other] { $count } chats
    }
uploads-groups =
    { $count ->
        [one] { $count } group
       *[other] { $count } groups
    }
uploads-note-on-item = “{ $name }”: { $note }
