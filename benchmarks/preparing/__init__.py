"""Work that needs a site's own settings, and so runs in a process of its own."""
