profile-play = Play
profile-play-named = Play { $name }
