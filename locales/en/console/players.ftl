gift-offer = Give to a player
gift-title = Give this to a player
gift-player = Player
gift-story-effect = They go on with it on their own page, or by /rp resume. Its present stage links end.
gift-item-effect = They get a copy.
gift-give = Give
gift-given = Given to “{ $name }”.
