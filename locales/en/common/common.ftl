common-cancel = Cancel
common-none = none
common-no-answer = The proxy does not answer. Is it running?
common-bad-answer = The proxy answered with error { $status }. Try again in a moment.
