"""Running a site: its front door, logs, backups and checks."""
