"""Signed messages to an audit firm's own systems (Standard Webhooks)."""
