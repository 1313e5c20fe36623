library-no-profile = 没有名为“{ $name }”的配置档。
library-no-item = 资料库里没有“{ $id }”。
library-no-revision = “{ $id }”没有第 { $revision } 个版本。
library-hosts-profile = 配置档“{ $name }”属于管理员，只有管理员能修改。请复制一份自己的。
library-hosts-item = { $kind }“{ $id }”属于管理员，只有管理员能修改。请复制一份自己的。
library-missing = 配置档所用的{ $kind }“{ $id }”不在资料库里。请上传它，或另选一个。
library-wrong-profile = 这个配置档无法使用。{ $problem }
limit-story-card = 管理员没有向你开放这个故事所用的角色卡。发送 /rp reload 可改用“{ $name }”现在的角色卡继续，或请管理员开放这张卡的配置档。
limit-profile-cards = 管理员只允许“{ $name }”使用已向你开放的配置档里的角色卡。请改选其中一张，或删除你自己的同名配置档。
limit-profile-not-listed = 管理员没有向你开放配置档“{ $name }”，可以请管理员修改。你可用的配置档：{ $listed }。
export-only-cards = 只有角色卡能导出为这种格式。请改用 JSON。
group-name-has-break = 成员“{ $card }”的名字里有换行。请修改它的角色卡。
group-too-large = 群聊最多 { $limit } 名成员，这个群聊有 { $count } 名。
group-has-card = 它同时有角色卡和成员。请把这张角色卡列入成员。
group-member-twice = “{ $card }”在成员里出现了两次。请只保留一个。
group-namesakes = 成员“{ $first }”和“{ $second }”都叫“{ $name }”。请给其中一位改名或设置昵称。
library-dead-link = 它引用了{ $kind }“{ $name }”，上传之后才会生效。
library-book-expected = 这张角色卡需要名为“{ $name }”的世界书。上传后，它就会随角色卡生效。
library-item-in-config = 配置文件的 [defaults] 让所有配置档都使用“{ $id }”。请先在那里去掉它并重启。
library-computed-import = 脚本“{ $name }”从动态拼出的地址导入代码，这会被拒绝。
library-other-kind = “{ $id }”是{ $found }，不是{ $wanted }。
library-bad-portrait = 头像必须是完整的 PNG、JPEG、WebP 或 GIF 图片。
library-only-cards-portrait = 只有角色卡才有头像。
library-saved-meanwhile = “{ $id }”刚被别人保存过。请重试。
library-shared-already = “{ $id }”是{ $kind }，每位玩家本来就能使用。
grant-invalid = 授权需要一个 https:// 来源和一种类别：script、style、font、image、media、frame 或 connect。
fetch-redirect-unapproved = 它跳转到了尚未获准的 { $origin }。
fetch-too-slow = 耗时太久。
fetch-too-large = 它超过了 { $limit } MiB 的上限。
fetch-cut-off = 下载中断了。
fetch-redirect-not-https = 它跳转到了非 HTTPS 的地址。
fetch-status = 服务器返回了 { $status }。
fetch-too-many-redirects = 跳转次数太多。
module-not-https = 它要导入“{ $address }”，但只能导入完整的 HTTPS 地址。
module-computed = 它要导入动态拼出的地址，无法事先检查。
module-unapproved = 它要从尚未获准的 { $origin } 导入代码。
module-unfetched = 无法从 { $origin } 获取它要导入的代码。{ $reason }
module-too-many = 它导入的模块超过了 { $limit } 个。
library-own-lore-plays = 资料库里没有它的世界书“{ $name }”，所以使用角色卡里的副本。
inert-own-lore = 角色卡里的设定条目，因为生效的是它链接的世界书“{ $name }”
library-known-edited = 资料库里有它更新的版本，那个版本保持不变。这个文件的版本在它的历史里。
library-replace-which = 有多个项目都叫“{ $name }”：{ $ids }。请重命名或删除其余的，或在控制台里编辑你想替换的那个。
library-back-in-defaults = 它已回到默认设置里，和删除之前一样。
library-back-in-profiles =
    { $more ->
        [0] 它已回到删除之前所在的配置档：{ $names }。
       *[other] 它已回到删除之前所在的配置档：{ $names }，以及另外 { $more } 个。
    }
library-not-back-in-profile = 它无法回到配置档“{ $name }”。{ $cause }
library-merge-kept = 它在这里和备份里都被修改过，现在两边的修改都已保留。
library-merge-conflict =
    { $more ->
        [0] 两边修改了同一处，现在使用备份的版本：{ $fields }。你的版本在它的历史里，是第 { $revision } 版。
       *[other] 两边修改了同一处，现在使用备份的版本：{ $fields }，以及另外 { $more } 处。你的版本在它的历史里，是第 { $revision } 版。
    }
library-merge-replaced = 它在这里和备份里都被修改过，现在使用备份的版本。你的版本在它的历史里，是第 { $revision } 版。
library-merge-portrait-stays = 备份里有它的新图片，你在这里选的图片保持不变。备份的图片在它的历史里。
download-not-https = 这不是 HTTPS 地址。请复制文件的完整地址，从 https:// 开始。
download-is-a-page = 这个地址指向的是网页，不是文件。请复制网页上下载链接的地址，或者先下载文件再上传。
download-failed = 无法获取文件。请检查地址，或者先下载文件再上传。{ $cause }
download-too-slow = 用时超过 { $minutes } 分钟。
export-what-item = { $kind }“{ $id }”
export-what-story = 故事 { $id }
export-left-out = 无法导出{ $what }。{ $cause }
trial-state-refused = 角色卡不接受这个状态：{ $reason }
trial-update-cut-off = 更新块没有闭合。
