profile-play = 开始游玩
profile-play-named = 开始游玩 { $name }
