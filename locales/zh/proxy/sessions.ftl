sessions-search-too-long = 搜索内容最多 { $limit } 个字符，请少用几个词。
sessions-title-too-long = 标题太长，最多 { $limit } 字节。
sessions-grown-before-deletion = 这个故事刚刚又有了新进展，现在共有 { $count } 条消息，因此没有删除。
sessions-no-such-turn = 没有这一回合。回合从 1 开始计数。
sessions-two-branches = “node”和“through”都用于指定分支，只能填写其中一个。
sessions-no-such-variable = 状态中没有可以存放“{ $path }”的位置，因此未作任何更改。
sessions-state-not-object = 游戏状态“stat_data”必须是一个对象。
