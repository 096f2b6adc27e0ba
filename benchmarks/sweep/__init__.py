"""Times every page, endpoint, job and command on sites of several shapes."""
