## The answers to the commands that make a game of a story.

command-track-off = 追踪器已关闭。再次开启时，之前记录的内容会恢复。
command-track-scene = 追踪器会记录场景：地点、时间和在场的人。每条回复之后会多一次小的调用。`/rp track adventure` 还会记录生命、物品和任务。
command-track-adventure = 追踪器会记录场景，以及你的生命、物品和任务。每条回复之后会多一次小的调用。
command-track-card = 追踪器会更新角色卡自带的游戏状态，写故事的模型不必再做这件事。每条回复之后会多一次调用。
command-track-own = 追踪器会记录你自己的状态表。每条回复之后会多一次小的调用。
command-track-usage = `/rp track` 后面可以是 `on`、`off`、`scene`、`adventure`、`card`，或你自己的 JSON Schema。
command-track-already = 已经如此，未作改动。
command-track-no-state = 这张角色卡没有自带的游戏状态。`/rp track scene` 或 `/rp track adventure` 可以给它加上。
command-track-own-state = 这张角色卡自带游戏状态，不能再用别的状态表。`/rp track on` 会让追踪器来更新它。
command-choices =
    { $count ->
        [0] 不再给出选项。
       *[other] 每条回复之后会给出 { $count } 个选项。发送编号即可选择，也可以自己写。
    }
command-choices-usage = `/rp choices` 后面可以是 `on`、`off`，或不超过 { $limit } 的数字。选项来自每条回复之后的一次小调用，与追踪器共用。
command-lock-none = 没有锁定的值。`/rp lock 路径` 可以让回复无法改动某个值。
command-lock-list = 在 `/rp unlock 路径` 或 `/rp unlock all` 之前，回复不会改动以下的值。`/rp set` 仍然可以：
command-lock-too-many = 一个故事最多锁定 { $limit } 个值。请改为锁定包含它们的上一级。
command-lock-in-list = { $list } 中各项的位置可能变化，因此只能锁定整个列表。
command-unlock-unknown = 这个值没有被锁定，未作改动。
command-roll-outcome = { $roll }：**{ $outcome }**
command-roll-number = *第 { $number } 次掷骰*
command-roll-working = *第 { $number } 次掷骰：* { $working }
command-saves-none = 这个故事没有存档。`/rp save 名称` 会为当前位置存档，`/rp load 名称` 可以从那里继续。
command-saves = `/rp load 名称` 可以从以下存档继续：
command-save-done = 已存档。发送下面的命令即可从这里继续：
command-save-moved = 已存档，并替换了同名的旧存档。发送下面的命令即可从这里继续：
command-save-bad-name = 存档的名称只能有一行，最多 { $limit } 个字符。
command-save-not-begun = 故事还没有开始，暂时没有可存档的内容。请先发送 `/rp start` 或你的第一句话。
command-save-too-many = 一个故事最多有 { $limit } 个存档。请重用一个名称，或用 `/rp unsave 名称` 删除一个。
command-unsave-done = 已删除以下存档。那段故事仍在舞台的故事地图上：
command-undo-usage = `/rp undo` 撤回最后一轮，`/rp undo 3` 撤回最后三轮。
command-undo-done = 已撤回最后 { $count } 轮，模型不再读到这些内容。
command-load-done = 已读档，故事从该存档继续。
command-load-settings = 此后由命令改动的设置也已恢复到存档时的样子：{ $settings }。
command-reverted = 你在那里用命令所作的设置也一并撤回：{ $settings }。
command-story-stands = > { $ending }
