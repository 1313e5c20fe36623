memory-chapter-filtered = The provider's filter blocked the text. In the profile, give the chores to a model that accepts it.
memory-chapter-empty = The model wrote nothing, or only reasoning. In the profile, give the chores to another model.
memory-chapter-cut-off = The model ran into its token limit before the chapter's end. In the profile, give the chores to another model.
memory-embedding-slow = The model took over a second for one message. Choose a quicker embedding model in the profile.
memory-summary-too-large = A summary can have { $kib } KiB, so nothing was changed.
memory-chapter-too-large = A chapter can have { $kib } KiB, so nothing was changed.
memory-pins-too-large = A story's pins can have { $kib } KiB, so nothing was changed.
memory-no-such-chapter = No chapter has the start { $start } and the end { $end }. It may have been merged, so read the memory again.
