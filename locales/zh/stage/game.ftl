## The panel, and the drawer's switches

game-panel = 当前状况
game-choices = 建议的选项
game-lock = 不让回复改动{ $label }
game-tracker = 追踪器
game-tracker-is-off = 关闭
game-tracker-is-scene = 场景
game-tracker-is-adventure = 冒险
game-tracker-is-card = 角色卡自带的状态
game-tracker-is-own = 你自己的状态表
game-choice-count-label = 选项
game-choice-count =
    { $count ->
        [0] 关闭
       *[other] 每条回复后 { $count } 个
    }

## The tools

game-tools = 掷骰、回退和存档
game-roll = 掷骰
game-roll-title = 掷骰子
game-roll-dice = 骰子
game-roll-dice-hint = 例如 2d6+3、4d6kh3、1d20 adv 或 1d100+health。
game-roll-target = 成功所需的点数（可不填）
game-roll-action = 你要尝试的事（可不填）
game-roll-action-hint = 故事会按结果继续。不填则只有你看到点数。
game-undo = 撤销
game-redo = 重写
game-redo-title = 重写最后一条回复
game-redo-hint = 希望哪里不同？（可不填）
game-redo-hint-hint = 只对新的这条回复有效。
game-save = 存档
game-save-title = 在故事的这一处存档
game-save-name = 名称
game-save-hint = 以后可以在地图上从这里继续。

## The map

game-map = 地图
game-map-title = 分支与存档
game-map-about = 可以从任意一处继续。你离开的分支仍留在地图上。
game-map-go = 从这里继续
game-map-here = 你在这里
game-map-messages = { $count } 条消息
