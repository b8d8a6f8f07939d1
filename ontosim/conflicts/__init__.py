"""Where two sentences disagree: in negation, in quantity or by opposites."""
