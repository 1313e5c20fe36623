## What the proxy adds to a message of the story.

reply-open-stage = 打开舞台
reply-panel-caption = 游戏面板
reply-state-heading = 状态
reply-value-heading = 值
reply-more-changes = 另有 { $count } 项：/rp state
reply-more-rows = 另有 { $count } 项
reply-roll-success = 成功
reply-roll-failure = 失败
reply-resumed = 已接上之前的 { $count } 条消息。
reply-played-on-stage = *舞台上的进展：*
reply-taken-back = *此前的那条回复已被撤回。*
reply-went-back = *故事从另一处继续了。*
reply-earlier-on-stage = *更早的 { $count } 条消息请到舞台上查看。*
