"""What a code check is made of: ast-grep rules and literal phrases."""
