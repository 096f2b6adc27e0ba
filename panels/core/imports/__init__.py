"""Every import: a file is uploaded, mapped and previewed, then stored whole or not at all."""
