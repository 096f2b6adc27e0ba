"""Publishing a card, and exporting the team's full bundle."""
