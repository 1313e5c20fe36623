grants-title = Other sites
grants-none = It asks for nothing from other sites.
grants-risk = An approved site can see that you play, and code from it can read this card’s stories.
grants-waiting = It asks for these sites, which only the host can approve.
grants-for-script = for the script “{ $script }”
grants-approve-all = Approve all
grants-all-switch = Compatibility mode: allow every HTTPS site
grants-all-question = Allow every site?
grants-all-warning = The card may then load and run anything from any HTTPS site, inside its frames. Use it only for cards you trust.
grants-all-confirm = Turn on

grants-class-script = Code
grants-class-style = Styles
grants-class-font = Fonts
grants-class-image = Images
grants-class-media = Audio and video
grants-class-frame = Embedded pages
grants-class-connect = Data connections
