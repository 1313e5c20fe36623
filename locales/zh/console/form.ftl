## Saving

form-save = 保存
form-saving = 正在保存…
form-saved = 已保存。
form-saved-not-read = 已保存，但未能重新读取。请刷新页面查看保存的内容。
form-not-saved = 未保存。{ $reason }
form-unsaved = 有未保存的修改
form-discard = 放弃
form-discard-title = 要放弃修改吗？
form-discard-effect = 上次保存之后的所有修改都会丢失。
form-discard-changes = 放弃修改
form-drop-invalid-title = 要放弃无效的内容吗？
form-conflict-title = 内容已在别处更改
form-conflict = 你打开之后，它在别处被更改过。保存你的版本会删去红色部分，加入绿色部分。
form-conflict-save = 保存我的版本

## Lists

form-search = 搜索
form-nothing-found = 没有同时包含这些词的内容。
form-page = 第 { $first }–{ $last } 项，共 { $count } 项
form-previous-page = 上一页
form-next-page = 下一页
form-off = 已关闭
form-move-up = 上移
form-move-down = 下移
form-remove = 移除
form-remove-title = 要移除“{ $title }”吗？
form-remove-effect = 保存后生效。
form-text = 正文

## Long text

form-json-invalid = 这不是有效的 JSON。请检查是否缺少逗号、引号或括号。
form-json-invalid-at = 这不是有效的 JSON。请检查第 { $line } 行附近是否缺少逗号、引号或括号。
form-json-error-in = { $reason }错误出在“{ $field }”中。
form-json-not-object = JSON 必须是对象或列表。
form-differences = 差异
form-difference-not-loaded = 无法显示差异。请确认代理正在运行。
form-unchanged-lines = { $count } 行未更改
form-find = 查找
form-find-next = 下一个
form-find-previous = 上一个
form-find-all = 全部
form-find-case = 区分大小写
form-find-pattern = 正则表达式
form-find-word = 全词匹配
form-find-close = 关闭
form-replace-with = 替换为
form-replace = 替换
form-replace-all = 全部替换
