"""Who is in an audit, how they come in, and what the site's administrators can do about it."""
