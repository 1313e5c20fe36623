library-no-profile = There is no profile named “{ $name }”.
library-no-item = There is no library item named “{ $id }”.
library-no-revision = “{ $id }” has no revision { $revision }.
library-hosts-profile = The profile “{ $name }” is the host's, and only the host can change it. Make a copy of your own.
library-hosts-item = The { $kind } “{ $id }” is the host's, and only the host can change it. Make a copy of your own.
library-missing = The profile's { $kind } “{ $id }” is not in the library. Upload it, or choose another.
library-wrong-profile = The profile cannot be used. { $problem }
limit-story-card = This story plays a card that the host does not allow you. Send /rp reload to go on with the card that “{ $name }” has now, or ask the host to allow a profile of this one.
limit-profile-cards = The host allows you “{ $name }” only with the cards of the profiles that you were given. Choose one of those for it, or delete your own profile of that name.
limit-profile-not-listed = The host does not allow you the profile “{ $name }”, and can change that. Your profiles: { $listed }.
export-only-cards = Only a card can be exported in that format. Ask for JSON.
group-name-has-break = The name of the member “{ $card }” has a line break. Edit its card.
group-too-large = A group can have { $limit } members, and this has { $count }.
group-has-card = It has both a card and members. List the card among the members.
group-member-twice = “{ $card }” is among its members twice. List it once.
group-namesakes = The members “{ $first }” and “{ $second }” are both called “{ $name }”. Give one another name or a nickname.
library-dead-link = It names the { $kind } “{ $name }”, which plays only once that is uploaded.
library-book-expected = The card expects a world book named “{ $name }”. Upload it, and it plays with the card.
library-item-in-config = Every profile has “{ $id }” from [defaults] in the config file. Take it out there and restart first.
library-computed-import = The script “{ $name }” imports from a computed address, which is refused.
library-other-kind = “{ $id }” is a { $found }, not a { $wanted }.
library-bad-portrait = A portrait must be a whole PNG, JPEG, WebP or GIF picture.
library-only-cards-portrait = Only a card has a portrait.
library-saved-meanwhile = “{ $id }” was saved by someone else meanwhile. Try again.
library-shared-already = “{ $id }” is a { $kind }, which every player has already.
grant-invalid = A grant needs an https:// origin and a class: script, style, font, image, media, frame or connect.
fetch-redirect-unapproved = It redirects to { $origin }, which has not been approved.
fetch-too-slow = It took too long.
fetch-too-large = It is over the limit of { $limit } MiB.
fetch-cut-off = The download was cut off.
fetch-redirect-not-https = It redirects to an address that is not HTTPS.
fetch-status = The server answered { $status }.
fetch-too-many-redirects = It redirects too often.
module-not-https = It imports “{ $address }”, and only complete HTTPS URLs can be imported.
module-computed = It imports a computed address, which cannot be checked beforehand.
module-unapproved = It imports from { $origin }, which has not been approved.
module-unfetched = Its import from { $origin } could not be fetched. { $reason }
module-too-many = It imports more than { $limit } modules.
library-own-lore-plays = Its book “{ $name }” is not in the library, so the copy in the card plays.
inert-own-lore = the lore inside the card, since its linked book “{ $name }” plays instead
library-known-edited = The library has a later version of it, which stays. This file’s version is in its history.
library-replace-which = Several items are named “{ $name }”: { $ids }. Rename or delete the others, or edit the one that you mean in the console.
library-back-in-defaults = It is back in the defaults, where it was before it was deleted.
library-back-in-profiles =
    { $more ->
        [0] It is back where it was before it was deleted: in { $names }.
       *[other] It is back where it was before it was deleted: in { $names } and { $more } more profiles.
    }
library-not-back-in-profile = It could not go back into the profile “{ $name }”. { $cause }
library-merge-kept = It was changed both here and in the backup, and now has the changes of both.
library-merge-conflict =
    { $more ->
        [0] Both changed the same thing, and the backup’s version plays: { $fields }. Yours is in its history, as revision { $revision }.
       *[other] Both changed the same thing, and the backup’s version plays: { $fields }, and { $more } more. Yours is in its history, as revision { $revision }.
    }
library-merge-replaced = It was changed both here and in the backup, whose version it has now. Yours is in its history, as revision { $revision }.
library-merge-portrait-stays = The backup has a new picture for it, and the one that you chose here stays. The backup’s is in its history.
download-not-https = That is not an HTTPS address. Copy the whole address of the file, from https:// on.
download-is-a-page = That address leads to a web page, not to a file. Copy the address of the page’s download link, or download the file and upload it.
download-failed = The file could not be fetched. Check the address, or download the file and upload it. { $cause }
download-too-slow = It took over { $minutes } minutes.
export-what-item = the { $kind } “{ $id }”
export-what-story = the story { $id }
export-left-out = Could not export { $what }. { $cause }
trial-state-refused = The card does not accept this state: { $reason }
trial-update-cut-off = The update block is never closed.
