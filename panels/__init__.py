"""What every panel stands on."""
