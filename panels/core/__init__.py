"""Accounts, ledger, database guards, jobs and what all pages and endpoints share."""
