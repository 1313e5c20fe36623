setup-welcome = Welcome
setup-welcome-about = The proxy plays your character cards in any chat client.
setup-choose = Choose who runs the model
setup-choose-about = It takes one provider to write the replies.
setup-skip = Skip this for now
setup-skip-effect = Without a provider, a reply is the prompt that would have been sent.
setup-connected = Connected
setup-connected-about = The model answered. Now play in your chat client, or here: every card has a Play button.
setup-to-library = Go to the library
setup-unusable = The provider “{ $name }” cannot be used.
setup-see-why = See why

setup-providers = Providers
setup-providers-about = Who runs the model. A profile uses the default provider unless it, or the defaults, name another.
setup-add = Add a provider
setup-default = Default
setup-no-model = None chosen
setup-has-key = Set
setup-has-no-key = The chat client’s own
setup-from-config = It comes from the config file or the environment, and is changed there.
setup-not-in-use = It is not in use. { $problem }
setup-test = Test
setup-test-named = Test { $name }
setup-asking-model = Asking the model for a word…
setup-answered = Connected: the model answered.
setup-failed = Not connected. { $reason }
setup-change = Change
setup-make-default = Make it the default
setup-remove = Remove
setup-remove-title = Remove “{ $name }”?
setup-remove-effect =
    { $profiles ->
        [0] Its stored key and settings are deleted.
        [one] Its stored key and settings are deleted. One profile will not play until it is given another provider.
       *[other] Its stored key and settings are deleted. { $profiles } profiles will not play until they are given another provider.
    }
setup-not-saved-here = No provider named “{ $name }” was set up here.

setup-provider = Provider
setup-choose-one = Choose one
setup-custom = Another, at any address
setup-address = Address
setup-address-hint = Its base URL, which usually ends in /v1. A saved key is not sent to another host.
setup-dialect = API format
setup-dialect-usual = What is usual at this address
setup-key = API key
setup-key-hint = It is stored encrypted, is sent only to this provider, and is never shown again.
setup-key-optional = Only if it asks for one
setup-unchanged = Unchanged
setup-bad-key = That is not the API key. { $reason }
setup-model = Model
setup-list-models = List its models
setup-asking-provider = Asking the provider…
setup-models-listed =
    { $count ->
        [0] It lists no models. Type the name of one.
        [one] It has one model.
       *[other] It has { $count } models. Pick one, or type to narrow the list.
    }
setup-save = Test and save
setup-saving = Asking the model for a word. This gives up after 20 seconds.

setup-size-and-prices = Context size and prices (optional)
setup-context = Context size, in tokens
setup-context-hint = Empty keeps a story to its preset’s size or 65,536, within the provider’s. Set it for Ollama, which drops in silence what does not fit.
setup-prices = Prices for a million tokens
setup-prices-hint = With prices, each story shows what it cost and what the cache saved. Give them in the ledger’s currency. A player with a limit on cost can use only a provider that has them. If it is free, enter 0.
setup-price-input = Input
setup-price-cached = Cached input
setup-price-cache_write = Written to the cache
setup-price-output = Output
setup-half-prices = Give the prices of both “Input” and “Output”, or none.

setup-more = More settings
setup-retries = Retries
setup-fallback = Fallback provider
setup-no-fallback = None
setup-timeout = Longest wait, in seconds
setup-shape = Shape of the prompt
setup-shape-strict = Strict: roles take turns
setup-shape-verbatim = Verbatim: as assembled
setup-marks = Cache marks
setup-marks-auto = What the model needs
setup-marks-none = None
setup-ttl = Claude keeps its cache for
setup-ttl-auto = Whichever is cheaper at your pace
setup-ttl-minutes = 5 minutes
setup-ttl-hour = 1 hour
setup-drop = Fields to drop
setup-drop-hint = With commas between them, as in: seed, generationConfig.topK
setup-extra = Fields to add
setup-extra-hint = JSON, as in { $example }
setup-extra-not-object = “Fields to add” must be a JSON object, in curly brackets.
setup-headers = Headers
setup-headers-hint = Their values are stored encrypted, and never shown again.
setup-header = Header
setup-header-value = Its value
setup-add-header = Add a header
setup-remove-header = Remove this header
