"""What every network in torch is trained with: targets, one loss, one loop and one checkpoint."""
