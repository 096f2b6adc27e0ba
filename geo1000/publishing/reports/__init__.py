"""Private reports: sealed like a card, and shown only to whoever holds a link."""
