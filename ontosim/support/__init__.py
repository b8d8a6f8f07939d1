"""What every part needs: limits, locations, optional libraries, model files and plots."""
