"""Where the site writes its own SQL: guards, many rows at once, and statements built once."""
