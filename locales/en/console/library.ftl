library-kind-card = Card
library-kind-book = World book
library-kind-preset = Preset
library-kind-persona = Persona
library-kind-regex = Regex pack
library-kind-script = Script
library-kind-chat = Chat

library-tab-card = Cards { $count }
library-tab-book = World books { $count }
library-tab-preset = Presets { $count }
library-tab-persona = Personas { $count }
library-tab-regex = Regex packs { $count }
library-tab-script = Scripts { $count }
library-tab-chat = Chats { $count }

library-choose-card = Choose a card
library-choose-book = Choose a world book
library-choose-preset = Choose a preset
library-choose-persona = Choose a persona
library-choose-regex = Choose a regex pack
library-choose-script = Choose a script
library-choose-chat = Choose a chat

library-about-card = A card is a character or a game. Each appears as a model in your chat client.
library-about-book = A world book is lore that joins the prompt when it is mentioned.
library-about-preset = A preset is the instructions around a card, and the sampling values.
library-about-persona = A persona is who you are in a story.
library-about-regex = A regex pack is find-and-replace rules for what you see or the model reads.
library-about-script = A script is Tavern Helper code that runs beside a card.
library-about-chat = A chat is a story from another program, which you can continue here.

library-title = Library
library-kinds = Kinds of item
library-search = Search the library
library-search-short = Search
library-order = Order
library-order-newest = Newest
library-order-name = By name
library-new = New
library-new-question = What do you want to make?
library-add-folder = Add a folder
library-add-files = Add files
library-add-samples = Add two sample cards
library-empty = Your library is empty
library-empty-advice = Drop a SillyTavern backup or data folder anywhere on this page, or single cards, world books, presets and chats.
library-empty-advice-player = Drop cards, world books, presets and chats anywhere on this page.
library-no-match = Nothing matches
library-no-match-advice = Try a name, a creator or a tag.
library-none-of-kind = The library has none yet
library-none-of-kind-advice = Drop a file on any page, or use “New” in the library.
library-done = Done

library-by = by { $creator }
library-version = Version { $version }
library-shared = Shared
library-shared-by-host = Shared by the host
library-tags = Tags
library-edit = Edit
library-copy = Make my own copy
library-profile-to-play = Make a profile to play
library-creator-notes = Creator’s notes
library-description = Description
library-personality = Personality
library-scenario = Scenario
library-your-name = your name
library-read-more = Read more
library-read-less = Show less
library-greeting-previous = Previous greeting
library-greeting-next = Next greeting
library-greeting-place = { $number } of { $count }
library-greeting-command = To begin with this one in a chat client, send “{ $command }”.

library-warnings = Worth knowing
library-warnings-more = { $count } more
library-place-and-line = { $place }, line { $line }

library-contents = Contents
library-lore = Lore ({ $count })
library-modules = Modules ({ $count })
library-rules = Regex rules ({ $count })
library-scripts = Scripts ({ $count })
library-inert = Kept, but with no effect here ({ $count })
library-defaults-used = Filled in with defaults
library-entry = Entry { $number }
library-unnamed = No name
library-off = Off
library-constant = Always on

library-profiles-advice-card = A profile chooses the preset, world books, persona and settings that this card plays with.
library-profiles-advice = To use it, add it to a profile, or to the defaults for all of them.
library-profiles-advice-player = To use it, add it to a profile.
library-new-profile = New profile
library-open-profiles = Go to the profiles
library-open-defaults = Go to the defaults
library-chats = Chats that you brought
library-resume = Continue this chat
library-resume-advice = Pick this model in your chat client, and send the command.
library-resume-advice-any = Pick the card’s model in your chat client, and send the command.
library-model = Model
library-command = Command

library-download = Download
library-download-original = As stored
library-saved = Saved { $time }

library-delete = Delete
library-delete-question = Delete “{ $name }”?
library-delete-revisions = All its revisions are deleted with it.
library-delete-defaults = It is taken out of the defaults, and so out of every profile that has it from there.
library-delete-stories = Stories under way keep working.
library-delete-others = { $count } more
library-delete-profiles =
    { $count ->
        [one] This also deletes the profile { $names }, which you have not changed.
       *[other] This also deletes the profiles { $names }, which you have not changed.
    }
library-delete-changes =
    { $count ->
        [one] It is taken out of the profile { $names }.
       *[other] It is taken out of the profiles { $names }.
    }
library-delete-breaks =
    { $count ->
        [one] Your settings in the profile { $names } are kept, but need another card before a new story can start.
       *[other] Your settings in the profiles { $names } are kept, but need another card before a new story can start.
    }
library-delete-chats =
    { $count ->
        [one] The library keeps its chat.
       *[other] The library keeps its { $count } chats.
    }

library-size-messages =
    { $count ->
        [one] { $count } message
       *[other] { $count } messages
    }
library-size-entries =
    { $count ->
        [one] { $count } lore entry
       *[other] { $count } lore entries
    }
library-size-rules =
    { $count ->
        [one] { $count } rule
       *[other] { $count } rules
    }
library-cards-chosen =
    { $count ->
        [one] { $count } card chosen
       *[other] { $count } cards chosen
    }
library-greetings =
    { $count ->
        [one] Greeting
       *[other] Greetings
    }
library-profiles =
    { $count ->
        [0] In no profile
        [one] In { $count } profile
       *[other] In { $count } profiles
    }
library-add-address = Add from a link
library-address = Address of the file
library-address-hint = The link that downloads a card, a book or a preset, not that of its page.
library-address-add = Add
library-export = Export everything
library-export-about = One ZIP file with the library, the profiles and every story, your players’ too. SillyTavern reads it, and so does another proxy like this. Provider keys are left out, and so are the keys that presets and scripts keep in their settings.
library-export-about-player = One ZIP file with your library, your profiles, and your stories with their cards. SillyTavern reads it, and so does a proxy of your own. Provider keys are left out, and so are the keys that presets and scripts keep in their settings.
library-lore-linked = From its linked book, “{ $name }”
