memory-chapter-filtered = 服务商的过滤器拦截了这段文字。请在配置档中把后台任务交给能接受它的模型。
memory-chapter-empty = 模型没有写出内容，或者只写了思考过程。请在配置档中把后台任务交给其他模型。
memory-chapter-cut-off = 章节还没写完，模型就达到了 Token 上限。请在配置档中把后台任务交给其他模型。
memory-embedding-slow = 模型处理一条消息就用了一秒多。请在配置档中换一个更快的嵌入模型。
memory-summary-too-large = 摘要最多 { $kib } KiB，因此未作改动。
memory-chapter-too-large = 一个章节最多 { $kib } KiB，因此未作改动。
memory-pins-too-large = 一个故事的固定记忆合计最多 { $kib } KiB，因此未作改动。
memory-no-such-chapter = 没有从 { $start } 开始、到 { $end } 结束的章节。它可能已被合并，请重新读取记忆。
