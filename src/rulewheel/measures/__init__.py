"""How a rule has fared: its standing, its effect and its health."""
