"""Opening and closing a wave, with what that means for its slots."""
