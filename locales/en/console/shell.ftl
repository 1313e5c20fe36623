shell-sections = Sections
shell-section-sessions = Stories
shell-section-library = Library
shell-section-profiles = Profiles
shell-section-connect = Connect
shell-section-providers = Providers
shell-section-players = Players
shell-section-account = Account
shell-section-help = Help
shell-language = Language

shell-sign-in = Sign in
shell-token = Admin token
shell-token-advice = Open the link that the proxy printed when it started, or paste the token from the file “admin-token” in its data folder. If the config file sets a token, use that one, without its quotes.
shell-token-refused = That token was not accepted.
shell-key = Your key
shell-key-advice = The one that the host gave you, which your chat client uses too.
shell-key-refused = That key was not accepted.
shell-stray-character = It holds the character “{ $character }”, which no key or token has. Copy it again from where it was first shown.

shell-leave-title = Leave without saving?
shell-leave-body = Your changes will be lost.
shell-leave-discard = Discard changes

shell-no-page = Page not found
shell-no-page-title = Nothing is at this address
shell-no-page-advice = The link may be mistyped or cut short.
shell-go-home = Go to your stories
shell-loading = Loading
shell-failed = This cannot be shown
shell-try-again = Try again
shell-out-of-date = What you see may be out of date. { $reason }
shell-empty-answer = The proxy sent an empty answer. Try again.
shell-download-broke = The download broke off, so nothing was saved. Try again.
shell-upload-broke = The file could not be sent. Is the proxy running?
shell-picture-failed = The portrait did not load. { $reason }

shell-show-more = Show more
shell-just-now = just now
shell-copy = Copy { $label }
shell-copied = { $label } copied
shell-copy-failed = The browser did not allow copying. The text is selected, so you can copy it yourself.
