sessions-search-too-long = A search can have { $limit } characters. Use fewer words.
sessions-title-too-long = That title is too long: it can have { $limit } bytes.
sessions-grown-before-deletion = The story has been played meanwhile, and now has { $count ->
        [one] { $count } message
       *[other] { $count } messages
    }. It was not deleted.
sessions-no-such-turn = There is no such turn. They count from 1.
sessions-two-branches = “node” and “through” each name a branch. Give only one of them.
sessions-no-such-variable = The state has no place for “{ $path }”, so nothing was changed.
sessions-state-not-object = The game’s state, “stat_data”, must be an object.
